experiment: pca
title: Spiked spectra, excess risk against d
description: Σ = I + xP with p = 40 and n = 5,000.
seed: 1
replicates: 200
full: {replicates: 4000}
metrics: [excess_risk, limit_mean]
sweep:
  n: 5000
  p: 40
  d: [1, 2, 4, 8, 12, 16, 20, 24, 28, 32, 36, 38, 39]
  spectrum: {kind: spiked, gap: [0.2, 1, 5]}
figures:
  - name: pca-spiked-d
    caption: >-
      Σ = I + xP with p = 40 and n = 5,000.
      Dashed lines are the mean of the limit law in Proposition 2.13, divided by n.
    x: d
    y_label: expected excess risk
    log: [y]
    series:
      - {metric: excess_risk, style: points}
      - {metric: limit_mean, style: line, guide: true}
