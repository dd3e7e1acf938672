experiment: pca
title: The bounds beside the excess risk, against d
description: Gaussian data with p = 64 and n = 10^{8}; the gap is 0.5, and α is 1 and 2.
seed: 1
replicates: 200
full: {replicates: 4000}
metrics: [excess_risk, excess_low, excess_high, projector_hs_squared, bound_prop_2_2, bound_prop_2_4, bound_thm_2_6, bound_cor_2_10_local]
sweep:
  n: 1e8
  p: 64
  d: [2, 4, 8, 12, 16, 24, 32]
  spectrum: [{kind: spiked, gap: 0.5}, {kind: exponential, alpha: 1}, {kind: polynomial, alpha: 2}]
figures:
  - name: pca-bounds-d
    caption: >-
      Gaussian data with p = 64 and n = 10^{8}; the gap is 0.5, and α is 1 and 2.
      Proposition 2.2 has its own constants. The other bounds have C = 1 and no remainders: they show each formula's
      shape, not a guarantee.
    x: d
    log: [y]
    panels: spectrum
    notes: ["Bounds other than Proposition 2.2 have C = 1 and no remainders."]
    y_label: expected excess risk
    series:
      - {metric: excess_risk, style: points}
      - {metric: bound_prop_2_2, style: line}
      - {metric: bound_prop_2_4, style: line}
      - {metric: bound_thm_2_6, style: line}
      - {metric: bound_cor_2_10_local, style: line}
