experiment: pca
title: The bounds beside the excess risk, against the gap
description: Σ = I + xP with p = 40 and d = 15.
seed: 1
replicates: 200
full: {replicates: 4000}
metrics: [excess_risk, excess_low, excess_high, projector_hs_squared, bound_prop_2_2, bound_prop_2_4, bound_thm_2_6, bound_eq_2_16]
sweep:
  n: [500, 1e6]
  p: 40
  d: 15
  spectrum: {kind: spiked, gap: {from: 0.001, to: 100, count: 21, scale: log}}
figures:
  - name: pca-bounds-gap
    caption: >-
      Σ = I + xP with p = 40 and d = 15.
      Proposition 2.2 has its own constants. The other bounds have C = 1 and no remainders: they show each formula's
      shape, not a guarantee.
    x: spectrum.gap
    log: [x, y]
    panels: n
    notes: ["Bounds other than Proposition 2.2 have C = 1 and no remainders."]
    y_label: expected excess risk
    series:
      - {metric: excess_risk, style: points}
      - {metric: bound_prop_2_2, style: line}
      - {metric: bound_prop_2_4, style: line}
      - {metric: bound_thm_2_6, style: line}
      - {metric: bound_eq_2_16, style: line, label: bound (2.16)}
