experiment: mrgg
title: Cases that are hard for positions
description: Unless a case sets them, n = 500, d = 3, and the envelope and the latitude are those of equation (10).
seed: 42
replicates: 200
metrics: [envelope_l2, jump_rmse, geometry_found]
sweep:
  - n: 500
    envelope:
      - {formula: "0.1 + 0.8*t^2"}                    # p_1 = 0
      - {formula: "0.3 + 0.2*t + (3*t^2 - 1)/6"}      # p_1 = p_2
      - {formula: "0.5 + 0.05*t"}                     # a weak signal
      - linear
      - {kind: threshold, tau: 0.9}
      - {formula: "t <= 0 ? 1 : 0"}
      - {formula: "t >= 0 ? 0.8 : 0.2"}
  - {n: 100, envelope: [bump, heaviside]}
  - {n: 500, sparsity: [6/n, 18/n]}                   # mean degrees 3 and 9
  - {n: 500, latitude: {kind: uniform, low: [0.98, 0.998], high: 1}}
  - {n: 500, d: 8, envelope: [heaviside, sine]}
methods: [auto, positions, scchei-repaired]
