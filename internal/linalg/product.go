package linalg

import (
	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// product holds the arguments of the matrix product c = alpha·a·b. Its depth is the column count of a.
type product struct {
	alpha     float64
	a, b      operand
	c         Matrix
	lowerOnly bool // the entries of c above the diagonal may be skipped
}

const (
	// A packed block of b takes 256 KiB, and stays in the L2 cache while it is multiplied by all rows of a.
	blockDepth       = 256
	blockColumnCount = 128
	// A product with at most maxThinDimension rows or columns is thin: packing b costs more time than it saves.
	maxThinDimension = 16
	// A thin product reads b in place, in blocks with so few rows that the CPU can prefetch each of them.
	thinBlockDepth       = 12
	thinBlockColumnCount = 2048
	// maxInPlaceStride is the largest stride of b at which any product reads b in place.
	maxInPlaceStride = 64
	// minDotProductDepth is the smallest depth at which a thin product a·bᵀ is computed as dot products of rows.
	minDotProductDepth = 64
	// multiplicationsPerNanosecond is the estimated throughput of one thread.
	multiplicationsPerNanosecond = 20
)

// computeResult sets p.c to alpha·a·b + beta·c. It panics if the dimensions are incompatible.
func (p product) computeResult(beta float64, threadCount int) {
	rowCount, depth := p.a.getDimensions()
	bRowCount, columnCount := p.b.getDimensions()
	if depth != bRowCount || rowCount != p.c.RowCount || columnCount != p.c.ColumnCount {
		panic("linalg: the dimensions of a, b and c are incompatible in c = op(a)·op(b)")
	}
	if rowCount == 0 || columnCount == 0 {
		return
	}
	multipliesRows := p.a.mode == NoTranspose && p.b.mode == Transpose
	isThin := min(rowCount, columnCount) <= maxThinDimension
	useDotProducts := multipliesRows && isThin && depth >= minDotProductDepth
	accumulate := beta != 0 || depth == 0 || useDotProducts
	if accumulate {
		p.c.scaleEntries(beta)
	}
	entryCount := float64(max(rowCount, maxThinDimension)) * float64(max(columnCount, maxThinDimension))
	threadCount = chooseThreadCount(threadCount, entryCount*float64(depth)/multiplicationsPerNanosecond)
	if useDotProducts {
		p.multiplyByDotProducts(threadCount)
	} else {
		p.multiplyByBlocks(accumulate, threadCount)
	}
}

// multiplyByBlocks sets p.c to alpha·a·b, or adds that product to it if accumulate is true. Each task computes one
// block of c. The rounding of an entry depends only on the partition of the depth, which threadCount does not affect.
func (p product) multiplyByBlocks(accumulate bool, threadCount int) {
	const tasksPerThread, rowStepMultiple = 2, 8 * kernel.MaxTileRows
	rowCount, depth := p.a.getDimensions()
	depthStep, columnStep := min(depth, blockDepth), blockColumnCount
	readInPlace := p.b.mode == NoTranspose && (rowCount <= maxThinDimension || p.b.matrix.Stride <= maxInPlaceStride)
	if readInPlace && p.c.ColumnCount > blockColumnCount {
		depthStep, columnStep = thinBlockDepth, thinBlockColumnCount
	}
	blocksPerRow := divideRoundingUp(p.c.ColumnCount, columnStep)
	rowStep := rowCount
	if threadCount > 1 {
		blocksPerColumn := divideRoundingUp(tasksPerThread*threadCount, blocksPerRow)
		rowStep = roundUp(divideRoundingUp(rowCount, blocksPerColumn), rowStepMultiple)
	}
	parallel.RunTasks(threadCount, blocksPerRow*divideRoundingUp(rowCount, rowStep), func(_, task int) {
		top, left := task/blocksPerRow*rowStep, task%blocksPerRow*columnStep
		bottom := min(rowCount, top+rowStep)
		width := min(columnStep, p.c.ColumnCount-left)
		if p.lowerOnly {
			top = max(top, left)
		}
		for k := 0; k < depth && top < bottom; k += depthStep {
			partialDepth := min(depthStep, depth-k)
			block := product{
				alpha: p.alpha,
				a:     p.a.sliceBlock(top, k, bottom-top, partialDepth),
				b:     p.b.sliceBlock(k, left, partialDepth, width),
				c:     p.c.SliceBlock(top, left, bottom-top, width),
			}
			block.multiplyBlock(accumulate || k > 0, readInPlace)
		}
	})
}

// multiplyBlock computes a product that consists of one block. It packs p.b first, unless readInPlace is true.
func (p product) multiplyBlock(accumulate, readInPlace bool) {
	rowCount, depth := p.a.getDimensions()
	width := kernel.GetPanelWidth()
	alignedCount, remainderCount := p.c.ColumnCount/width*width, p.c.ColumnCount%width
	if readInPlace {
		newPanelView(p.b.matrix).multiplyTiles(p.alpha, p.a, accumulate, p.c)
	} else if alignedCount > 0 {
		scratch := kernel.AcquireScratch(depth * alignedCount)
		packed := packPanels(scratch.Floats, p.b.sliceBlock(0, 0, depth, alignedCount))
		packed.multiplyTiles(p.alpha, p.a, accumulate, p.c)
		scratch.ReleaseBuffer()
	}
	if remainderCount == 0 {
		return
	}
	// The remaining columns are computed in a temporary panel of full width.
	scratch := kernel.AcquireScratch((depth + rowCount) * width)
	defer scratch.ReleaseBuffer()
	remainder := p.c.SliceBlock(0, alignedCount, rowCount, remainderCount)
	padded := NewMatrixView(rowCount, width, scratch.Floats[depth*width:])
	if accumulate {
		clear(padded.Data)
		padded.SliceBlock(0, 0, rowCount, remainderCount).CopyFrom(remainder)
	}
	packed := packPanels(scratch.Floats, p.b.sliceBlock(0, alignedCount, depth, remainderCount))
	packed.multiplyTiles(p.alpha, p.a, accumulate, padded)
	remainder.CopyFrom(padded.SliceBlock(0, 0, rowCount, remainderCount))
}

// multiplyByDotProducts adds alpha·a·b to p.c, where b is transposed and a is not, so that each entry is the dot
// product of two stored rows. The depth is split into segments. Each segment has separate partial sums, which are added
// in a fixed order.
func (p product) multiplyByDotProducts(threadCount int) {
	const segmentLength, groupRowCount = 4096, 96 // the columns and the rows of the taller matrix in one task
	tall, short := p.a.matrix, p.b.matrix
	isSwapped := short.RowCount > tall.RowCount
	if isSwapped {
		tall, short = short, tall
	}
	segmentCount := divideRoundingUp(tall.ColumnCount, segmentLength)
	groupCount := divideRoundingUp(tall.RowCount, groupRowCount)
	entryCount := tall.RowCount * short.RowCount
	scratch := kernel.AcquireScratch(segmentCount * entryCount)
	defer scratch.ReleaseBuffer()
	partialSums := scratch.Floats
	parallel.RunTasks(threadCount, segmentCount*groupCount, func(_, task int) {
		left, top := task/groupCount*segmentLength, task%groupCount*groupRowCount
		var tile [kernel.MaxLeftDotRows * kernel.MaxRightDotRows]float64
		for i := top; i < min(top+groupRowCount, tall.RowCount); i += kernel.MaxLeftDotRows {
			for j := 0; j < short.RowCount; j += kernel.MaxRightDotRows {
				height, width := min(kernel.MaxLeftDotRows, tall.RowCount-i), min(kernel.MaxRightDotRows, short.RowCount-j)
				kernel.ComputeDotBlock(&tile, min(segmentLength, tall.ColumnCount-left),
					tall.Data[i*tall.Stride+left:], height, tall.Stride,
					short.Data[j*short.Stride+left:], width, short.Stride)
				for r := range height {
					offset := task/groupCount*entryCount + (i+r)*short.RowCount + j
					copy(partialSums[offset:][:width], tile[r*kernel.MaxRightDotRows:])
				}
			}
		}
	})
	total := NewMatrixView(tall.RowCount, short.RowCount, partialSums)
	for segment := 1; segment < segmentCount; segment++ {
		kernel.Axpy(1, partialSums[segment*entryCount:][:entryCount], total.Data)
	}
	rowStride, columnStride := operand{p.c, TransposeMode(isSwapped)}.getStrides()
	for i := range total.RowCount {
		for j, sum := range total.GetRow(i) {
			p.c.Data[i*rowStride+j*columnStride] += p.alpha * sum
		}
	}
}
