experiment: pca
title: The bounds beside the excess risk, against n
description: Gaussian data with p = 40 and d = 5; the gap is 0.5, and α is 1 and 2.
seed: 1
replicates: 200
full: {replicates: 4000}
metrics: [excess_risk, excess_low, excess_high, projector_hs_squared, bound_prop_2_2, bound_prop_2_4, bound_thm_2_6, bound_cor_2_10_local]
sweep:
  n: {from: 100, to: 1e9, count: 8, scale: log}
  p: 40
  d: 5
  spectrum: [{kind: spiked, gap: 0.5}, {kind: exponential, alpha: 1}, {kind: polynomial, alpha: 2}]
figures:
  - name: pca-bounds-n
    caption: >-
      Gaussian data with p = 40 and d = 5; the gap is 0.5, and α is 1 and 2.
      Proposition 2.2 has its own constants. The other bounds have C = 1 and no remainders: they show each formula's
      shape, not a guarantee.
    x: n
    log: [x, y]
    panels: spectrum
    notes: ["Bounds other than Proposition 2.2 have C = 1 and no remainders."]
    y_label: expected excess risk
    series:
      - {metric: excess_risk, style: points}
      - {metric: bound_prop_2_2, style: line}
      - {metric: bound_prop_2_4, style: line}
      - {metric: bound_thm_2_6, style: line}
      - {metric: bound_cor_2_10_local, style: line}
