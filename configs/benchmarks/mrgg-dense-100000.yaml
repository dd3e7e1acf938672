experiment: mrgg
title: One dense graph of 100,000 nodes
description: Its 2.5 billion edges are stored in a bit matrix of 1.25 GB. A float64 matrix would take 80 GB.
seed: 1
replicates: 1
sweep:
  n: 100000
  envelope: heaviside
  latitude: beta-mixture
methods:
  - {kind: paper, resolution: 3}
