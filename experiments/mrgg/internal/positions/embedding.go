package positions

import (
	"cmp"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

const (
	// The iterations refine the points, so the eigenvectors need only be as accurate as the noise and the first spectral
	// gap permit. The eigensolver's tolerance is BulkEdge/toleranceDivisor, clamped to [minTolerance, maxTolerance].
	// The eigenpairs are computed again if their residual exceeds twice max(gap/toleranceDivisor, minGapTolerance).
	toleranceDivisor = 10
	minTolerance     = 1e-4
	maxTolerance     = 0.01
	minGapTolerance  = 5e-4
	// maxKurtosis is the value of n·Σv⁴ above which a unit vector v is localised. For harmonics of degree 1, n·Σv⁴ < 3.
	maxKurtosis = 10
)

// Embedding holds the leading eigenpairs of D^−½·A·D^−½, from which starts are built. A is the adjacency matrix, and D
// the diagonal matrix of the degrees. Dividing by the degrees compensates for a non-uniform density of the points,
// which is necessary for narrow envelopes.
type Embedding struct {
	// Values holds the eigenvalues of largest magnitude, except the first, by decreasing signed value.
	Values []float64
	// Vectors holds the eigenvector of Values[k] in row k.
	Vectors linalg.Matrix
	// BulkEdge is the largest magnitude of the noise eigenvalues of an Erdős–Rényi graph with the same mean degree.
	BulkEdge float64

	graph             graph.Graph
	threads           int
	regularEigenvalue float64              // the first eigenvalue of a regular graph with the same mean degree
	scanners          map[int]*pairScanner // for scoring starts, by dimension
}

// CountRequiredEigenpairs returns 2d + d(d + 1)/2 + 2, the number of eigenpairs that [ComputeEmbedding] computes. It is
// the number of harmonics of degrees 0, 1 and 2 in dimension d, plus d + 2.
func CountRequiredEigenpairs(d int) int { return 2*d + d*(d+1)/2 + 2 }

// ComputeEmbedding computes the eigenpairs of g that are required for starts in dimensions up to d. If the degrees are
// overdispersed or a leading eigenvector is localised, it regularises D by adding the mean degree to every degree.
func ComputeEmbedding(g graph.Graph, d, threads int) (*Embedding, error) {
	if err := CheckDimension(g.GetSize(), d); err != nil {
		return nil, err
	}
	e := &Embedding{graph: g, threads: threads, scanners: map[int]*pairScanner{}}
	count := min(CountRequiredEigenpairs(d), g.GetSize())
	regularization := 0.0
	if hasOverdispersedDegrees(g) {
		regularization = computeMeanDegree(g)
	}
	leading, err := e.computeEigenpairs(count, regularization)
	if err == nil && regularization == 0 && hasLocalizedVector(leading) {
		leading, err = e.computeEigenpairs(count, computeMeanDegree(g))
	}
	if err != nil {
		return nil, err
	}
	order := make([]int32, count)
	for i := range order {
		order[i] = int32(i)
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(leading.Values[b], leading.Values[a]) })
	e.Vectors = gatherRows(leading.Vectors, order[1:])
	for _, i := range order[1:] {
		e.Values = append(e.Values, leading.Values[i])
	}
	return e, nil
}

// computeEigenpairs returns the count eigenpairs of largest magnitude, with regularization added to every degree in D.
// It sets e.BulkEdge and e.regularEigenvalue for that matrix.
func (e *Embedding) computeEigenpairs(count int, regularization float64) (linalg.Eigenpairs, error) {
	n := e.graph.GetSize()
	meanDegree := computeMeanDegree(e.graph)
	scale := make([]float64, n)
	for i := range scale {
		scale[i] = 1 / math.Sqrt(max(float64(e.graph.GetDegree(i))+regularization, 1))
	}
	e.regularEigenvalue = meanDegree / max(meanDegree+regularization, 1)
	e.BulkEdge = 2 * math.Sqrt(meanDegree*max(1-meanDegree/float64(n-1), 0)) / max(meanDegree+regularization, 1)

	operator := linalg.NewScaledOperator(e.graph, scale)
	tolerance := max(min(e.BulkEdge/toleranceDivisor, maxTolerance), minTolerance)
	options := linalg.Options{ComputeVectors: true, ThreadCount: e.threads, Tolerance: tolerance}
	leading, err := linalg.ComputeLeadingEigenpairs(operator, count, options)
	if err != nil || hasLocalizedVector(leading) {
		return leading, err
	}
	options.Tolerance = max((leading.Values[0]-leading.Values[1])/toleranceDivisor, minGapTolerance)
	if options.Tolerance < leading.Residual/2 {
		return linalg.ComputeLeadingEigenpairs(operator, count, options)
	}
	return leading, nil
}

// hasOverdispersedDegrees reports whether the standard deviation of the degrees of g exceeds their mean, as it does in
// most real networks.
func hasOverdispersedDegrees(g graph.Graph) bool {
	meanDegree := computeMeanDegree(g)
	sumOfSquares := 0.0
	for i := range g.GetSize() {
		sumOfSquares += float64(g.GetDegree(i)) * float64(g.GetDegree(i))
	}
	return sumOfSquares > 2*meanDegree*meanDegree*float64(g.GetSize())
}

// hasLocalizedVector reports whether one of the three eigenvectors after the first is concentrated on a few nodes.
// Small components and dangling trees cause such vectors, and regularising the degrees reduces their eigenvalues.
func hasLocalizedVector(leading linalg.Eigenpairs) bool {
	vectors := leading.Vectors.SliceRows(1, 1+MinDimension)
	for k := range vectors.RowCount {
		sum := 0.0
		for _, v := range vectors.GetRow(k) {
			sum += v * v * v * v
		}
		if sum*float64(vectors.ColumnCount) > maxKurtosis {
			return true
		}
	}
	return false
}

// listIndicesOutsideBulk returns the indices of the e.Values whose magnitude exceeds e.BulkEdge.
func (e *Embedding) listIndicesOutsideBulk() (indices []int32) {
	for i, value := range e.Values {
		if math.Abs(value) > e.BulkEdge {
			indices = append(indices, int32(i))
		}
	}
	return indices
}

// CountOutliers returns the number of e.Values whose magnitude exceeds BulkEdge·(1 + n^−⅔). The largest noise
// eigenvalue exceeds BulkEdge by a fraction of order n^−⅔ at most.
func (e *Embedding) CountOutliers() (count int) {
	threshold := e.BulkEdge * (1 + math.Pow(float64(e.graph.GetSize()), -2.0/3))
	for _, value := range e.Values {
		if math.Abs(value) > threshold {
			count++
		}
	}
	return count
}

// EstimateOverfit returns the approximate amount that one noise eigenvector adds to [Start.ExplainedVariance]: the
// square of BulkEdge, relative to the first eigenvalue.
func (e *Embedding) EstimateOverfit() float64 {
	return e.BulkEdge * e.BulkEdge / (e.regularEigenvalue * e.regularEigenvalue)
}

// PredictExplainedVariance returns a lower estimate, from the eigenvalues, of [ComputeExplainedVariance] for correctly
// fitted points in dimension d. With E = BulkEdge, a signal eigenvalue θ is observed as θ + E²/(4θ), and each fitted
// coordinate reduces the explained variance by about E²/2. The result is Σ(θ² − E²/4) − (d − 1)E²/4, summed over the
// eigenvalues outside the bulk and divided by the square of the first eigenvalue.
func (e *Embedding) PredictExplainedVariance(d int) float64 {
	noiseVariance := e.BulkEdge * e.BulkEdge / 4
	sum := -float64(d-1) * noiseVariance
	for _, i := range e.listIndicesOutsideBulk() {
		value := math.Abs(e.Values[i])
		theta := (value + math.Sqrt(value*value-4*noiseVariance)) / 2
		sum += theta*theta - noiseVariance
	}
	return sum / (e.regularEigenvalue * e.regularEigenvalue)
}

// NewAffinityFunc returns a function that computes Σ_k λ_k v_k[i] v_k[j] over the eigenpairs of e outside the bulk. This
// low-rank approximation of D^−½·A·D^−½ ranks the pairs (i, j) without a model of the points.
func (e *Embedding) NewAffinityFunc() func(i, j int) float64 {
	indices := e.listIndicesOutsideBulk()
	return func(i, j int) (sum float64) {
		for _, k := range indices {
			sum += e.Values[k] * e.Vectors.GetEntry(int(k), i) * e.Vectors.GetEntry(int(k), j)
		}
		return sum
	}
}
