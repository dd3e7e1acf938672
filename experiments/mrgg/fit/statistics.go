package fit

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
)

// graphStatistics holds the statistics of one graph from which the features are computed.
type graphStatistics struct {
	degrees       []float64 // in increasing order
	clustering    float64   // see clusteringEstimator
	nonUniformity float64   // see estimateNonUniformity
}

// computeObservedStatistics returns the statistics of j.graph and of its estimated points.
func (j *job) computeObservedStatistics(rng *rand.Rand) graphStatistics {
	s := graphStatistics{degrees: listDegrees(j.graph)}
	slices.Sort(s.degrees)
	getAdjacency := func(a, b int) float64 {
		if j.graph.HasEdge(a, b) {
			return 1
		}
		return 0
	}
	var (
		estimator clusteringEstimator
		neighbors []int32
	)
	for i := range j.graph.GetSize() {
		neighbors = j.graph.AppendNeighbours(neighbors[:0], i)
		estimator.sampleWedges(rng, neighbors, getAdjacency)
	}
	s.clustering = estimator.computeCoefficient()
	if j.hasPoints() {
		s.nonUniformity = estimateNonUniformity(rng, j.estimate.Positions)
	}
	return s
}

// simulateStatistics returns the statistics of a random graph from m. It samples all points, but the edges of only some
// evenly spaced nodes, so that its running time is linear in m.N.
func simulateStatistics(m *model.Model, rng *rand.Rand) graphStatistics {
	const (
		intervalCount = 4096    // of the lookup table of the envelope on [−1, 1]
		pairBudget    = 500_000 // the number of sampled pairs, unless minRowCount requires more
		minRowCount   = 50      // the minimum number of nodes whose edges are sampled
	)
	points, _ := m.Latitude.SampleChain(rng, m.N, m.Dim)
	table := harmonics.TabulateFunction(m.Envelope.At, harmonics.NewUniformGrid(intervalCount+1))
	getProbability := func(a, b int) float64 { return table[int((model.ComputeCosine(points, a, b)+1)*intervalCount/2+0.5)] }
	var (
		s         = graphStatistics{nonUniformity: estimateNonUniformity(rng, points)}
		rowCount  = min(max(pairBudget/m.N, minRowCount), m.N)
		estimator clusteringEstimator
		neighbors []int32
	)
	for row := range rowCount {
		i := row * m.N / rowCount
		neighbors = neighbors[:0]
		for k := range m.N {
			if k != i && rng.Float64() < getProbability(i, k) {
				neighbors = append(neighbors, int32(k))
			}
		}
		s.degrees = append(s.degrees, float64(len(neighbors)))
		estimator.sampleWedges(rng, neighbors, getProbability)
	}
	slices.Sort(s.degrees)
	s.clustering = estimator.computeCoefficient()
	return s
}

// clusteringEstimator estimates the mean local clustering coefficient by wedge sampling. The coefficient is the
// probability of an edge between two random neighbours of a node, averaged over the nodes of degree at least 2.
type clusteringEstimator struct{ closedCount, wedgeCount float64 }

// sampleWedges adds random pairs of distinct elements of neighbors to the estimate. getProbability returns the
// probability of an edge between the nodes a and b.
func (c *clusteringEstimator) sampleWedges(rng *rand.Rand, neighbors []int32, getProbability func(a, b int) float64) {
	const wedgesPerNode = 16
	degree := len(neighbors)
	if degree < 2 {
		return
	}
	for range wedgesPerNode {
		a := rng.IntN(degree)
		b := (a + 1 + rng.IntN(degree-1)) % degree
		c.closedCount += getProbability(int(neighbors[a]), int(neighbors[b]))
		c.wedgeCount++
	}
}

// computeCoefficient returns the fraction of the sampled wedges that are closed, or 0 if there are none.
func (c *clusteringEstimator) computeCoefficient() float64 {
	return c.closedCount / max(c.wedgeCount, 1)
}

// estimateClusteringNoise returns the standard deviation of s.clustering that is due to the randomness of the edges
// that close wedges. The simulations do not have this noise, because they use the probability that a wedge is closed.
func estimateClusteringNoise(s graphStatistics) float64 {
	wedgeCount := 1.0 // avoids a division by zero
	for _, degree := range s.degrees {
		wedgeCount += degree * (degree - 1) / 2
	}
	return math.Sqrt(3 * s.clustering * (1 - s.clustering) / wedgeCount)
}

// estimateNonUniformity returns the Kolmogorov distance between the distribution of the cosine of two random rows of
// points, and that distribution for uniform points. It is near 0 for a chain that has mixed, and much larger for points
// in a few clusters.
func estimateNonUniformity(rng *rand.Rand, points model.Points) float64 {
	const (
		pairCount      = 20_000
		intervalCount  = 40     // of the grid on [−1, 1] on which the distribution functions are compared
		minNormProduct = 1e-300 // added to the product of the squared norms, so that a zero row has cosine 0
	)
	n := points.RowCount
	cosines := make([]float64, pairCount)
	for k := range cosines {
		i := rng.IntN(n)
		x, y := points.GetRow(i), points.GetRow((i+1+rng.IntN(n-1))%n)
		cosines[k] = model.ComputeInnerProduct(x, y) / math.Sqrt(model.ComputeInnerProduct(x, x)*model.ComputeInnerProduct(y, y)+minNormProduct)
	}
	slices.Sort(cosines)
	// For uniform points in dimension d, (1 + cosine)/2 has the distribution Beta((d − 1)/2, (d − 1)/2).
	shape := float64(points.ColumnCount-1) / 2
	reference := distuv.Beta{Alpha: shape, Beta: shape}
	distance := 0.0
	for _, t := range harmonics.NewUniformGrid(intervalCount + 1)[1:intervalCount] {
		rank, _ := slices.BinarySearch(cosines, t)
		distance = max(distance, math.Abs(float64(rank)/pairCount-reference.CDF((t+1)/2)))
	}
	return distance
}

// listDegrees returns the degree of each node of g.
func listDegrees(g model.Graph) []float64 {
	degrees := make([]float64, g.GetSize())
	for i := range degrees {
		degrees[i] = float64(g.GetDegree(i))
	}
	return degrees
}
