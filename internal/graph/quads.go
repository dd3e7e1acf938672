package graph

import (
	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// multiplyByQuads sets each row of dst to the product of a matrix and the corresponding row of x, four rows at a time.
// It interleaves the four rows into quads, zero-padded to a multiple of 64 entries.
//
// addProduct is called once for each chunk of at most chunkSize output entries. It must add entries first to
// first+len(sums)−1 of the product to sums, which is zeroed.
func multiplyByQuads(dst, x linalg.Matrix, chunkSize, threads int,
	addProduct func(sums []kernel.Quad, first int, x []kernel.Quad),
) {
	n := x.ColumnCount
	scratch := kernel.AcquireScratch(4 * 64 * CountWords(n))
	defer scratch.ReleaseBuffer()
	quads := kernel.ViewAsQuads(scratch.Floats)
	chunkCount := (n + chunkSize - 1) / chunkSize
	clear(quads[n:])
	for firstRow := 0; firstRow < x.RowCount; firstRow += 4 {
		// If fewer than four rows remain, the unused lanes repeat the last row, in both the input and the output.
		sliceChunk := func(m linalg.Matrix, task int) (rows [4][]float64) {
			for lane := range rows {
				rows[lane] = m.GetRow(min(firstRow+lane, m.RowCount-1))[task*chunkSize : min(n, (task+1)*chunkSize)]
			}
			return rows
		}
		parallel.RunTasks(threads, chunkCount, func(_, task int) {
			interleaveRows(quads[task*chunkSize:], sliceChunk(x, task))
		})
		parallel.RunTasks(threads, chunkCount, func(_, task int) {
			out := sliceChunk(dst, task)
			sums := kernel.AcquireScratch(4 * len(out[0]))
			defer sums.ReleaseBuffer()
			clear(sums.Floats)
			addProduct(kernel.ViewAsQuads(sums.Floats), task*chunkSize, quads)
			deinterleaveRows(out, kernel.ViewAsQuads(sums.Floats))
		})
	}
}

// interleaveRows sets quads[i][lane] to rows[lane][i].
func interleaveRows(quads []kernel.Quad, rows [4][]float64) {
	n := len(rows[0])
	quads = quads[:n]
	r0, r1, r2, r3 := rows[0], rows[1][:n], rows[2][:n], rows[3][:n]
	for i := range quads {
		q := &quads[i]
		q[0], q[1], q[2], q[3] = r0[i], r1[i], r2[i], r3[i]
	}
}

// deinterleaveRows sets rows[lane][i] to quads[i][lane].
func deinterleaveRows(rows [4][]float64, quads []kernel.Quad) {
	n := len(quads)
	r0, r1, r2, r3 := rows[0][:n], rows[1][:n], rows[2][:n], rows[3][:n]
	for i := range quads {
		q := &quads[i]
		r0[i], r1[i], r2[i], r3[i] = q[0], q[1], q[2], q[3]
	}
}
