experiment: pca
title: From the global to the local rate
description: Σ = I + xP with p = 16 and d = 4, over eight orders of magnitude of n.
seed: 1
replicates: 200
full: {replicates: 4000}
metrics: [excess_risk, bound_prop_2_2, bound_cor_2_8_global, bound_cor_2_8_local]
sweep:
  n: {from: 100, to: 1e10, count: 17, scale: log}
  p: 16
  d: 4
  spectrum: {kind: spiked, gap: [0.001, 0.01, 0.1]}
figures:
  - name: pca-turn
    caption: >-
      Σ = I + xP with p = 16 and d = 4. At a fixed gap the risk is flat until n is near p/x², and then falls like 1/n.
      The rate n^{−1/2} is that of the worst gap for each n. The bounds turn from one rate to the other.
    x: n
    y_label: expected excess risk
    log: [x, y]
    series:
      - {panel: three gaps, metric: excess_risk, style: line-points}
      - {panel: three gaps, formula: "7.5/sqrt(n)", label: "∝ n^{−1/2}", style: line, dash: dashed, guide: true}
      - {panel: bounds at gap 0.01, metric: excess_risk, style: line-points, where: {spectrum.gap: 0.01}}
      - {panel: bounds at gap 0.01, metric: bound_prop_2_2, style: line, where: {spectrum.gap: 0.01}}
      - {panel: bounds at gap 0.01, metric: bound_cor_2_8_global, label: "Corollary 2.8, global, C = 1", style: line, where: {spectrum.gap: 0.01}}
      - {panel: bounds at gap 0.01, metric: bound_cor_2_8_local, label: "Corollary 2.8, local, C = 1", style: line, where: {spectrum.gap: 0.01}}
