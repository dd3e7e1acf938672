package positions

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

const (
	// maxLandmarkCount is the number of nodes in the sample of the Nyström method.
	maxLandmarkCount = 400
	// The kernel of two unit vectors is max(cosine − kernelCosineCutoff, 0)² + minKernelValue. The last term makes every
	// row sum positive.
	kernelCosineCutoff = 0.5
	minKernelValue     = 1e-9
	// kernelTolerance is the eigensolver's tolerance for the kernel matrix.
	kernelTolerance = 1e-3
)

// BuildKernelStarts returns starts for a graph in which the harmonics of degree 1 have the same eigenvalue as harmonics
// of another degree. dimensions must be increasing and not empty. There is one start for each dimension that is less
// than the number of eigenvalues outside the bulk.
//
// Nodes that have similar coordinates in the eigenvectors outside the bulk are close on the sphere, whatever the
// degrees of those harmonics are. For a kernel that is supported on such pairs, the harmonics of degree 1 are the
// leading eigenvectors after the first. They are computed on a sample of the nodes and extended to all nodes by the
// Nyström method.
func (e *Embedding) BuildKernelStarts(dimensions []int) ([]Start, error) {
	indices := e.listIndicesOutsideBulk()
	if len(indices) <= dimensions[0] {
		return nil, nil
	}
	n := e.graph.GetSize()
	features := gatherRows(e.Vectors, indices).CloneTransposed()
	normalizeRows(features)
	landmarks := gatherRows(features, listEvenlySpacedIndices(n, maxLandmarkCount))
	computeKernel := func(rows linalg.Matrix) linalg.Matrix {
		kernel := linalg.NewMatrix(rows.RowCount, landmarks.RowCount)
		linalg.Gemm(linalg.NoTranspose, linalg.Transpose, 1, rows, landmarks, 0, kernel, e.threads)
		for i, cosine := range kernel.Data {
			excess := max(cosine-kernelCosineCutoff, 0)
			kernel.Data[i] = excess*excess + minKernelValue
		}
		return kernel
	}
	landmarkKernel := computeKernel(landmarks)
	scale := make([]float64, landmarks.RowCount)
	for k := range scale {
		scale[k] = 1 / math.Sqrt(floats.Sum(landmarkKernel.GetRow(k)))
	}
	count := min(dimensions[len(dimensions)-1]+1, features.ColumnCount)
	options := linalg.Options{Order: linalg.Largest, ComputeVectors: true, Tolerance: kernelTolerance}
	leading, err := linalg.ComputeLeadingEigenpairs(linalg.NewScaledOperator(linalg.NewDenseOperator(landmarkKernel), scale), count, options)
	if err != nil {
		return nil, err
	}
	vectors := leading.Vectors.SliceRows(1, count)
	for k := range vectors.RowCount {
		floats.Mul(vectors.GetRow(k), scale)
	}
	extended := linalg.NewMatrix(n, vectors.RowCount)
	for from := 0; from < n; from += maxLandmarkCount {
		to := min(from+maxLandmarkCount, n)
		kernel := computeKernel(features.SliceRows(from, to))
		linalg.Gemm(linalg.NoTranspose, linalg.Transpose, 1, kernel, vectors, 0, extended.SliceRows(from, to), e.threads)
	}
	var starts []Start
	for _, d := range dimensions {
		if d <= extended.ColumnCount {
			starts = append(starts, e.newStart(extended.SliceBlock(0, 0, n, d).CloneMatrix()))
		}
	}
	return starts, nil
}

const (
	// From some random points, the power iteration converges to a local maximum at which the points are distorted.
	// Therefore it is run restartCount times, for sampleStepCount steps on sampleNodesPerDimension·d nodes.
	restartCount            = 4
	sampleStepCount         = 40
	sampleNodesPerDimension = 100
	// finalStepCount is the number of steps on all nodes, which continue from the best run on the sample.
	finalStepCount = 12
)

// BuildUnsignedStarts returns starts for an even envelope, which determines each point only up to its sign. dimensions
// must be increasing. There is one start for each dimension in which the number of harmonics of degree 2 is at most
// twice the number of eigenvalues outside the bulk, and at most len(e.Values).
//
// The harmonics of degree 2 are linear in x·xᵀ. A start therefore maximises Σ G_ij ⟨x_i, x_j⟩², where G is the
// projection on the eigenvectors at one end of the spectrum.
func (e *Embedding) BuildUnsignedStarts(dimensions []int) (starts []Start) {
	rng := rand.New(rand.NewPCG(3, 1))
	vectorCount := e.Vectors.RowCount
	for _, d := range dimensions {
		harmonicCount := int(harmonics.ComputeMultiplicity(d, 2))
		if harmonicCount > min(vectorCount, 2*len(e.listIndicesOutsideBulk())) {
			break
		}
		offset := 0
		if -e.Values[vectorCount-harmonicCount] > e.Values[harmonicCount-1] {
			offset = vectorCount - harmonicCount // the negative end of the spectrum has the larger magnitudes
		}
		basis := e.Vectors.SliceRows(offset, offset+harmonicCount)
		sampleNodes := listEvenlySpacedIndices(basis.ColumnCount, sampleNodesPerDimension*d)
		sampleBasis := gatherRows(basis.CloneTransposed(), sampleNodes).CloneTransposed()
		var bestForms linalg.Matrix
		maxObjective := math.Inf(-1)
		for range restartCount {
			samplePoints := sampleUniformPoints(rng, sampleBasis.ColumnCount, d)
			forms, objective := runPowerIteration(sampleBasis, samplePoints, linalg.Matrix{}, sampleStepCount)
			if objective > maxObjective {
				bestForms = forms
				maxObjective = objective
			}
		}
		points := sampleUniformPoints(rng, basis.ColumnCount, d)
		runPowerIteration(basis, points, bestForms, finalStepCount)
		start := e.newStart(points)
		start.Unsigned = true
		starts = append(starts, start)
	}
	return starts
}

// runPowerIteration applies stepCount steps of the power method to each row x_i of points, in place, towards the leading
// eigenvector of Σ_c basis[c][i]·B_c. Row c of forms is the d × d quadratic form B_c = Σ_i basis[c][i]·(x_i x_iᵀ − I/d),
// which is recomputed before each step. If the argument forms is not empty, it is used unchanged for the first half of
// the steps, and is then overwritten. The results are the last forms and the objective Σ_c ‖B_c‖².
func runPowerIteration(basis, points, forms linalg.Matrix, stepCount int) (linalg.Matrix, float64) {
	d := points.ColumnCount
	fixedStepCount := stepCount / 2
	if forms.RowCount == 0 {
		forms = linalg.NewMatrix(basis.RowCount, d*d)
		fixedStepCount = 0
	}
	nodeForms := linalg.NewMatrix(points.RowCount, d*d)
	next := make([]float64, d)
	for step := range stepCount {
		if step >= fixedStepCount {
			for i := range points.RowCount {
				x := points.GetRow(i)
				form := nodeForms.GetRow(i)
				for a := range d {
					for b := range d {
						form[a*d+b] = x[a] * x[b]
					}
					form[a*d+a] -= 1 / float64(d)
				}
			}
			linalg.Gemm(linalg.NoTranspose, linalg.NoTranspose, 1, basis, nodeForms, 0, forms, 1)
		}
		linalg.Gemm(linalg.Transpose, linalg.NoTranspose, 1, basis, forms, 0, nodeForms, 1)
		for i := range points.RowCount {
			x := points.GetRow(i)
			form := nodeForms.GetRow(i)
			shift := linalg.ComputeNorm(form) / 2 // makes the largest eigenvalue also the largest in magnitude
			for a := range next {
				next[a] = model.ComputeInnerProduct(form[a*d:(a+1)*d], x) + shift*x[a]
			}
			copy(x, next)
			normalizeVector(x)
		}
	}
	return forms, linalg.Dot(forms.Data, forms.Data)
}

// listEvenlySpacedIndices returns min(n, maxCount) evenly spaced indices in [0, n).
func listEvenlySpacedIndices(n, maxCount int) []int32 {
	indices := make([]int32, min(n, maxCount))
	for k := range indices {
		indices[k] = int32(k * n / len(indices))
	}
	return indices
}

// sampleUniformPoints returns n independent points that are uniform on the unit sphere of ℝ^d, one in each row.
func sampleUniformPoints(rng *rand.Rand, n, d int) linalg.Matrix {
	points := linalg.NewMatrix(n, d)
	for i := range points.Data {
		points.Data[i] = rng.NormFloat64()
	}
	normalizeRows(points)
	return points
}
