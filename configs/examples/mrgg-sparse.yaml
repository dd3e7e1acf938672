# Relatively sparse graphs, whose mean degree grows like log(n)^2. Time and memory scale with the edge count.
experiment: mrgg
seed: 1
replicates: 10
metrics: [envelope_l2, envelope_delta2, latitude_l2, jump_rmse]
sweep:
  n: {from: 1000, to: 30000, count: 4, scale: log}
  sparsity: log(n)^2/n
  envelope: {kind: threshold, tau: [0, 0.3]}
  latitude: {kind: beta, a: 5, b: 1}       # short jumps: 2 Beta(5, 1) - 1
methods:
  - {kind: paper, resolution: [1, 2]}
