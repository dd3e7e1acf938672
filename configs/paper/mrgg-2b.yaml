experiment: mrgg
title: The latitude and its estimates
description: De Castro and Duchemin, Figure 2b. Graphs of 1,500 nodes from equation (10), the same as in Figure 2a.
seed: 1
replicates: 12
full: {replicates: 100}
metrics: [latitude_curve, true_latitude, latitude_l2, jump_rmse]
sweep:
  n: 1500
  d: 3
  envelope: heaviside
  latitude:
    - beta-mixture
    - {formula: "r^4*(1 - abs(r))"}   # the mixture of Beta(2, 5) in the authors' code
methods:
  - {kind: paper, resolution: 3}      # HEiC needs only the leading eigenvalues
figures:
  - name: mrgg-2b
    title: True and estimated latitude
    caption: >-
      Graphs of 1,500 nodes on the sphere S^{2}, from equation (10). The jumps come from the repaired HEiC, and are
      smoothed by a Gaussian kernel of bandwidth n^{−1/3}, rescaled to mass 1 on [−1, 1]. The line is the first graph,
      and the band contains the estimates from all graphs.
    notes:
      - >-
        The published figure peaks at ±0.8, because the authors' code mixes Beta(2, 5). Equation (10) has Beta(2, 2),
        which peaks at ±0.5.
    x_label: jump r
    y_label: density f(r)
    series:
      - {metric: latitude_curve, where: {latitude: beta-mixture}, label: estimated latitude, replicate: 0, error: range}
      - {metric: true_latitude, where: {latitude: beta-mixture}, label: true latitude, dash: dotted}
      - {metric: true_latitude, where: {latitude: formula}, label: latitude of the published figure, guide: true, dash: dashed}
