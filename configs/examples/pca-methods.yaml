# The effect of centring and randomisation on the excess risk. Every method receives the same samples.
#   eigenlab run configs/examples/pca-methods.yaml --out results/pca-methods
experiment: pca
seed: 1
replicates: 200
metrics: [excess_risk]
sweep:
  n: [50, 200, 1000, 5000]
  p: 100
  d: 5
  spectrum: {kind: polynomial, alpha: 1}
methods:
  - plain
  - centred
  - {kind: randomised, oversampling: 5, iterations: [0, 1, 2]}
