# Your own envelope and latitude, with the mean estimates drawn over them.
experiment: mrgg
seed: 1
replicates: 20
metrics: [envelope_curve, true_envelope, latitude_curve, true_latitude, envelope_l2, latitude_l2]
sweep:
  n: 800
  envelope: {formula: "t < -0.5 ? 0.05 : 0.05 + 0.4*(t + 0.5)^2"}
  latitude: {formula: "1 + r"}             # an unnormalised density
methods: [scchei-repaired]
figures:
  - name: envelope
    y_label: edge probability
    series:
      - {metric: envelope_curve, error: sd}
      - {metric: true_envelope, dash: dotted}
  - name: latitude
    y_label: density
    series:
      - {metric: latitude_curve, error: sd}
      - {metric: true_latitude, dash: dotted}
