experiment: mrgg
title: Estimating the dimension
description: The method does not receive d, and selects it from 3 to 8.
seed: 45
replicates: 40
metrics: [dimension, envelope_l2]
sweep:
  n: 1000
  d: [3, 4, 5, 6]
  envelope: [heaviside, sine, bump]
  latitude: [beta-mixture, {kind: beta, a: 5, b: 1}]
methods: [{kind: auto, dimension: estimated}]
