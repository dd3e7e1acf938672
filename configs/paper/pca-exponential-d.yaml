experiment: pca
title: Exponential decay, excess risk against d
description: Eigenvalues exp(−αj) with n = 1,000, cut at p = 80 and corrected for the cut.
seed: 1
replicates: 200
full: {replicates: 4000}
metrics: [excess_risk_uncut, limit_mean_uncut, projector_hs_squared]
sweep:
  n: 1000
  p: 80
  d: [2, 4, 8, 16, 24, 32, 48, 60]
  spectrum: {kind: exponential, alpha: [0.5, 1]}
figures:
  - name: pca-exponential-d
    caption: >-
      Eigenvalues exp(−αj) with n = 1,000, cut at p = 80 and corrected for the cut.
      Dashed lines are the mean of the limit law in Proposition 2.13, divided by n.
    x: d
    y_label: expected excess risk
    log: [y]
    series:
      - {metric: excess_risk_uncut, style: points}
      - {metric: limit_mean_uncut, style: line, guide: true}
