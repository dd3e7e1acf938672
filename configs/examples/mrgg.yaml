# Errors of the paper's estimator as the graph grows:
#   eigenlab run mrgg.yaml --out results/mrgg
experiment: mrgg
seed: 1
replicates: 20
sweep:
  n: [250, 500, 1000]
  d: 3
  envelope:
    - heaviside                            # 1{t >= 0}
    - {formula: "0.5 + 0.5*sin(pi*t/2)"}
  latitude: beta-mixture                   # 3|r|(1-|r|), equation (10)
methods:
  - paper                                  # R by the slope heuristic
  - {kind: paper, name: paper-R3, resolution: 3}
  - scchei-repaired
