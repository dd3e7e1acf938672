# Compare your envelope estimator with the built-in ones, all on the same graphs.
#   eigenlab check compare.yaml
#   eigenlab run compare.yaml --out results/compare
experiment: mrgg
title: My method against the built-in ones
seed: 1
replicates: 20
metrics: [envelope_l2, jump_rmse]
sweep:
  n: [100, 200, 400]
  d: 3
  envelope: {formula: "0.5 + 0.5*sin(pi*t/2)"}
  latitude: beta-mixture
methods:
  - {kind: command, name: mine, run: [python3, mine.py], params: {bins: 20}} # needs NumPy; bins: [10, 20] sweeps it
  # - {kind: command, name: mine-in-R, run: [Rscript, mine.R]}               # needs jsonlite
  - paper
  - auto
