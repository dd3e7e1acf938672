experiment: pca
title: A rank that grows with n
description: The three regimes along d = n/10, for the statements that assume d ≤ cn.
seed: 1
replicates: 100
full: {replicates: 2000}
metrics: [excess_risk_uncut, projector_hs_squared]
sweep:
  - &regimes
    n: 20
    d: 2
    p: 128
    spectrum: [{kind: spiked, gap: 2}, {kind: exponential, alpha: 1}, {kind: polynomial, alpha: 2}]
  - {<<: *regimes, n: 40, d: 4}
  - {<<: *regimes, n: 80, d: 8}
  - {<<: *regimes, n: 160, d: 16}
  - {<<: *regimes, n: 320, d: 32}
