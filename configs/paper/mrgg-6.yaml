experiment: mrgg-graph
title: The slope heuristic on the UC Irvine messages
description: >-
  De Castro and Duchemin, Figure 6: the published run, and the paper as it is worded.
  The UC Irvine messages are by Opsahl and Panzarasa, from the Network Repository (Rossi and Ahmed, AAAI 2015).
seed: 1
replicates: 1
metrics: [slope_path, kappa0, resolution, nodes, edges]
sweep:
  - {graph: "dataset:uc-irvine", subset: uc-irvine-published, loops: true}   # the notebook's walk
  - {graph: "dataset:uc-irvine", order: walk}                                # the walk as the paper words it
methods:
  - {kind: authors-2020, kappa_min: 1e-5, kappa_max: 0.1, trim: 0.1}
  - {kind: paper, trim: 0.1}
figures:
  - name: mrgg-6
    title: The slope heuristic on the UC Irvine messages
    caption: >-
      The size of the model that each κ selects, and κ_{0} at the largest jump. The published figure is labelled R̃, but
      its code penalises and draws d_{R}. The printed formulas, with R̃, put the largest jump elsewhere.
    x_label: κ
    y_label: "penalised size: d_{R} or R̃"
    log: [x]
    series:
      - {metric: slope_path, panel: &code "Published walk, authors' code", where: &a {subset: uc-irvine-published, method: authors-2020}, label: selected size, style: steps}
      - {metric: kappa0, panel: *code, where: *a, label: "κ_{0}", style: vertical}
      - {metric: slope_path, panel: &printed "Published walk, as printed", where: &b {subset: uc-irvine-published, method: paper}, label: selected size, style: steps}
      - {metric: kappa0, panel: *printed, where: *b, label: "κ_{0}", style: vertical}
      - {metric: slope_path, panel: &worded "Walk as worded, as printed", where: &c {subset: all, method: paper}, label: selected size, style: steps}
      - {metric: kappa0, panel: *worded, where: *c, label: "κ_{0}", style: vertical}
