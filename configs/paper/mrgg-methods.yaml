experiment: mrgg
title: Estimators compared
description: The position-based estimators against the spectral ones, all on the same graphs.
seed: 1
replicates: 8
full: {replicates: 50, n: [125, 250, 500, 1000, 2000]}
metrics: [envelope_l2, jump_rmse, probability_rmse]
sweep:
  n: [100, 200, 400, 800]
  d: 3
  envelope: [heaviside, sine, bump]
  latitude: beta-mixture
methods: [auto, positions, paper, scchei-repaired, scchei-oracle, usvt]
figures:
  - name: mrgg-methods-envelope
    title: Error of the envelope
    caption: >-
      The envelopes are 1{t ≥ 0}, ½ + ½ sin(πt/2) and 0.5 + 0.2t + 0.25 cos(πt), on S^{2}. The oracle takes the best
      resolution of SCCHEi on each graph.
    x: n
    log: [x, y]
    panels: envelope
    series: [{metric: envelope_l2}]
  - name: mrgg-methods-probabilities
    title: Error of the edge probabilities
    caption: This score needs no envelope, so universal singular value thresholding competes too.
    x: n
    log: [x, y]
    panels: envelope
    series: [{metric: probability_rmse}]
