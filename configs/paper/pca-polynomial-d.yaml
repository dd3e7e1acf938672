experiment: pca
title: Polynomial decay, excess risk against d
description: Eigenvalues j^{−α} with n = 100,000, cut at p = 160 and corrected for the cut.
seed: 1
replicates: 150
full: {replicates: 3000}
metrics: [excess_risk_uncut, limit_mean_uncut, projector_hs_squared]
sweep:
  n: 100000
  p: 160
  d: [2, 3, 5, 8, 12, 20, 32]
  spectrum: {kind: polynomial, alpha: [1.5, 2, 3]}
figures:
  - name: pca-polynomial-d
    caption: >-
      Eigenvalues j^{−α} with n = 100,000, cut at p = 160 and corrected for the cut.
      Dashed lines are the mean of the limit law in Proposition 2.13, divided by n.
    x: d
    y_label: expected excess risk
    log: [x, y]
    series:
      - {metric: excess_risk_uncut, style: points}
      - {metric: limit_mean_uncut, style: line, guide: true}
