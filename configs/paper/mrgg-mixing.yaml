experiment: mrgg-theory
title: Fast chains and a slow one
description: >-
  Lemma 9 and Theorem 3 of De Castro and Duchemin. All latitudes are bounded above and away from 0. The second is
  about the slowest whose density is at most 1, and the third leaves its neighbourhood once in 10,000 steps.
  The envelope has degree 1, so Theorem 3's unspecified constant drops out.
seed: 1
replicates: 100
metrics: [harmonic_gram_error, polynomial_delta2, remainder_l2]
sweep:
  n: 10000
  envelope: linear
  latitude: {formula: [2 + r, "r > 0 ? 0.999 : 0.001", "r > 0.99999 ? 1e5 : 5e-5"]}
full: {replicates: 2000}
