experiment: mrgg-theory
title: The latent chain
description: Appendices B and C of De Castro and Duchemin, and Lemma 10.
seed: 1
replicates: 1000
metrics:
  [forward_moment, backward_moment, autocorrelation, first_coordinate, last_coordinate, first_to_last,
   remainder_mean, remainder_l2, diagonal_squares, diagonal_closed_form]
sweep:
  n: 40
  d: [3, 4]
  latitude: [uniform, beta-mixture, {kind: beta, a: 5, b: 1}]
  envelope: {kind: threshold, tau: 0.3}
  resolution: 2
full: {replicates: 20000}
