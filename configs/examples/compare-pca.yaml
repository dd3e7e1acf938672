# Compare your projector estimator with plain PCA, on the same light- and heavy-tailed samples.
#   eigenlab check compare-pca.yaml
#   eigenlab run compare-pca.yaml --out results/compare-pca
experiment: pca
title: Spherical against plain PCA
seed: 1
replicates: 200
metrics: [excess_risk]
sweep:
  n: [50, 200, 800]
  p: 20
  d: 3
  spectrum: {kind: polynomial, alpha: 1}
  distribution: [gaussian, student]
methods:
  - {kind: command, name: spherical, run: [python3, mine_pca.py]} # needs NumPy
  - plain
