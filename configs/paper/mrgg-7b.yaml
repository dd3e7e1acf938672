experiment: mrgg-graph
title: The latitude of the Gowalla check-ins
description: >-
  De Castro and Duchemin, Figure 7b, with one node per check-in as the paper says, and one per user as in its notebook.
  The data are by Cho, Myers and Leskovec (KDD 2011), from SNAP.
seed: 1
replicates: 1
metrics: [latitude_curve, nodes, edges]
sweep:
  graph: dataset:gowalla-friendships
  events: dataset:gowalla-checkins
  node_per: [event, user]
methods:
  - {kind: paper, resolution: 2, trim: 0.05}
  - {kind: authors-2020, resolution: 2, trim: 0.05}
figures:
  - name: mrgg-7b
    title: Estimated latitude of the Gowalla graph
    caption: >-
      Kernel estimates from HEiC with d = 3, after dropping 5% of the jumps and rescaling the rest.
      The curves "as printed" use the repaired HEiC.
      Two check-ins are linked when their users are friends. The authors' notebook has one node per user.
    x_label: rescaled jump r
    y_label: density
    series:
      - {metric: latitude_curve, panel: One node per check-in, where: {node_per: event, method: paper}, label: as printed}
      - {metric: latitude_curve, panel: &users One node per user, where: {node_per: user, method: paper}, label: as printed}
      - {metric: latitude_curve, panel: *users, where: {node_per: user, method: authors-2020}, label: "authors' code", dash: dashed}
