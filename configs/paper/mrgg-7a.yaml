experiment: mrgg-graph
title: The envelope of the Gowalla check-ins
description: >-
  De Castro and Duchemin, Figure 7a, with one node per check-in as the paper says, and one per user as in its notebook.
  The data are by Cho, Myers and Leskovec (KDD 2011), from SNAP.
seed: 1
replicates: 1
metrics: [envelope_rescaled, nodes, edges]
sweep:
  graph: dataset:gowalla-friendships
  events: dataset:gowalla-checkins
  node_per: [event, user]
methods:
  - {kind: paper, resolution: 2, trim: 0.05}
figures:
  - name: mrgg-7a
    title: Estimated envelope of the Gowalla graph
    caption: >-
      SCCHEi with d = 3 and R = 2, divided by its largest value on [0, 1] and cut at 0.
      Two check-ins are linked when their users are friends. The authors' notebook has one node per user.
    x_label: inner product t
    y_label: rescaled envelope
    series:
      - {metric: envelope_rescaled, panel: One node per check-in, where: {node_per: event}, label: estimated envelope}
      - {metric: envelope_rescaled, panel: One node per user, where: {node_per: user}, label: estimated envelope}
