package spectral

import (
	"fmt"
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// spectrumTolerance bounds the relative residuals. The error of an eigenvalue is of the order of the squared residual, so
// about ten digits are correct.
const spectrumTolerance = 1e-6

// roundingNoise is the fraction of the largest eigenvalue below which an eigenvalue is indistinguishable from 0.
const roundingNoise = 1e-13

// ComputeAdjacencyEigenvalues returns the count eigenvalues of largest magnitude of the 0/1 adjacency matrix of g, with
// their signs and in order of decreasing magnitude, as `eigenlab spectrum` prints them. It returns an error unless count
// is from 0 to the node count. The result does not depend on threads.
func ComputeAdjacencyEigenvalues(g model.Graph, count, threads int) ([]float64, error) {
	if count < 0 || count > g.GetSize() {
		return nil, fmt.Errorf("count must be from 0 to the node count %d, got %d", g.GetSize(), count)
	}
	pairs, err := linalg.ComputeLeadingEigenpairs(g, count, linalg.Options{Tolerance: spectrumTolerance, ThreadCount: threads})
	if err != nil {
		return nil, err
	}
	for i, value := range pairs.Values {
		if math.Abs(value) <= roundingNoise*pairs.Values[0] {
			pairs.Values[i] = 0
		}
	}
	return pairs.Values, nil
}
