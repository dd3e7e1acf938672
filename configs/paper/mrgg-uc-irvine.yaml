experiment: mrgg-graph
title: The published numbers on the UC Irvine messages
description: >-
  De Castro and Duchemin, Section 5 and Appendix D. Replicates differ only in how the nodes are shuffled.
  The UC Irvine messages are by Opsahl and Panzarasa, from the Network Repository (Rossi and Ahmed, AAAI 2015).
seed: 1
replicates: 40
metrics: [nodes, edges, resolution, kappa0, unlinked_steps, small_jumps, small_jumps_shuffled]
sweep:
  - {graph: "dataset:uc-irvine", subset: uc-irvine-published, loops: true}   # the notebook's walk
  - {graph: "dataset:uc-irvine", order: walk, walk_skips_loops: [false, true]}   # the walk as the paper words it
methods:
  - {kind: authors-2020, kappa_min: 1e-5, kappa_max: 0.1, trim: 0.1}
  - {kind: paper, trim: 0.1}
