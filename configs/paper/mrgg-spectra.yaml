experiment: mrgg-theory
title: The spectrum of T_n
description: >-
  Theorems 1 and 3 of De Castro and Duchemin, for envelopes of three regularities. The latitude, proportional to 2 + r,
  meets Assumption A, and makes the points dependent in every dimension.
seed: 1
replicates: 32
metrics: [kernel_delta2, remainder_l2]
sweep:
  - &step
    n: [64, 128, 256, 512]
    d: [3, 4, 5]
    latitude: {formula: 2 + r}
    envelope: heaviside
    regularity: 0.5
  - {<<: *step, envelope: ramp, regularity: 1.5}
  - {<<: *step, envelope: {kind: ramp, power: 2}, regularity: 2.5}
full:
  replicates: 60
  n: [64, 128, 256, 512, 1024, 1448]
