title: The risk of shrinkage estimators
experiment: {script: stein.py}
replicates: 10000
sweep:
  p: [6, 10]
  norm: [0, 1, 2, 3, 4, 6]
methods: [mle, james_stein, positive_part]
metrics:
  - {name: loss, goal: lower}
  - {name: error}
  - {name: relative_loss, label: risk / p, formula: loss/p, goal: lower}
statistics: [mean, sd, rms, median, q90]
figures:
  - name: risk
    x: norm
    panels: p
    series: [relative_loss]
claims:
  - {id: mle-risk, title: The risk of the MLE is p, metric: loss, where: {method: mle}, equals: p}
  - {id: risk-at-zero, title: The James–Stein risk at zero is 2, metric: loss, where: {method: james_stein, norm: 0}, equals: 2}
  - {id: dominates, title: James–Stein dominates the MLE, metric: loss, where: {method: james_stein}, dominates: mle}
  - {id: positive-part, title: The positive part dominates James–Stein, metric: loss, where: {method: positive_part, norm: 1}, dominates: james_stein}
