experiment: mrgg
title: Power of the Markov test
description: How often independence is rejected at level 5%, when the fitted positions are compared with random orders.
seed: 1
replicates: 50
full: {replicates: 1000}
metrics: [markov_rejected]
sweep:
  n: [25, 50, 100, 200]
  d: [3, 4]
  envelope: heaviside
  latitude: [independent, beta-mixture, {kind: beta, a: 1.5, b: 1}]
methods: [positions]
figures:
  - name: mrgg-markov-power
    title: Power of the Markov test
    caption: >-
      The share of graphs on which independence is rejected at level 5%. For independent points that is the test's
      level. The beta mixture is the latitude of equation (10); the beta law has mean jump 0.2.
    x: n
    log: [x]
    y_range: [0, 1]
    panels: d
    series:
      - {metric: markov_rejected}
      - {formula: "0.05", label: "5%", guide: true, dash: dotted}
