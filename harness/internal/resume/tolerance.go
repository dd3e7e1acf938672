package resume

import (
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// Tolerance is the allowed difference between two computations of one replicate. The zero value requires equality.
type Tolerance struct {
	Relative float64
	// Sensitive is set for a method that amplifies rounding: an occasional replicate may then differ by more.
	Sensitive bool
}

// One platform must repeat its results exactly. Across platforms, elementary functions and vector kernels round
// differently.
const (
	crossPlatformTolerance          = 1e-6
	crossPlatformSensitiveTolerance = 0.05
)

// ChooseTolerance returns the tolerance for comparing a method's stored replicates in a cell with values that were
// computed on platform.
func (index *ReplicateIndex) ChooseTolerance(cell, method int, platform string) Tolerance {
	switch {
	case !slices.ContainsFunc(index.getSeries(cell, method).platforms, func(stored string) bool { return stored != platform }):
		return Tolerance{}
	case index.Plan.Methods[method].Sensitive:
		return Tolerance{Relative: crossPlatformSensitiveTolerance, Sensitive: true}
	}
	return Tolerance{Relative: crossPlatformTolerance}
}

// AllowsDifference reports whether the values a and b of metric are equal within the tolerance.
func (t Tolerance) AllowsDifference(metric harness.Metric, a, b float64) bool {
	return summary.AreClose(a, b, t.Relative) || t.Relative > 0 && math.Abs(a-b) <= metric.Noise
}
