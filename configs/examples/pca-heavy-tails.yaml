# Excess risk for light- and heavy-tailed data. Student's t does not satisfy the paper's assumptions.
#   eigenlab run configs/examples/pca-heavy-tails.yaml --out results/pca-heavy-tails
experiment: pca
seed: 1
replicates: 500
metrics: [excess_risk]
sweep:
  n: [30, 100, 300, 1000]
  d: 2
  spectrum: {kind: listed, values: [8, 4, 2, 1, 1, 0.5]}
  distribution: [gaussian, rademacher, uniform, {kind: student, df: [2.5, 5]}]
