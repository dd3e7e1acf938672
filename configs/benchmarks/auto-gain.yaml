experiment: mrgg
title: Gain of auto over SCCHEi at its best resolution
description: The sweep has 24 dense settings and two sparse settings.
seed: 41
replicates: 20
metrics: [envelope_l2, envelope_delta2, jump_rmse, latitude_l2]
sweep:
  - n: [500, 1500]
    d: [3, 4]
    envelope: [heaviside, sine, bump]
    latitude: [beta-mixture, {kind: beta, a: 5, b: 1}]
  - n: [500, 1500]
    d: 3
    sparsity: log(n)^2/n
    envelope: heaviside
    latitude: beta-mixture
methods: [auto, positions, scchei-oracle]
