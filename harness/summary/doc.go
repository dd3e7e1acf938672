// Package summary presents the stored replicates of a sweep as read-only results, and computes every statistic from them
// in replicate order.
//
// The terms that the harness uses are defined by this config:
//
//	experiment: pca
//	replicates: 100
//	sweep: {n: [100, 500], p: 40, d: [5, 15], spectrum: isotropic}
//	methods: [plain, centred]
//
// The config describes one sweep, and its [Plan] lists what the sweep consists of.
//
// A cell is one combination of the sweep's parameters. There are four here, such as n=100 d=5.
//
// A replicate is one random draw of a cell's data, identified by its number from 0 to 99. Both methods receive the same
// draw, and each yields one value of each metric, or a failure.
//
// A [Group] is all replicates of one method in one cell. There are eight groups here, of 100 replicates each, and
// [Results] contains them all.
//
// A chunk is an immutable file with the replicates that were computed between two saves, which may belong to several
// groups. Results do not depend on how the replicates are divided into chunks.
package summary
