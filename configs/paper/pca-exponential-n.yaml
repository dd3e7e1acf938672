experiment: pca
title: Exponential decay, excess risk against n
description: Eigenvalues exp(−αj) with d = 5, cut at p = 40 and corrected for the cut.
seed: 1
replicates: 300
full: {replicates: 6000}
metrics: [excess_risk_uncut, limit_mean_uncut]
sweep:
  n: {from: 10, to: 1e5, count: 9, scale: log}
  p: 40
  d: 5
  spectrum: {kind: exponential, alpha: [0.5, 1, 2]}
figures:
  - name: pca-exponential-n
    caption: >-
      Eigenvalues exp(−αj) with d = 5, cut at p = 40 and corrected for the cut.
      Dashed lines are the mean of the limit law in Proposition 2.13, divided by n.
    x: n
    y_label: expected excess risk
    log: [x, y]
    series:
      - {metric: excess_risk_uncut, style: points}
      - {metric: limit_mean_uncut, style: line, guide: true}
