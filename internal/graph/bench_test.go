package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/eigenlab/eigenlab/internal/linalg"
)

// newHemisphereGraph returns the graph on n uniform points of the sphere in which two points are adjacent if their
// inner product is positive.
func newHemisphereGraph(n int) *Bits {
	rng := rand.New(rand.NewPCG(1, 1))
	points := make([][3]float64, n)
	for i := range points {
		points[i] = [3]float64{rng.NormFloat64(), rng.NormFloat64(), rng.NormFloat64()}
	}
	return NewBits(n, 1, func(_, first int, rows [][]uint64) {
		for r, row := range rows {
			x := points[first+r]
			for j := first; j < n; j++ {
				y := &points[j]
				row[j/64] |= ^math.Float64bits(x[0]*y[0]+x[1]*y[1]+x[2]*y[2]) >> 63 << (j % 64)
			}
		}
	})
}

// generateHubEdges returns edgeCount random edges whose endpoints are biased towards low indices, which gives the
// heavy-tailed degrees of a social network.
func generateHubEdges(n, edgeCount int) []Edge {
	rng := rand.New(rand.NewPCG(1, 1))
	drawNode := func() int32 { return int32(float64(n) * math.Pow(rng.Float64(), 2.5)) }
	edges := make([]Edge, edgeCount)
	for i := range edges {
		edges[i] = Edge{drawNode(), drawNode()}
	}
	return edges
}

func runSolverBenchmarks(b *testing.B, g Graph, k int, vectors bool) {
	b.Run("product of four", func(b *testing.B) {
		x, y := linalg.NewMatrix(4, g.GetSize()), linalg.NewMatrix(4, g.GetSize())
		for b.Loop() {
			linalg.MultiplyRows(g, y, x, 1)
		}
	})
	b.Run(fmt.Sprintf("leading %d", k), func(b *testing.B) {
		for b.Loop() {
			pairs, err := linalg.ComputeLeadingEigenpairs(g, k, linalg.Options{ComputeVectors: vectors})
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(pairs.ProductCount), "products")
		}
	})
}

func BenchmarkBits(b *testing.B) {
	for _, n := range []int{250, 500, 1500, 6000} {
		b.Run(fmt.Sprint("n=", n), func(b *testing.B) {
			g := newHemisphereGraph(n)
			runSolverBenchmarks(b, g, 4, true)
			runSolverBenchmarks(b, g, 36, true)
		})
	}
}

func BenchmarkSparse(b *testing.B) {
	const n = 200_000
	edges := generateHubEdges(n, 1_000_000)
	b.Run("build", func(b *testing.B) {
		for b.Loop() {
			NewSparse(n, 1, edges)
		}
	})
	runSolverBenchmarks(b, NewSparse(n, 1, edges), 16, false)
}
