package graph

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenlab/eigenlab/internal/kernel/kerneltest"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// generateRandomEdges returns edgeCount uniform random edges, which may include self-loops, duplicates and both
// directions of an edge.
func generateRandomEdges(rng *rand.Rand, n, edgeCount int) []Edge {
	edges := make([]Edge, edgeCount)
	for i := range edges {
		edges[i] = Edge{rng.Int32N(int32(n)), rng.Int32N(int32(n))}
	}
	return edges
}

func buildAdjacencyMatrix(n int, edges []Edge) *mat.SymDense {
	a := mat.NewSymDense(n, nil)
	for _, e := range edges {
		if e[0] != e[1] {
			a.SetSym(int(e[0]), int(e[1]), 1)
		}
	}
	return a
}

// selectSubmatrix returns the matrix with entries a(nodes[i], nodes[j]).
func selectSubmatrix(a *mat.SymDense, nodes []int32) *mat.SymDense {
	b := mat.NewSymDense(len(nodes), nil)
	for i, u := range nodes {
		for j, v := range nodes {
			b.SetSym(i, j, a.At(int(u), int(v)))
		}
	}
	return b
}

// packMatrix returns a as Bits. It sets every bit outside the strict upper triangle, which NewBits must ignore.
func packMatrix(a *mat.SymDense, threads int) *Bits {
	n := a.SymmetricDim()
	return NewBits(n, threads, func(_, first int, rows [][]uint64) {
		for r, row := range rows {
			for j := range 64 * len(row) {
				if i := first + r; j <= i || j >= n || a.At(i, j) == 1 {
					row[j/64] |= 1 << (j % 64)
				}
			}
		}
	})
}

func checkStructure(t *testing.T, g Graph, a *mat.SymDense) {
	t.Helper()
	n := a.SymmetricDim()
	if g.GetSize() != n || float64(2*g.GetEdgeCount()) != mat.Sum(a) {
		t.Fatalf("%d nodes and %d edges, expected %d and %v", g.GetSize(), g.GetEdgeCount(), n, mat.Sum(a)/2)
	}
	filled := linalg.NewMatrixView(n, n, slices.Repeat([]float64{7}, n*n))
	words := slices.Repeat([]uint64{7}, CountWords(n))
	g.(linalg.MatrixFiller).FillMatrix(filled)
	degrees := ListDegrees(g)
	for i := range n {
		expected := []int32{-1}
		expectedWords := make([]uint64, CountWords(n))
		for j := range n {
			if g.HasEdge(i, j) != (a.At(i, j) == 1) || filled.GetEntry(i, j) != a.At(i, j) {
				t.Fatalf("entry (%d, %d): HasEdge is %v and the filled value is %v, expected %v",
					i, j, g.HasEdge(i, j), filled.GetEntry(i, j), a.At(i, j))
			}
			if a.At(i, j) == 1 {
				expected = append(expected, int32(j))
				expectedWords[j/64] |= 1 << (j % 64)
			}
		}
		g.CopyRowBits(words, i)
		if actual := g.AppendNeighbours([]int32{-1}, i); !slices.Equal(actual, expected) {
			t.Fatalf("row %d: actual neighbours %v, expected %v", i, actual, expected)
		}
		if degrees[i] != len(expected)-1 {
			t.Fatalf("row %d: actual degree %d, expected %d", i, degrees[i], len(expected)-1)
		}
		if !slices.Equal(words, expectedWords) {
			t.Fatalf("row %d: actual bits %x, expected %x", i, words, expectedWords)
		}
	}
}

func checkProducts(t *testing.T, g Graph, a *mat.SymDense) {
	t.Helper()
	const rowCount = 6
	n := g.GetSize()
	rng := rand.New(rand.NewPCG(9, 9))
	x := linalg.NewMatrix(rowCount, n)
	for i := range x.Data {
		x.Data[i] = rng.NormFloat64()
	}
	var expected mat.Dense
	expected.Mul(mat.NewDense(rowCount, n, x.Data), a)
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		batched, unbatched := linalg.NewMatrix(rowCount, n), linalg.NewMatrix(rowCount, n)
		linalg.MultiplyRows(g, batched, x, 1)
		for i := range rowCount {
			g.MultiplyVector(unbatched.GetRow(i), x.GetRow(i), 3)
		}
		if !floats.EqualApprox(batched.Data, expected.RawMatrix().Data, 1e-12) {
			t.Error("the product differs from gonum's")
		}
		if !slices.Equal(batched.Data, unbatched.Data) {
			t.Error("the batched product on 1 thread differs from the single-vector products on 3 threads")
		}
	})
}

func TestEveryFormMatchesItsMatrix(t *testing.T) {
	sizes := [][2]int{{1, 1}, {2, 0}, {7, 20}, {63, 40}, {64, 9000}, {65, 900}, {203, 300}, {1101, 200_000}}
	for _, size := range kerneltest.SelectCases(sizes, [2]int{70, 900}) {
		n := size[0]
		rng := rand.New(rand.NewPCG(1, 2))
		edges := generateRandomEdges(rng, n, size[1])
		a := buildAdjacencyMatrix(n, edges)
		half := len(edges) / 2
		checkGraph := func(name string, g Graph, a *mat.SymDense) {
			t.Run(fmt.Sprintf("%s/%d", name, n), func(t *testing.T) {
				checkStructure(t, g, a)
				checkProducts(t, g, a)
			})
		}
		sparse := NewSparse(n, 3, edges[:half], nil, edges[half:])
		bits := packMatrix(a, 3)
		checkGraph("sparse", sparse, a)
		checkGraph("bits", bits, a)
		checkGraph("selected by density", NewFromEdges(n, 2, edges), a)

		var subset, baseNodes []int32
		for _, node := range rng.Perm(n)[:n-n/3] {
			subset = append(subset, int32(node))
			baseNodes = append(baseNodes, rng.Int32N(int32(n/2+1)))
		}
		checkGraph("induced sparse", InduceSubgraph(sparse, subset, 2), selectSubmatrix(a, subset))
		checkGraph("induced bits", InduceSubgraph(bits, subset, 2), selectSubmatrix(a, subset))
		checkGraph("blow-up", NewBlowUp(sparse, baseNodes, 2), selectSubmatrix(a, baseNodes))
	}
}

func TestColumnBlockProductEqualsRowProduct(t *testing.T) {
	const n = 2*columnBlockWidth + 77
	rng := rand.New(rand.NewPCG(5, 6))
	g := NewSparse(n, 1, generateRandomEdges(rng, n, 300_000),
		[]Edge{{columnBlockWidth - 1, columnBlockWidth}, {0, n - 1}})
	x, expected, actual := linalg.NewMatrix(3, n), linalg.NewMatrix(3, n), linalg.NewMatrix(3, n)
	for i := range x.Data {
		x.Data[i] = rng.NormFloat64()
	}
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		g.MultiplyRows(expected, x, 1)
		g.applyByColumnBlocks(actual, x, 3)
		if !slices.Equal(actual.Data, expected.Data) {
			t.Error("the product by column blocks differs from the product by rows")
		}
	})
}

func TestNewFromEdgesSelectsRepresentationByDensity(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	if _, ok := NewFromEdges(1000, 1, generateRandomEdges(rng, 1000, 3000)).(*Sparse); !ok {
		t.Error("a sparse graph is not Sparse")
	}
	if _, ok := NewFromEdges(1000, 1, generateRandomEdges(rng, 1000, 100_000)).(*Bits); !ok {
		t.Error("a dense graph is not Bits")
	}
	if g := NewFromEdges(0, 1); g.GetSize() != 0 || g.GetEdgeCount() != 0 {
		t.Error("the graph with no nodes is not empty")
	}
}

func TestBlowUpHasTheEigenpairsOfItsMatrix(t *testing.T) {
	const userCount, checkInCount = 12, 50
	rng := rand.New(rand.NewPCG(3, 4))
	edges := generateRandomEdges(rng, userCount, 30)
	baseNodes := make([]int32, checkInCount)
	for i := range baseNodes {
		baseNodes[i] = 2 + rng.Int32N(userCount-2)
	}
	g := NewBlowUp(NewFromEdges(userCount, 1, edges), baseNodes, 1)
	a := selectSubmatrix(buildAdjacencyMatrix(userCount, edges), baseNodes)
	var eigen mat.EigenSym
	if !eigen.Factorize(a, false) {
		t.Fatal("gonum's eigendecomposition failed")
	}
	expected := eigen.Values(nil)
	// The larger values of k include the zero eigenvalues that the core operator does not have.
	for k := 1; k <= checkInCount; k++ {
		pairs, err := linalg.ComputeLeadingEigenpairs(g, k, linalg.Options{Order: linalg.Smallest, ComputeVectors: true})
		if err != nil || !floats.EqualApprox(pairs.Values, expected[:k], 1e-12) {
			t.Fatalf("k = %d: actual eigenvalues %v with error %v; expected %v", k, pairs.Values, err, expected[:k])
		}
		for i, value := range pairs.Values {
			v := mat.NewVecDense(checkInCount, pairs.Vectors.GetRow(i))
			var residual mat.VecDense
			residual.MulVec(a, v)
			residual.AddScaledVec(&residual, -value, v)
			if !(residual.Norm(2) < 1e-11 && math.Abs(v.Norm(2)-1) < 1e-12) {
				t.Fatalf("k = %d: vector %d has residual %v and norm %v", k, i, residual.Norm(2), v.Norm(2))
			}
		}
	}
}

// The 12-dimensional hypercube has the eigenvalues 12 − 2j, with multiplicity C(12, j).
func TestRepeatedEigenvaluesOfHypercubeAreFound(t *testing.T) {
	const n = 1 << 12
	var edges []Edge
	for i := range int32(n) {
		for bit := range 12 {
			edges = append(edges, Edge{i, i ^ 1<<bit})
		}
	}
	expected := slices.Concat([]float64{12, -12},
		slices.Repeat([]float64{10}, 12), slices.Repeat([]float64{-10}, 12),
		[]float64{8, 8, 8})
	kerneltest.RunAtEachLevel(t, func(t *testing.T) {
		var results [][]float64
		for _, threads := range []int{1, 3} {
			g := NewFromEdges(n, threads, edges)
			pairs, err := linalg.ComputeLeadingEigenpairs(g, len(expected), linalg.Options{ComputeVectors: true, ThreadCount: threads})
			if err != nil || pairs.ProductCount == 0 || !floats.EqualApprox(pairs.Values, expected, 1e-9) {
				t.Fatalf("actual eigenvalues %v after %d products, with error %v", pairs.Values, pairs.ProductCount, err)
			}
			results = append(results, slices.Concat(pairs.Values, pairs.Vectors.Data))
		}
		if !slices.Equal(results[0], results[1]) {
			t.Error("the eigenpairs differ between 1 and 3 threads")
		}
	})
}
