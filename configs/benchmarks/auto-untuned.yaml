experiment: mrgg
title: Envelopes that were not used to tune auto
seed: 43
replicates: 30
metrics: [envelope_l2, jump_rmse]
sweep:
  n: 500
  d: [3, 5]
  latitude: beta-mixture
  envelope:
    formula:
      - "0.9*exp(-3*(1 - t)^2)"
      - "0.05 + 0.9*((1 + t)/2)^3"
      - "0.8 - 0.3*sqrt(2 - 2*t)"
      - "1/(5 - 4*t)"
      - "0.7*exp(-2*(1 + t))"
      - "min(1, max(0, 0.5 + 2*t))"
      - "t < -0.4 ? 0.1 : (t < 0.4 ? 0.4 : 0.9)"
      - "0.1 + 0.5*abs(t - 0.3)"
      - "0.1 + 0.8*exp(-20*(t - 0.5)^2)"
      - "0.5 + 0.3*sin(2*pi*t)"
methods: [auto, positions, scchei-repaired, scchei-oracle]
