experiment: mrgg-graph
title: The latitude of the UC Irvine messages
description: >-
  De Castro and Duchemin, Figure 5b: the published run, and the paper as it is worded.
  The UC Irvine messages are by Opsahl and Panzarasa, from the Network Repository (Rossi and Ahmed, AAAI 2015).
seed: 1
replicates: 1
metrics: [latitude_curve, heic_window, nodes, edges]
sweep:
  - {graph: "dataset:uc-irvine", subset: uc-irvine-published, loops: true}   # the notebook's walk
  - {graph: "dataset:uc-irvine", order: walk}                                # the walk as the paper words it
methods:
  - {kind: authors-2020, kappa_min: 1e-5, kappa_max: 0.1, trim: 0.1}
  - {kind: paper, trim: 0.1}
figures:
  - name: mrgg-5b
    title: Estimated latitude of the UC Irvine messages
    caption: >-
      Kernel estimates from HEiC with d = 3, after dropping 10% of the jumps and rescaling the rest. The paper drops the
      largest; its code drops the earliest, and uses a triangular kernel. The curves "as printed" use the repaired HEiC.
      Shuffling the nodes raises the peak at 0.
    x_label: rescaled jump r
    y_label: density
    series:
      - {metric: latitude_curve, panel: &published "Published walk", where: {subset: uc-irvine-published, method: authors-2020}, label: "authors' code"}
      - {metric: latitude_curve, panel: *published, where: {subset: uc-irvine-published, method: paper}, label: as printed, dash: dashed}
      - {metric: latitude_curve, panel: &worded "Walk as worded", where: {subset: all, method: paper}, label: as printed, dash: dashed}
