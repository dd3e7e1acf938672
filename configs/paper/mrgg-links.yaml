experiment: mrgg
title: Links of the next node
description: The error of the predicted probabilities that node n + 1 is joined to each earlier node.
seed: 1
replicates: 12
full: {replicates: 200, n: [100, 200, 400, 800, 1600]}
metrics: [link_rmse, link_risk, link_risk_true, link_risk_constant]
sweep:
  n: [100, 200, 400]
  d: 3
  envelope: heaviside
  latitude: {kind: beta, a: 5, b: 1}
methods: [auto, paper]
figures:
  - name: mrgg-links
    title: Predicting the links of the next node
    caption: >-
      Jumps are 2·Beta(5, 1) − 1. The risk is the expected share of wrong guesses when each edge is guessed with its
      predicted probability. Overconfident predictions can lower it, so the error ranks the methods.
    x: n
    log: [x]
    series:
      - {metric: link_rmse, panel: Error of the probabilities, label: auto, where: {method: auto}}
      - {metric: link_rmse, panel: Error of the probabilities, label: paper, where: {method: paper}}
      - {metric: link_risk, panel: Risk, label: auto, where: {method: auto}}
      - {metric: link_risk, panel: Risk, label: paper, where: {method: paper}}
      - {metric: link_risk_true, panel: Risk, label: true probabilities, where: {method: auto}, guide: true, dash: dashed, error: none}
      - {metric: link_risk_constant, panel: Risk, label: edge density, where: {method: auto}, guide: true, dash: dotted, error: none}
