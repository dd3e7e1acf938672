experiment: mrgg-theory
title: The U-statistic of Lemma 6
description: Lemma 6 of De Castro and Duchemin.
seed: 1
replicates: 300
metrics: [u_statistic, remainder_sup]
sweep:
  n: [32, 64, 128, 256]
  d: [3, 4]
  latitude: {formula: 2 + r}
  envelope: heaviside
  resolution: [1, 3]
full:
  replicates: 500
  n: [32, 64, 128, 256, 512, 1024]
