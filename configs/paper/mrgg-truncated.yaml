experiment: mrgg-theory
title: The truncated spectrum of the adjacency matrix
description: Theorem 1 of De Castro and Duchemin at R_opt, and its counterpart for relatively sparse graphs.
seed: 1
replicates: 8
metrics: [truncated_delta2, optimal_resolution]
sweep:
  - &step
    n: [128, 256, 768, 1800, 6200]
    d: [3, 4, 5]
    latitude: {formula: 2 + r}
    envelope: heaviside
    regularity: 0.5
  - {<<: *step, envelope: ramp, regularity: 1.5}
  - {<<: *step, envelope: {kind: ramp, power: 2}, regularity: 2.5}
  - {<<: *step, d: 3, sparsity: [log(n)^2/n, n^-0.25]}
full:
  replicates: 12
  n: [128, 256, 768, 1800, 6200, 12000, 25000]
