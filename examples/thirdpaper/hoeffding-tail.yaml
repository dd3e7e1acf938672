experiment: bernoulli
title: The upper tail of a mean of Bernoulli variables
replicates: 20000
sweep: {n: [8, 16, 32, 64, 128], p: 0.5, t: 0.125}
figures:
  - name: hoeffding-1
    x: n
    log: y
    y_label: probability of exceeding p + t
    series:
      - {metric: exceeds, label: simulated}
      - {formula: "exp(-2*n*t^2)", label: Hoeffding's bound}
