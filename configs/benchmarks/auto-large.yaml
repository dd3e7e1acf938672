experiment: mrgg
title: The error near the size limit for storing pair corrections
description: Up to 6,144 nodes a correction is stored for every pair. In sparse graphs, the non-edges are sampled.
seed: 47
replicates: 3
metrics: [envelope_l2, jump_rmse]
sweep:
  - {n: [6100, 6200], envelope: [heaviside, sine]}
  - {n: [6100, 6200, 25000], sparsity: log(n)^2/n}
methods: [auto, positions]
