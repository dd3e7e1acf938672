package summary

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/shell"
)

// Results contains the replicates of a sweep.
type Results struct {
	Plan   *Plan
	Groups []*Group // ordered by cell and then by method, as in the plan
	// Notes are shown on every figure of these results, such as "New York subset".
	Notes []string
	// Software lists the interpreters and packages that the scripts loaded, in sorted order.
	Software []Software
}

// Software is an interpreter or a package, with its version.
type Software struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// Group contains the replicates of one method in one cell. Within a cell, replicates with the same number use the same
// draw.
type Group struct {
	Cell       harness.Params
	Derived    harness.Params // the parameters that Cell implies
	CellIndex  int            // index into Plan.Cells
	CellID     string         // identifies the cell in CSV files
	Method     *Method
	Replicates []int                      // the numbers of the stored replicates, in increasing order
	Values     map[string][]float64       // by metric, parallel to Replicates; NaN when failed or not applicable
	Curves     map[string][]harness.Curve // by metric, parallel to Replicates; empty when failed or not applicable
	Seconds    []float64                  // parallel to Replicates; never part of a reproducible file
	Failures   []Failure
	Warnings   []Warning // never part of a reproducible file, because they may depend on the process
}

// Warning is the standard error of an external method on a replicate that succeeded.
type Warning struct {
	Replicate int
	Message   string
}

// Failure describes a replicate on which a method failed.
type Failure struct {
	Replicate int
	Message   string // includes the end of an external method's standard error
}

// ComputeStat summarises a metric over the replicates that have it.
func (g *Group) ComputeStat(metric string) Stat { return ComputeStat(g.Values[metric]) }

// ListValues returns a metric's values over the replicates that have it.
func (g *Group) ListValues(metric string) []float64 {
	return slices.DeleteFunc(slices.Clone(g.Values[metric]), math.IsNaN)
}

// Point is a point of a curve, averaged over replicates.
type Point struct {
	X float64
	Y Stat
}

// ComputeMeanCurve averages a curve point by point, over the replicates that reach each point.
func (g *Group) ComputeMeanCurve(metric string) []Point {
	var points []Point
	for i := 0; ; i++ {
		var x, y []float64
		for _, curve := range g.Curves[metric] {
			if i < len(curve.X) {
				x = append(x, curve.X[i])
				y = append(y, curve.Y[i])
			}
		}
		if x == nil {
			return points
		}
		points = append(points, Point{X: ComputeStat(x).Mean, Y: ComputeStat(y)})
	}
}

// GetValue returns the group's value of a sweep key, of "method" (its name), or of "method.PARAMETER".
func (g *Group) GetValue(key string) harness.Value {
	if key == "method" {
		return harness.Value(g.Method.Name)
	}
	if name, ok := strings.CutPrefix(key, "method."); ok {
		return g.Method.Params[name]
	}
	return g.Cell[key]
}

// IsMethodKey reports whether key is "method" or "method.PARAMETER".
func IsMethodKey(key string) bool { return key == "method" || strings.HasPrefix(key, "method.") }

// MatchesFilter reports whether the group has every value in where. The key "method" matches the name or the family
// of the method.
func (g *Group) MatchesFilter(where map[string]harness.Value) bool {
	for key, value := range where {
		matchesFamily := key == "method" && string(value) == g.Method.Family
		if g.GetValue(key) != value && !matchesFamily {
			return false
		}
	}
	return true
}

// FormatReplayCommand returns the shell command that reruns one replicate of the sweep in directory.
func (g *Group) FormatReplayCommand(directory string, replicate int) string {
	return shell.JoinWords("eigenlab", "replay", directory, "--cell", strconv.Itoa(g.CellIndex), "--method="+g.Method.Name,
		"--replicate", strconv.Itoa(replicate))
}

// SelectGroups returns the groups that match the filter where.
func (r *Results) SelectGroups(where map[string]harness.Value) []*Group {
	return slices.DeleteFunc(slices.Clone(r.Groups), func(g *Group) bool { return !g.MatchesFilter(where) })
}

// SplitBy partitions groups by their values of the keys, in order of first appearance.
func SplitBy(groups []*Group, keys ...string) [][]*Group {
	var parts [][]*Group
	index := map[string]int{}
	for _, g := range groups {
		var id string
		for _, key := range keys {
			id += string(g.GetValue(key)) + "\x00"
		}
		i, seen := index[id]
		if !seen {
			i = len(parts)
			index[id] = i
			parts = append(parts, nil)
		}
		parts[i] = append(parts[i], g)
	}
	return parts
}

// ListVaryingKeys returns the sweep keys that take more than one value among the groups, in the plan's order.
func (r *Results) ListVaryingKeys(groups []*Group) []string {
	var keys []string
	for _, key := range r.Plan.Keys {
		if slices.ContainsFunc(groups, func(g *Group) bool { return g.Cell[key.Name] != groups[0].Cell[key.Name] }) {
			keys = append(keys, key.Name)
		}
	}
	return keys
}

// FindFailure returns the failure of the replicate with the given number, or nil.
func (g *Group) FindFailure(replicate int) *Failure {
	i, failed := slices.BinarySearchFunc(g.Failures, replicate, func(f Failure, r int) int { return f.Replicate - r })
	if !failed {
		return nil
	}
	return &g.Failures[i]
}

// SplitInOrder is like [SplitBy], but orders the parts so that the first key varies slowest.
func SplitInOrder(groups []*Group, keys []string) (parts [][]*Group) {
	if len(keys) <= 1 {
		return SplitBy(groups, keys...)
	}
	for _, part := range SplitBy(groups, keys[0]) {
		parts = append(parts, SplitInOrder(part, keys[1:])...)
	}
	return parts
}
