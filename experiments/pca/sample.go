package pca

import (
	"math"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/variate"
)

// Population is a probability distribution with mean 0 and covariance diag(Eigenvalues). The eigenvalues must be
// positive and in decreasing order.
type Population struct {
	Eigenvalues  []float64
	Distribution Distribution
}

// Sample represents N observations, the rows of an N × p matrix X, by a factor of their covariance:
// XᵀX/N = Factor·Factorᵀ. Factor has p rows. It is Xᵀ/√N, except that a sample from a Gaussian [Population] has
// Bartlett's lower trapezoidal factor, with min(N, p) columns.
type Sample struct {
	N      int
	Factor Matrix

	isBartlett bool
	seed       harness.Seed
	stream     variate.Stream // stored here so that drawing a sample does not allocate
}

// NewSample returns the sample whose observations are the rows of x. It does not modify or retain x.
func NewSample(x Matrix) *Sample {
	sample := new(Sample)
	sample.setObservations(linalg.Matrix(x))
	return sample
}

func (s *Sample) setObservations(x linalg.Matrix) {
	factor := x.CloneTransposed()
	linalg.ScaleVector(1/math.Sqrt(float64(x.RowCount)), factor.Data)
	s.N, s.Factor, s.isBartlett = x.RowCount, Matrix(factor), false
}

// getFactor returns s.Factor as a matrix of package linalg.
func (s *Sample) getFactor() linalg.Matrix {
	return linalg.Matrix(s.Factor)
}

// Draw returns a sample of n observations, which seed determines. For the same seed, populations that differ only in
// their eigenvalues yield the same standardised observations.
func (p Population) Draw(n int, seed harness.Seed) *Sample {
	sample := new(Sample)
	p.drawInto(sample, n, p.computeRowScales(n), seed)
	return sample
}

// countFactorColumns returns the column count of the factor of a sample of size n.
func (p Population) countFactorColumns(n int) int {
	if p.Distribution.fillFactor == nil {
		return min(n, len(p.Eigenvalues))
	}
	return n
}

// computeRowScales returns √(λ_j/n) for each j, the scale of row j of a factor.
func (p Population) computeRowScales(n int) []float64 {
	rowScales := make([]float64, len(p.Eigenvalues))
	for j, lambda := range p.Eigenvalues {
		rowScales[j] = math.Sqrt(lambda / float64(n))
	}
	return rowScales
}

// drawInto draws n observations into sample, with rowScales from computeRowScales. The sample must be the zero value,
// or must have been drawn from the same population with the same n, because the zeros of Bartlett's factor are not
// rewritten.
func (p Population) drawInto(sample *Sample, n int, rowScales []float64, seed harness.Seed) {
	sample.N = n
	sample.isBartlett = p.Distribution.fillFactor == nil
	sample.seed = seed
	factor := ensureShape((*linalg.Matrix)(&sample.Factor), len(rowScales), p.countFactorColumns(n))
	stream := &sample.stream
	stream.SetSeed(seed)
	if !sample.isBartlett {
		p.Distribution.fillFactor(stream, factor, rowScales)
		return
	}
	// Bartlett's decomposition: L·Lᵀ has the Wishart distribution if L is lower trapezoidal, with L_jj² ~ χ²_{n−j+1}
	// and standard normal entries below the diagonal.
	for j, rowScale := range rowScales {
		row := factor.GetRow(j)
		stream.FillNormal(row[:min(j, len(row))], rowScale)
		if j < len(row) {
			row[j] = rowScale * math.Sqrt(stream.DrawChiSquared(n-j))
		}
	}
}

// ComputeCovariance returns the p × p matrix S = XᵀX/N, without centring.
func (s *Sample) ComputeCovariance(threads int) Matrix {
	covariance := linalg.NewMatrix(s.Factor.RowCount, s.Factor.RowCount)
	linalg.Syrk(linalg.NoTranspose, 1, s.getFactor(), 0, covariance, threads)
	return Matrix(covariance)
}

// computeMeanDirection returns the vector u for which Factor·u is the mean of the observations, and
// complementNorm = √(1 − ‖u‖²).
//
// If X = √N·H·Factorᵀ, where H has orthonormal columns, then u = Hᵀ1/√N. For Bartlett's factor, H is uniformly
// distributed and independent of the factor, so u consists of the first entries of a uniformly random unit vector in N
// dimensions.
func (s *Sample) computeMeanDirection() (u []float64, complementNorm float64) {
	u = make([]float64, s.Factor.ColumnCount)
	if !s.isBartlett {
		return fillConstantUnitVector(u), 0
	}
	stream := variate.NewStream(s.seed.Derive("mean"))
	stream.FillNormal(u, 1)
	complementSquaredNorm := stream.DrawChiSquared(s.N - len(u))
	total := linalg.Dot(u, u) + complementSquaredNorm
	linalg.ScaleVector(1/math.Sqrt(total), u)
	return u, math.Sqrt(complementSquaredNorm / total)
}

// fillConstantUnitVector sets every entry of dst to 1/√len(dst), and returns dst.
func fillConstantUnitVector(dst []float64) []float64 {
	for i := range dst {
		dst[i] = 1 / math.Sqrt(float64(len(dst)))
	}
	return dst
}

// computeCentredFactor returns a factor of the centred covariance S − x̄x̄ᵀ = F·(I − uuᵀ)·Fᵀ, where F is s.Factor and u
// is the mean direction. That factor is F·(I − uuᵀ/(1 + √(1 − ‖u‖²))).
func (s *Sample) computeCentredFactor() linalg.Matrix {
	u, complementNorm := s.computeMeanDirection()
	factor := s.getFactor().CloneMatrix()
	applyRankOneUpdate(factor, u, 1/(1+complementNorm))
	return factor
}

// applyRankOneUpdate replaces m by m·(I − weight·uuᵀ).
func applyRankOneUpdate(m linalg.Matrix, u []float64, weight float64) {
	for i := range m.RowCount {
		linalg.Axpy(-weight*linalg.Dot(m.GetRow(i), u), u, m.GetRow(i))
	}
}

// BuildObservations returns the N × p matrix X, with one observation per row. For Bartlett's factor, X is drawn from
// its conditional distribution given the factor and the mean, with the sample's seed. A method that uses X therefore
// receives the same sample as a method that uses the factor.
func (s *Sample) BuildObservations(threads int) Matrix {
	sqrtN := math.Sqrt(float64(s.N))
	if !s.isBartlett {
		x := s.getFactor().CloneTransposed()
		linalg.ScaleVector(sqrtN, x.Data)
		return Matrix(x)
	}
	// The frame has orthonormal rows: the first has all entries equal to 1/√N, and the others are uniformly random.
	// A Householder reflection maps the unit vector w = (u, complementNorm) to the first row.
	w, complementNorm := s.computeMeanDirection()
	if s.N > len(w) {
		w = append(w, complementNorm)
	}
	frame := linalg.NewMatrix(len(w), s.N)
	variate.NewStream(s.seed.Derive("frame")).FillNormal(frame.Data, 1)
	fillConstantUnitVector(frame.GetRow(0))
	linalg.OrthonormaliseRows(frame)
	padded := linalg.NewMatrix(s.Factor.RowCount, len(w))
	padded.SliceBlock(0, 0, s.Factor.RowCount, s.Factor.ColumnCount).CopyFrom(s.getFactor())
	sign := math.Copysign(1, w[0])
	w[0] += sign
	applyRankOneUpdate(padded, w, 1/math.Abs(w[0]))
	x := linalg.NewMatrix(s.N, s.Factor.RowCount)
	linalg.Gemm(linalg.Transpose, linalg.Transpose, -sign*sqrtN, frame, padded, 0, x, threads)
	return Matrix(x)
}
