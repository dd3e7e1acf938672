package graph

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// closedFormGraph is an edge list with all eigenvalues of its adjacency matrix, computed in closed form.
type closedFormGraph struct {
	edges       []Edge
	eigenvalues []float64
}

// newPath returns the path on n nodes.
func newPath(n int) (g closedFormGraph) {
	for i := range n {
		g.edges = append(g.edges, Edge{int32(i), int32(min(i+1, n-1))})
		g.eigenvalues = append(g.eigenvalues, 2*math.Cos(math.Pi*float64(i+1)/float64(n+1)))
	}
	return g
}

// newRingLattice returns the circulant graph on n nodes in which node i is adjacent to the nodes i ± 1, …, i ± radius.
func newRingLattice(n, radius int) closedFormGraph {
	g := closedFormGraph{eigenvalues: make([]float64, n)}
	for i := range n {
		for step := 1; step <= radius; step++ {
			g.edges = append(g.edges, Edge{int32(i), int32((i + step) % n)})
			g.eigenvalues[i] += 2 * math.Cos(2*math.Pi*float64(i*step%n)/float64(n))
		}
	}
	return g
}

// newCartesianProduct returns the Cartesian product of a and b. Its eigenvalues are all sums of an eigenvalue of a and
// an eigenvalue of b.
func newCartesianProduct(a, b closedFormGraph) (g closedFormGraph) {
	width := int32(len(b.eigenvalues))
	for i, x := range a.eigenvalues {
		for _, y := range b.eigenvalues {
			g.eigenvalues = append(g.eigenvalues, x+y)
		}
		for _, e := range b.edges {
			g.edges = append(g.edges, Edge{int32(i)*width + e[0], int32(i)*width + e[1]})
		}
	}
	for _, e := range a.edges {
		for j := range width {
			g.edges = append(g.edges, Edge{e[0]*width + j, e[1]*width + j})
		}
	}
	return g
}

// addDisjointCopies returns the disjoint union of g and copyCount copies of b.
func (g closedFormGraph) addDisjointCopies(copyCount int, b closedFormGraph) closedFormGraph {
	for range copyCount {
		for _, e := range b.edges {
			g.edges = append(g.edges, Edge{e[0] + int32(len(g.eigenvalues)), e[1] + int32(len(g.eigenvalues))})
		}
		g.eigenvalues = append(g.eigenvalues, b.eigenvalues...)
	}
	return g
}

// buildShuffledGraph returns g with randomly permuted node indices, and its k eigenvalues of largest magnitude.
func (g closedFormGraph) buildShuffledGraph(k int) (Graph, []float64) {
	permutation := rand.New(rand.NewPCG(1, 1)).Perm(len(g.eigenvalues))
	edges := slices.Clone(g.edges)
	for i, e := range edges {
		edges[i] = Edge{int32(permutation[e[0]]), int32(permutation[e[1]])}
	}
	values := slices.Clone(g.eigenvalues)
	const tieBreakShift = 1e-14 // sorts λ before −λ
	slices.SortFunc(values, func(a, b float64) int {
		return cmp.Compare(math.Abs(b+tieBreakShift), math.Abs(a+tieBreakShift))
	})
	return NewFromEdges(len(values), 1, edges), values[:k]
}

type clusteredCase struct {
	name string
	closedFormGraph
	k int
}

// listClusteredCases returns graphs with approximately side² nodes whose leading eigenvalues are clustered.
func listClusteredCases(side int) []clusteredCase {
	n := side * side
	return []clusteredCase{
		{"cycle", newRingLattice(n, 1), 10},
		{"odd cycle", newRingLattice(n+1, 1), 1},
		{"path", newPath(n), 7},
		{"ring lattice", newRingLattice(n, 3), 10},
		{"strip", newCartesianProduct(newPath(n/10), newPath(10)), 10},
		{"grid", newCartesianProduct(newPath(side), newPath(side)), 10},
		{"torus", newCartesianProduct(newRingLattice(side, 1), newRingLattice(side, 1)), 13},
		{"five cycles", closedFormGraph{}.addDisjointCopies(5, newRingLattice(n/5, 1)), 23},
		{"twenty paths", closedFormGraph{}.addDisjointCopies(20, newPath(n/20)), 9},
		{"path and a clique", newPath(n).addDisjointCopies(1, newRingLattice(5, 2)), 6},
		{"path and six cliques", newPath(n).addDisjointCopies(6, newRingLattice(5, 2)).
			addDisjointCopies(1, newRingLattice(7, 2)), 14},
		{"strip and a short, wide one", newCartesianProduct(newPath(n/20), newPath(20)).
			addDisjointCopies(1, newCartesianProduct(newPath(50), newPath(22))), 12},
		{"grid and cliques", newCartesianProduct(newPath(side), newPath(side)).
			addDisjointCopies(2, newRingLattice(9, 4)), 7},
	}
}

func (c clusteredCase) checkEigenvalues(t testing.TB, g Graph, expected []float64, threads int) linalg.Eigenpairs {
	pairs, err := linalg.ComputeLeadingEigenpairs(g, c.k, linalg.Options{ComputeVectors: true, Tolerance: 1e-7, ThreadCount: threads})
	if err != nil || !floats.EqualApprox(pairs.Values, expected, 1e-11) || !(pairs.Residual <= 1e-7) {
		t.Fatalf("actual eigenvalues %v with residual %v and error %v; expected %v",
			pairs.Values, pairs.Residual, err, expected)
	}
	return pairs
}

func TestClusteredSpectraMatchTheirClosedForms(t *testing.T) {
	for _, c := range listClusteredCases(110) {
		t.Run(c.name, func(t *testing.T) {
			g, expected := c.buildShuffledGraph(c.k)
			pairs := c.checkEigenvalues(t, g, expected, 1)
			image := make([]float64, g.GetSize())
			for i, value := range expected {
				v := pairs.Vectors.GetRow(i)
				g.MultiplyVector(image, v, 1)
				floats.AddScaled(image, -value, v)
				residual := floats.Norm(image, 2)
				if !(residual <= 1e-7*expected[0]) || math.Abs(floats.Norm(v, 2)-1) > 1e-10 {
					t.Errorf("vector %d has residual %v and norm %v", i, residual, floats.Norm(v, 2))
				}
				for j := range i {
					if innerProduct := floats.Dot(v, pairs.Vectors.GetRow(j)); math.Abs(innerProduct) > 1e-10 {
						t.Errorf("vectors %d and %d have inner product %v", i, j, innerProduct)
					}
				}
			}
			if c.name == "cycle" || c.name == "grid and cliques" {
				kerneltest.RunAtEachLevel(t, func(t *testing.T) {
					serial := c.checkEigenvalues(t, g, expected, 1)
					threaded := c.checkEigenvalues(t, g, expected, 3)
					if !slices.Equal(serial.Vectors.Data, threaded.Vectors.Data) {
						t.Error("the eigenvectors differ between 1 and 3 threads")
					}
				})
			}
		})
	}
}

func BenchmarkClustered(b *testing.B) {
	const side = 500
	for _, c := range listClusteredCases(side) {
		b.Run(fmt.Sprintf("%s/n=%d", c.name, side*side), func(b *testing.B) {
			g, expected := c.buildShuffledGraph(c.k)
			for b.Loop() {
				b.ReportMetric(float64(c.checkEigenvalues(b, g, expected, 1).ProductCount), "products")
			}
		})
	}
}
