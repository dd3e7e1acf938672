experiment: mrgg
title: The error of the Gram matrix
description: Theorem 2 of De Castro and Duchemin, with the repaired HEiC among the leading eigenvalues.
seed: 1
replicates: 12
metrics: [gram_frobenius]
sweep:
  n: [250, 500, 1000, 2000]
  d: [3, 4, 5]
  latitude: {formula: 2 + r}
  envelope: [heaviside, {kind: ramp, power: [1, 2]}]
methods:
  - {kind: paper, resolution: 1}
full:
  replicates: 30
  n: [250, 500, 1000, 2000, 4000, 8000]
