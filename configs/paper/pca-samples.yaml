experiment: pca
title: Identities and inequalities on every sample
description: Small problems of many shapes, from n < p to n = 1,000,000, with ties and heavy tails.
seed: 1
replicates: 300
full: {replicates: 6000}
metrics: [
  error_lemma_2_5, error_eq_2_18, error_lemma_3_1, error_lemma_3_2, error_lemma_3_8,
  ratio_eq_2_5, ratio_eq_2_7, ratio_prop_2_2, ratio_eq_2_8, ratio_eq_2_19, ratio_spiked,
  ratio_inclusion, ratio_inclusion_reversed, ratio_eq_3_4, ratio_eq_3_6, ratio_prop_3_5, ratio_eq_4_7, ratio_eq_4_13,
  ratio_prop_b_1, ratio_prop_b_1_symmetric, ratio_proof_b_1, ratio_proof_b_1_swapped, ratio_prop_b_2,
  overlap_lemma_a_1, overlap_lemma_a_1_negated,
]
sweep:
  - n: &sizes [4, 40, 1000, 1e6]
    p: 8
    d: 3
    spectrum: [{kind: spiked, gap: 0.5, kappa: 3}, {kind: exponential, alpha: 1}, {kind: polynomial, alpha: 2}]
  - {n: *sizes, d: 2, spectrum: {kind: listed, values: [[4, 2, 2, 2, 1, 0.5], [5, 3, 3]]}}
  - {n: *sizes, p: 2, d: 1, spectrum: {kind: spiked, gap: 5}}
  - {n: [6, 1000], p: 6, d: 5, spectrum: {kind: polynomial, alpha: 1}}
  - {n: [4, 200], p: 6, d: 2, spectrum: {kind: exponential, alpha: 0.5}, distribution: [uniform, {kind: student, df: 3}]}
