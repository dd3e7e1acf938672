experiment: mrgg
title: The envelope and its estimates
description: De Castro and Duchemin, Figure 2a. Graphs of 1,500 nodes from equation (10), the same as in Figure 2b.
seed: 1
replicates: 12
full: {replicates: 100}
metrics: [envelope_curve, true_envelope, envelope_l2, envelope_delta2, resolution]
sweep:
  n: 1500
  d: 3
  envelope: heaviside
  latitude: beta-mixture
methods: [paper, authors-2020]
figures:
  - name: mrgg-2a
    title: True and estimated envelope
    caption: >-
      Graphs of 1,500 nodes on the sphere S^{2}, from equation (10). The estimates are SCCHEi with the slope heuristic,
      cut to [0, 1]. Each line is the first graph, and each band contains the estimates from all graphs.
    notes:
      - >-
        The published curve comes from another graph, and is smoother. The roughness depends on the degree that the slope
        heuristic selects, which varies from graph to graph.
    x_label: inner product t
    y_label: edge probability p(t)
    series:
      - {metric: envelope_curve, panel: "The paper's rule", where: {method: paper}, label: "estimate, the paper's rule", replicate: 0, error: range, dash: solid}
      - {metric: envelope_curve, panel: "The authors' code", where: {method: authors-2020}, label: "estimate, authors' code", replicate: 0, error: range, dash: solid}
      - {metric: true_envelope, where: {method: paper}, label: true envelope, color: black, dash: dotted}
