experiment: pca
title: Deviations of the sample covariance and its eigenvalues
description: Many replicates of small Gaussian problems, for the tail bounds. In the isotropic ones, p = n forces C3 up.
seed: 1
replicates: 2000
full: {replicates: 40000}
metrics: [eigenvalue_d, eigenvalue_next, deviation_norm, weighted_deviation_norm, weighted_row_squares]
sweep:
  - n: [30, 300, 3000, 3e4, 3e5]
    p: 8
    d: 3
    spectrum: [{kind: spiked, gap: 1}, {kind: exponential, alpha: 1}, {kind: polynomial, alpha: 2}]
  - {n: 2, p: 2, d: 1, spectrum: isotropic}
  - {n: 4, p: 4, d: 1, spectrum: isotropic}
