experiment: pca
metrics: [excess_risk]
replicates: 4
sweep:
  n: 20
  p: 2
  d: 1
  spectrum: {kind: exponential, alpha: 1}
methods: plain
