package claim

import (
	"strconv"

	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/internal/infer"
)

// formatReplicateCount formats the sample size of e, or returns "exact" if e has no sampling error.
func formatReplicateCount(e infer.Estimate) string {
	if isExact(e) {
		return "exact"
	}
	return strconv.Itoa(e.ReplicateCount)
}

// formatEstimate formats e as "value ± standard error".
func formatEstimate(e infer.Estimate) string { return chart.FormatEstimate(e.Value, e.SE) }

// formatInterval formats Student's 95% confidence interval of e.
func formatInterval(e infer.Estimate) string {
	return chart.FormatInterval(e.ComputeStudentInterval(displayLevel))
}

// formatNumber formats x with three significant digits.
func formatNumber(x float64) string { return chart.FormatNumber(x, 3) }
