// Package harness defines what an author writes to add an experiment: a [Definition] with its [Param]s, [Metric]s and
// [Model], and the [Method]s that estimate from its observations.
//
// Data flows in one direction:
//
//  1. A YAML config is resolved into a plan, which lists the cells, methods and metrics of a sweep.
//  2. Package run computes the replicates that the output directory does not contain yet, and stores them.
//  3. Package summary presents the stored replicates as read-only results.
//  4. Packages claim and chart turn results into verdicts and plotted numbers.
//
// Three roles are separate. A [Model] generates an observation with its truth, and scores estimates. A [Method] receives
// only the observation, and must not modify it. The harness chooses the seeds. A result depends only on its own cell,
// replicate and method: never on other methods or metrics, on its batch, or on the number of threads.
package harness
