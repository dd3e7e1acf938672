experiment: toy
replicates: 8
metrics: [squared_error, sample]
sweep:
  n: 4
  noise:
    kind: normal
    scale: [1, 2]
methods:
  - mean
  - {kind: pick, fail: 0.5}
