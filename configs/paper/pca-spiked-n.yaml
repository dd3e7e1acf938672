experiment: pca
title: Spiked spectra, excess risk against n
description: Σ = I + xP with p = 40 and d = 15.
seed: 1
replicates: 300
full: {replicates: 6000}
metrics: [excess_risk, limit_mean]
sweep:
  n: {from: 100, to: 1e6, count: 9, scale: log}
  p: 40
  d: 15
  spectrum: {kind: spiked, gap: [0.2, 1, 5]}
figures:
  - name: pca-spiked-n
    caption: >-
      Σ = I + xP with p = 40 and d = 15.
      Dashed lines are the mean of the limit law in Proposition 2.13, divided by n.
    x: n
    y_label: expected excess risk
    log: [x, y]
    series:
      - {metric: excess_risk, style: points}
      - {metric: limit_mean, style: line, guide: true}
