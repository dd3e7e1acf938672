experiment: mrgg
title: The degrees that SCCHEi assigns
description: The estimated coefficients of the envelope of equation (10), in the setting of Figure 4b, over many graphs.
seed: 1
replicates: 40
metrics: [coefficients]
sweep:
  n: 1000
  d: 3
  envelope: heaviside
  latitude: beta-mixture
methods:
  - {kind: paper, resolution: 4}
full: {replicates: 400}
