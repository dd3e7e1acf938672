experiment: mrgg
title: Errors as the graph grows
description: De Castro and Duchemin, Figure 4a, with the L2 errors beside it.
seed: 1
replicates: 50
metrics: [envelope_delta2, latitude_delta2, envelope_l2, latitude_l2, resolution]
sweep:
  n: [100, 200, 400, 700, 1000, 1500]
  d: 3
  envelope: heaviside
  latitude: beta-mixture
methods: [paper]
full:
  replicates: 400
  n: [100, 150, 200, 300, 400, 700, 1000, 1500, 2000]
figures:
  - name: mrgg-4a
    title: δ_{2} errors of the envelope and the latitude
    caption: >-
      Rearrangement distance between the true and the estimated spectra, for equation (10). As in the paper, the bars
      are one standard deviation over the graphs.
    x: n
    x_label: nodes n
    y_label: δ_{2} error
    log: [x, y]
    series:
      - {metric: envelope_delta2, label: envelope, error: sd}
      - {metric: latitude_delta2, label: latitude, error: sd}
  - name: mrgg-4a-l2
    title: The envelope's δ_{2} and L^{2} errors
    caption: >-
      δ_{2} ignores which degree an eigenvalue is given, and the L^{2} error does not. The even coefficients of this
      envelope vanish, so SCCHEi gives some eigenvalues the wrong degree however large the graph is.
    x: n
    x_label: nodes n
    y_label: error of the envelope
    log: [x, y]
    series:
      - {metric: envelope_delta2, label: "δ_{2}"}
      - {metric: envelope_l2, label: "L^{2}, after cutting to [0, 1]"}
