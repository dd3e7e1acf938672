experiment: mrgg
title: The clusters of SCCHEi
description: De Castro and Duchemin, Figure 4b. One graph of 1,000 nodes from equation (10), at resolution 4.
seed: 1
replicates: 1
metrics: [eigenvalues, cluster_means]
sweep:
  n: 1000
  d: 3
  envelope: heaviside
  latitude: beta-mixture
methods:
  - {kind: paper, resolution: 4}
figures:
  - name: mrgg-4b
    title: Eigenvalues and their clusters
    caption: >-
      The 25 eigenvalues of A/n with the largest magnitude, for one graph of 1,000 nodes from equation (10), and the
      mean of the cluster that SCCHEi gives to each at R = 4.
    x_label: rank by magnitude
    y_label: eigenvalue of A/n
    series:
      - {metric: eigenvalues, label: eigenvalues, style: points}
      - {metric: cluster_means, label: cluster means, style: points}
