experiment: mrgg-graph
title: The envelope of the UC Irvine messages
description: >-
  De Castro and Duchemin, Figure 5a: the published run, and the paper as it is worded.
  The UC Irvine messages are by Opsahl and Panzarasa, from the Network Repository (Rossi and Ahmed, AAAI 2015).
seed: 1
replicates: 1
metrics: [envelope_rescaled, resolution, nodes, edges]
sweep:
  - {graph: "dataset:uc-irvine", subset: uc-irvine-published, loops: true}   # the notebook's walk
  - {graph: "dataset:uc-irvine", order: walk}                                # the walk as the paper words it
methods:
  - {kind: authors-2020, kappa_min: 1e-5, kappa_max: 0.1, trim: 0.1}
  - {kind: paper, trim: 0.1}
figures:
  - name: mrgg-5a
    title: Estimated envelope of the UC Irvine messages
    caption: >-
      SCCHEi with d = 3 and the slope heuristic, divided by its largest value on [0, 1]. The published figure is the
      authors' code on the 302 users of their notebook's walk. The walk as the paper words it visits fewer.
    x_label: inner product t
    y_label: rescaled envelope
    series:
      - {metric: envelope_rescaled, panel: &published "Published walk", where: {subset: uc-irvine-published, method: authors-2020}, label: "authors' code"}
      - {metric: envelope_rescaled, panel: *published, where: {subset: uc-irvine-published, method: paper}, label: as printed, dash: dashed}
      - {metric: envelope_rescaled, panel: &worded "Walk as worded", where: {subset: all, method: paper}, label: as printed, dash: dashed}
