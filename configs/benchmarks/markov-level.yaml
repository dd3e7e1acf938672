experiment: mrgg
title: Level of the Markov test
description: The points are independent, so the test should reject independence for 5% of the graphs.
seed: 46
replicates: 1000
metrics: [markov_rejected, markov_p_value]
sweep:
  n: 500
  d: [3, 4]
  envelope: [heaviside, sine]
  latitude: independent
methods: [auto]
