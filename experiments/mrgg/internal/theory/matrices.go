package theory

import (
	"math"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

// buildKernelMatrix returns T_n = (p(⟨X_i, X_j⟩)/n) of equation (1), including its diagonal.
func (s *sample) buildKernelMatrix() linalg.Matrix {
	t := linalg.NewMatrix(s.N, s.N)
	for i := range s.N {
		for j := range i + 1 {
			entry := s.Envelope.At(model.ComputeCosine(s.Points, i, j)) / float64(s.N)
			t.SetEntry(i, j, entry)
			t.SetEntry(j, i, entry)
		}
	}
	return t
}

// computeMatrixDelta2 returns δ₂ between the true spectrum λ(T_W) and the spectrum of the symmetric matrix.
func (s *sample) computeMatrixDelta2(matrix linalg.Matrix) (float64, error) {
	var eigen linalg.Eigen
	if err := eigen.FactoriseMatrix(matrix, s.env.Threads); err != nil {
		return 0, err
	}
	return s.getTarget().ComputeDelta2(harmonics.NewSpectrum(eigen.Values)), nil
}

// computeNoiseNorm returns the operator norm of T_n − A/(nζ).
func computeNoiseNorm(s *sample) (float64, error) {
	difference := s.buildKernelMatrix()
	g := s.getOrSampleObservation().Graph
	for i, j := range model.IterateEdges(g) {
		entry := difference.GetEntry(i, j) - 1/(float64(s.N)*s.Sparsity)
		difference.SetEntry(i, j, entry)
		difference.SetEntry(j, i, entry)
	}
	var eigen linalg.Eigen
	if err := eigen.FactoriseMatrix(difference, s.env.Threads); err != nil {
		return 0, err
	}
	return max(eigen.Values[0], -eigen.Values[s.N-1]), nil
}

// decomposeHarmonicGram returns the eigendecomposition of XᵀX = I + E_{R,n}, in the notation of Appendix H.1. X is the
// n × R̃ matrix of the spherical harmonics at the points, divided by √n.
func (s *sample) decomposeHarmonicGram() (*linalg.Eigen, error) {
	b, err := s.getBasis()
	if err != nil {
		return nil, err
	}
	gram := linalg.NewMatrix(len(b.degrees), len(b.degrees))
	eigen := new(linalg.Eigen)
	linalg.Syrk(linalg.NoTranspose, 1/float64(s.N), b.evaluateHarmonics(s.Points), 0, gram, 1)
	return eigen, eigen.FactoriseMatrix(gram, 1)
}

// computePolynomialDelta2 returns δ₂ between the true spectrum and the spectrum of T_{R,n} = X K Xᵀ, where K is the
// diagonal matrix of the coefficients. For any B with BᵀB = XᵀX, the R̃ × R̃ matrix B K Bᵀ has the same nonzero
// eigenvalues, so no n × n matrix is built.
func computePolynomialDelta2(s *sample) (float64, error) {
	eigen, err := s.decomposeHarmonicGram()
	if err != nil {
		return 0, err
	}
	size := len(eigen.Values)
	root, err := eigen.ComputeVectors(0, size, 1)
	if err != nil {
		return 0, err
	}
	b, _ := s.getBasis() // decomposeHarmonicGram has checked the cached error
	scaled, product := linalg.NewMatrix(size, size), linalg.NewMatrix(size, size)
	for k, value := range eigen.Values {
		for m, l := range b.degrees {
			root.GetRow(k)[m] *= math.Sqrt(max(value, 0))
			scaled.SetEntry(k, m, root.GetEntry(k, m)*s.getTarget().Coefficients[l])
		}
	}
	linalg.Gemm(linalg.NoTranspose, linalg.Transpose, 1, scaled, root, 0, product, 1)
	return s.computeMatrixDelta2(product)
}

// computeDiagonalSquares returns Σ_i W_R(X_i, X_i)²/n², the left side of Lemma 10.
func computeDiagonalSquares(s *sample) (float64, error) {
	b, err := s.getBasis()
	if err != nil {
		return 0, err
	}
	values := b.evaluateHarmonics(s.Points)
	diagonal := make([]float64, s.N)
	for k, l := range b.degrees {
		for i, y := range values.GetRow(k) {
			diagonal[i] += s.getTarget().Coefficients[l] * y * y
		}
	}
	return linalg.Dot(diagonal, diagonal) / float64(s.N) / float64(s.N), nil
}
