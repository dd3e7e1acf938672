package summary

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/infer"
)

// Stat is a mean with its uncertainty. Mean is NaN when N is 0, and SD and SE are NaN when N is below 2.
type Stat struct {
	Mean, SD, SE float64
	N            int
}

// ComputeStat summarises the values that are not NaN. It uses the corrected two-pass formula
//
//	SD² = (Σ dᵢ² − (Σ dᵢ)²/N) / (N − 1), where dᵢ = xᵢ − mean,
//
// and SE = SD/√N.
func ComputeStat(values []float64) Stat { return Stat(infer.ComputeMoments(values)) }

// AreClose reports whether |a − b| ≤ tolerance·max(|a|, |b|), or both values are NaN.
func AreClose(a, b, tolerance float64) bool {
	return math.IsNaN(a) && math.IsNaN(b) || math.Abs(a-b) <= tolerance*max(math.Abs(a), math.Abs(b))
}
