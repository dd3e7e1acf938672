experiment: pca
title: Polynomial decay, excess risk against n
description: Eigenvalues j^{−α} with d = 5, cut at p = 100 and corrected for the cut.
seed: 1
replicates: 200
full: {replicates: 4000}
metrics: [excess_risk_uncut, limit_mean_uncut]
sweep:
  n: {from: 10, to: 1e5, count: 9, scale: log}
  p: 100
  d: 5
  spectrum: {kind: polynomial, alpha: [1.5, 2, 3]}
figures:
  - name: pca-polynomial-n
    caption: >-
      Eigenvalues j^{−α} with d = 5, cut at p = 100 and corrected for the cut.
      Dashed lines are the mean of the limit law in Proposition 2.13, divided by n.
    x: n
    y_label: expected excess risk
    log: [x, y]
    series:
      - {metric: excess_risk_uncut, style: points}
      - {metric: limit_mean_uncut, style: line, guide: true}
