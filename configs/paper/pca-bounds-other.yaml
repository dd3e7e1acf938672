experiment: pca
title: The bounds in awkward cases
description: Ties, unequal spikes, isotropy, fewer observations than dimensions, and data that are not Gaussian.
seed: 1
replicates: 400
full: {replicates: 8000}
metrics: [excess_risk, excess_low, excess_high, projector_hs_squared, deviation_hs_squared]
sweep:
  - {n: [1000, 1e7], d: 2, spectrum: {kind: listed, values: [4, 2, 2, 2, 1, 0.5]}}
  - {n: [1000, 1e7], p: 10, d: 3, spectrum: [isotropic, {kind: spiked, gap: 2, kappa: 2}]}
  - {n: 30, p: 60, d: 2, spectrum: {kind: spiked, gap: 10}}
  - {n: 100, p: 40, d: 15, spectrum: {kind: spiked, gap: 100}}
  - n: [100, 2000]
    p: 8
    d: 2
    spectrum: [{kind: spiked, gap: 1}, {kind: polynomial, alpha: 2}]
    distribution: [rademacher, uniform, {kind: student, df: 10}]
