experiment: mrgg-theory
title: The event of Proposition 3
description: How far affordable graphs are from the event on which De Castro and Duchemin prove that HEiC succeeds.
seed: 1
replicates: 8
metrics: [kernel_delta2, noise_norm, window_gap, degree_one_gap]
sweep:
  n: [150, 600]
  latitude: {formula: 2 + r}
  envelope: [heaviside, sine]
full:
  n: [150, 600, 1800]
