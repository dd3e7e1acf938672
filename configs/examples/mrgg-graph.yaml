# Compare methods on your own graph, by how well they predict held-out node pairs:
#   eigenlab run mrgg-graph.yaml --out results/graph --set graph=edges.csv
experiment: mrgg-graph
seed: 1
replicates: 10                             # each replicate holds out different pairs
metrics: [held_out_log_loss, held_out_auc, constant_log_loss, envelope_curve, latitude_curve]
sweep:
  graph: dataset:uc-irvine                 # or a path; source, target and time name its columns
  d: 3
  held_out: 0.1
methods: [auto, scchei-repaired, usvt]
