experiment: mrgg-theory
title: The whole spectrum of a relatively sparse graph
description: Section 4 of De Castro and Duchemin, as printed.
seed: 1
replicates: 10
metrics: [adjacency_delta2]
sweep:
  n: [100, 200, 400, 800]
  sparsity: log(n)^2/n
  latitude: {formula: 2 + r}
  envelope: heaviside
  regularity: 0.5
full:
  replicates: 20
  n: [100, 200, 400, 800, 1600, 2400]
