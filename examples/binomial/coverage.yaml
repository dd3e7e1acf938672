title: The coverage of 95% intervals
experiment: {script: binomial.R}
replicates: 5000
sweep:
  n: [20, 100]
  p: [0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5]
methods: [wald, wilson, agresti_coull, clopper_pearson]
metrics: [coverage, {name: width, goal: lower}]
figures:
  - name: coverage
    x: p
    panels: n
    series: [coverage, {formula: 0.95, label: nominal level, guide: true, dash: dashed}]
  - {name: width, x: p, panels: n, series: [width]}
claims:
  - {id: exact-interval, title: The Clopper–Pearson interval covers at least 95%, metric: coverage, where: {method: clopper_pearson}, at_least: 0.95}
  - {id: wald-undercovers, title: The Wald interval covers less than 95%, metric: coverage, where: {method: wald}, at_most: 0.95}
