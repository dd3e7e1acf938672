experiment: mrgg
title: One relatively sparse graph of a million nodes
description: The graph has 500 billion pairs. The sampler visits about two pairs for each of the 48 million edges.
seed: 1
replicates: 1
sweep:
  n: 1000000
  sparsity: log(n)^2/n
  envelope: heaviside
  latitude: beta-mixture
methods:
  - {kind: paper, resolution: 1}
