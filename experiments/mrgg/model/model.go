package model

import (
	"math"
	"sync"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/graph"
)

// Model is a Markov random geometric graph with N nodes and latent points on S^{Dim−1}. Its fields must not be modified
// after the first call of a method.
type Model struct {
	N, Dim   int
	Sparsity float64 // ζ, in (0, 1]
	Envelope Envelope
	Latitude Latitude

	samplerOnce sync.Once
	sampler     *edgeSampler
}

// Latent contains the unobserved variables of a graph: its n points, and the n−1 inner products of consecutive points.
type Latent struct {
	Points Points
	Jumps  []float64
}

// SampleLatent returns the latent variables that [Model.Sample] returns for the same seed, without sampling the edges.
func (m *Model) SampleLatent(seed harness.Seed) Latent {
	points, jumps := m.Latitude.SampleChain(seed.Rand(), m.N, m.Dim)
	return Latent{points, jumps}
}

// Sample draws a graph and its latent variables. The result depends on seed, but not on threads.
func (m *Model) Sample(seed harness.Seed, threads int) (Graph, Latent) {
	m.samplerOnce.Do(func() { m.sampler = newEdgeSampler(m.Dim, m.Envelope, m.Sparsity) })
	latent := m.SampleLatent(seed)
	return m.sampler.sampleGraph(seed, latent.Points, threads), latent
}

// EstimateEdgeDensity returns an inexpensive approximation of ζ·E p(t), the expected fraction of pairs that are edges.
func (m *Model) EstimateEdgeDensity() float64 {
	mean, _ := m.estimateEdgeProbabilities()
	return mean
}

// estimateEdgeProbabilities returns the mean and the maximum of the edge probability ζ·p on a coarse grid of angles.
func (m *Model) estimateEdgeProbabilities() (mean, maximum float64) {
	const angleCount = 256
	var sum, mass float64
	for k := range angleCount {
		sin, cos := math.Sincos(math.Pi * (float64(k) + 0.5) / angleCount)
		weight := math.Pow(sin, float64(m.Dim-2))
		p := m.Envelope.At(cos)
		sum += weight * p
		mass += weight
		maximum = max(maximum, p)
	}
	return m.Sparsity * sum / mass, m.Sparsity * max(maximum, m.Envelope.At(1))
}

// EstimateSamplingCost estimates the running time of [Model.Sample] on one core, and its peak memory.
func (m *Model) EstimateSamplingCost() (seconds, bytes float64) {
	const (
		secondsPerPoint           = 5e-8
		secondsPerPointCoordinate = 1.5e-8
		bytesPerPoint             = 32
		bytesPerPointCoordinate   = 12
		secondsPerCandidatePair   = 3e-8
		secondsPerPair            = 6e-10
		secondsPerPairCoordinate  = 3e-11
		secondsPerListedEdge      = 4e-8
		// bytesPerListedEdge covers the edge lists, their sorting, the graph, and a margin for the random edge count.
		bytesPerListedEdge = 28
	)
	n, d := float64(m.N), float64(m.Dim)
	pairCount := CountPairs(m.N)
	density, maxProbability := m.estimateEdgeProbabilities()
	edgeCount := density * pairCount
	seconds = n * (secondsPerPoint + secondsPerPointCoordinate*d)
	bytes = n * (bytesPerPointCoordinate*d + bytesPerPoint)
	if maxProbability < geometricSkipThreshold {
		seconds += secondsPerCandidatePair * maxProbability * pairCount
	} else {
		seconds += pairCount * (secondsPerPair + secondsPerPairCoordinate*d)
	}
	if graph.ShouldUseBits(m.N, int64(edgeCount)) {
		return seconds, bytes + (n+64)*(n+64)/8 // a bit matrix, padded to 64-bit words
	}
	return seconds + secondsPerListedEdge*edgeCount, bytes + bytesPerListedEdge*edgeCount
}
