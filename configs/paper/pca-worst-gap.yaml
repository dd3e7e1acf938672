experiment: pca
title: The gap that is hardest for each n
description: Σ = I + xP with x = √(p/n), where the global rate is attained.
seed: 1
replicates: 200
full: {replicates: 4000}
metrics: [excess_risk]
sweep:
  - {n: 1600, p: 16, d: 4, spectrum: {kind: spiked, gap: 0.1}}
  - {n: 1.6e5, p: 16, d: 4, spectrum: {kind: spiked, gap: 0.01}}
  - {n: 1.6e7, p: 16, d: 4, spectrum: {kind: spiked, gap: 0.001}}
  - {n: 1.6e9, p: 16, d: 4, spectrum: {kind: spiked, gap: 0.0001}}
