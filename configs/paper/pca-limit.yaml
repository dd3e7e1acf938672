experiment: pca
title: Limit laws
description: Many replicates of small Gaussian problems, for the laws of the excess risk, the projector and an eigenvalue.
seed: 1
replicates: 2000
full: {replicates: 40000}
metrics: [excess_risk, projector_hs_squared, first_order, eigenvalue_d, variance_d]
sweep:
  - n: &sizes [100, 1e4, 1e6, 1e8]
    p: 10
    d: 3
    spectrum: [{kind: spiked, gap: 1}, {kind: exponential, alpha: 1}, {kind: polynomial, alpha: 2}]
  - {n: *sizes, d: 2, spectrum: {kind: listed, values: [4, 2, 2, 2, 1, 0.5]}}
