experiment: pca
title: Figure 1 of Reiß and Wahl
description: The expected excess risk of PCA and three upper bounds, in the spiked model Σ = I + xP. All gaps share their draws.
seed: 1
replicates: 1000
full: {replicates: 20000}
metrics: [excess_risk, erm_bound, ky_fan_bound, bound_eq_2_16]
sweep:
  - &setting
    n: 500
    p: 40
    d: 15
    constant: 1.1
    spectrum: {kind: spiked, gap: {from: 0, to: 1.5, step: 0.05}}
  - <<: *setting
    spectrum: {kind: spiked, gap: [0.2636, 0.28, 0.325, 0.375]} # around the corner of (2.16)
figures:
  - name: pca-1
    caption: >-
      Expected excess risk and its upper bounds as functions of the spectral gap, for n = 500, p = 40 and d = 15.
      The bound (2.8) is its middle member. The bound (2.16) has C = 1.1, κ = 1 and no remainder.
    x: spectrum.gap
    x_label: spectral gap x
    y_label: expected excess risk
    series:
      - {metric: excess_risk, label: excess risk, style: line, dash: solid}
      - {metric: erm_bound, label: bound (2.5), style: line, dash: dash-dotted}
      - {metric: ky_fan_bound, label: bound (2.8), style: line, dash: dotted}
      - {metric: bound_eq_2_16, label: bound (2.16), style: line, dash: dashed}
