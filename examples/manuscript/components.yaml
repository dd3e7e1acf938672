title: The excess risk of PCA
experiment: pca
replicates: 200
sweep:
  n: [100, 400, 1600]
  p: 20
  d: [1, 2, 4]
  spectrum: {kind: polynomial, alpha: 1}
  distribution: [gaussian, {kind: multivariate-student, df: 6}]
methods: [plain, centred, {kind: randomised, oversampling: 2, iterations: 1}]
metrics: [excess_risk]
labels: {plain: PCA, centred: centred PCA, randomised: randomised SVD, gaussian: Gaussian, multivariate-student: Student, n: sample size n}
figures:
  - name: rate
    title: Gaussian data
    x: n
    log: both
    where: {d: 2, distribution: gaussian}
    series: [{metric: excess_risk, where: {method: plain}, fit: power}, {metric: excess_risk, where: {method: randomised}}]
  - name: tails
    title: Heavy tails
    x: n
    log: both
    where: {d: 2, distribution: multivariate-student}
    series: [{metric: excess_risk, statistic: median}]
  - name: grid
    width: 8.4cm
    x: n
    log: both
    panels: [d, distribution]
    where: {method: plain}
    notes_in_caption: true
    caption: The risk of PCA for each rank and distribution.
    series: [{metric: excess_risk, fit: power}]
tables:
  - {name: risks, metric: excess_risk, rows: [d, n], columns: [method], where: {distribution: gaussian}}
values:
  - {name: small-risk, metric: excess_risk, where: {n: 100, d: 2, distribution: gaussian, method: plain}}
  - {name: heavy-risk, metric: excess_risk, where: {n: 100, d: 2, distribution: multivariate-student, method: plain}}
