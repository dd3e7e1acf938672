package linalg

import (
	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// chaseBulges sets t to a tridiagonal form of the band matrix that [reduceToBand] stored in a and outerDiagonal, by
// the method of Bischof, Lang and Sun. The argument dropThreshold is passed to [computeReflector].
//
// Sweep s eliminates column s, and chases the first column of the resulting bulge to the end of the matrix. Its
// reflectors act on consecutive groups of bandSize indices, starting at s+1. Their vectors are stored at those columns
// of row s of a, whose stride must exceed its column count by at least bandSize.
func chaseBulges(t tridiagonal, outerDiagonal []float64, a Matrix, dropThreshold float64) {
	// Entry (i, j) is b[i*stride+j], for −2·bandSize < j − i < bandSize. Zero rows at the end pad the last blocks.
	const stride = 3 * bandSize
	n := len(t.diagonal)
	scratch := kernel.AcquireScratch((n + 2*bandSize) * (stride + 1))
	defer scratch.ReleaseBuffer()
	b := scratch.Floats
	clear(b)
	for i := range n {
		for j := max(0, i-bandSize+1); j <= i; j++ {
			entry := a.GetEntry(i, j)
			b[i*stride+j], b[j*stride+i] = entry, entry
		}
		if i >= bandSize {
			b[i*stride+i-bandSize] = outerDiagonal[i]
		}
	}
	for s := range n {
		t.diagonal[s] = b[s*stride+s]
		for column, p := s, s+1; p < n; column, p = p, p+bandSize {
			v := (*[bandSize]float64)(a.Data[s*a.Stride+p:])
			bulge := b[p*stride+column:][:bandSize*stride]
			for i := range v {
				v[i] = bulge[i*stride]
			}
			beta := computeReflector(v[:], 0, dropThreshold)
			if column == s {
				t.offDiagonal[p] = beta
			} else {
				kernel.ReflectColumns(bulge, stride, v[:])
				// In the next sweep, row p belongs to the preceding diagonal block, which needs both triangles.
				upperColumn := b[column*stride+p:][:bandSize*stride]
				for i := 1; i < bandSize; i++ {
					upperColumn[i*stride] = bulge[i]
					bulge[i*stride] = 0
				}
				bulge[0] = beta
			}
			kernel.ReflectColumns(b[p*stride+p:], stride, v[:])
			kernel.ReflectRows(b[p*stride+p:], stride, 2*bandSize, v)
		}
	}
}

// applyBulgeReflectors back-transforms the rows of z from eigenvectors of the tridiagonal matrix into eigenvectors of
// the band matrix. The matrix reflectors contains the Householder vectors that [chaseBulges] stored.
func applyBulgeReflectors(z, reflectors Matrix, threadCount int) {
	n := z.ColumnCount
	parallel.RunTasks(threadCount, divideRoundingUp(z.RowCount, bandSize), func(_, task int) {
		vectors := z.SliceRows(task*bandSize, min(z.RowCount, (task+1)*bandSize))
		scratch := kernel.AcquireScratch((n + bandSize) * bandSize)
		defer scratch.ReleaseBuffer()
		clear(scratch.Floats)
		columns := NewMatrixView(n, bandSize, scratch.Floats).SliceBlock(0, 0, n, vectors.RowCount)
		columns.TransposeFrom(vectors)
		// The sweeps are undone in reverse order. Reflector r of a sweep overlaps only reflectors 0 to r of later sweeps.
		// So the first reflectors of all sweeps can be applied in one call, then all second reflectors, and so on.
		// Within a call, each reflector starts one row above the previous one.
		for p := 1; p < n; p += bandSize {
			kernel.ApplyReflectorsBackward(scratch.Floats[p*bandSize:], reflectors.Data[p:], reflectors.Stride+1, n-p)
		}
		vectors.TransposeFrom(columns)
	})
}
