title: Estimating a Markov random geometric graph
experiment: mrgg
replicates: 20
sweep: {n: [100, 200, 400, 800], d: 3, envelope: heaviside, latitude: beta-mixture}
methods: [paper, positions]
metrics: [envelope_l2, latitude_l2]
labels: {paper: spectral, n: nodes n}
figures:
  - {name: envelope, title: Envelope, x: n, log: both, series: [envelope_l2]}
  - {name: latitude, title: Latitude, x: n, log: both, series: [latitude_l2, {slope: -2/5}]}
values:
  - {name: envelope-error, metric: envelope_l2, where: {n: 800, method: positions}}
