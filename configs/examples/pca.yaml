# The rate at which the excess risk of PCA decreases with n.
#   eigenlab run configs/examples/pca.yaml --out results/pca
experiment: pca
seed: 1
replicates: 500
metrics: [excess_risk, projector_hs_squared]
sweep:
  n: {from: 100, to: 1e5, count: 7, scale: log}
  p: 40
  d: 5
  spectrum:
    - {kind: spiked, gap: [0.1, 0.5]}
    - {kind: exponential, alpha: 1}
    - {kind: polynomial, alpha: 2}
