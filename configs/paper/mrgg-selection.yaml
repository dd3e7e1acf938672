experiment: mrgg
title: Choosing the resolution, the window and the dimension
description: Three readings of the slope heuristic against the best resolution, and three readings of HEiC, on the same graphs.
seed: 1
replicates: 48
metrics: [envelope_l2, resolution, gram_frobenius, heic_dimension]
sweep:
  - {n: 400, d: [3, 4, 5], envelope: [heaviside, sine]}
  - {n: 400, envelope: ramp}
methods:
  - paper
  - {kind: paper, name: penalty-R, penalty: resolution}
  - {kind: paper, name: printed-heic, heic: printed}
  - authors-2020
  - scchei-repaired
  - scchei-oracle
full: {replicates: 100, n: [400, 1000]}
