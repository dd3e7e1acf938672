experiment: mrgg
title: False detections of geometry on Erdős–Rényi graphs
seed: 44
replicates: 1000
metrics: [geometry_found, envelope_l2]
sweep:
  - {n: 500, envelope: {kind: constant, p: [0.5, 0.02]}}
  - {n: 100, envelope: {kind: constant, p: 0.2}}
methods: [auto]
