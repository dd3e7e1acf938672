package linalg

import "github.com/eigenlab/eigenlab/internal/kernel"

// operand is a factor of a product: a matrix or its transpose.
type operand struct {
	matrix Matrix
	mode   TransposeMode
}

// getDimensions returns the dimensions of the operand, after any transposition.
func (o operand) getDimensions() (rowCount, columnCount int) {
	if o.mode == Transpose {
		return o.matrix.ColumnCount, o.matrix.RowCount
	}
	return o.matrix.RowCount, o.matrix.ColumnCount
}

// getStrides returns the distances in o.matrix.Data between consecutive rows and consecutive columns of the operand.
func (o operand) getStrides() (rowStride, columnStride int) {
	if o.mode == Transpose {
		return 1, o.matrix.Stride
	}
	return o.matrix.Stride, 1
}

// sliceBlock returns the rowCount × columnCount block of the operand whose top left entry is (i, j).
func (o operand) sliceBlock(i, j, rowCount, columnCount int) operand {
	if o.mode == Transpose {
		return operand{o.matrix.SliceBlock(j, i, columnCount, rowCount), Transpose}
	}
	return operand{o.matrix.SliceBlock(i, j, rowCount, columnCount), NoTranspose}
}

// panels is the right factor of a product in the layout of the tile kernel, which splits the columns into panels of
// equal width. Entry (k, j) of panel p is data[p*panelStride + k*rowStride + j].
type panels struct {
	data                   []float64
	panelStride, rowStride int
}

// packPanels copies b to dst, one contiguous panel after another, and pads the last panel with zeros.
func packPanels(dst []float64, b operand) panels {
	depth, columnCount := b.getDimensions()
	width := kernel.GetPanelWidth()
	copiedCount := 0
	if b.mode == NoTranspose {
		// The full panels are copied row by row, because b may have to be read from main memory.
		copiedCount = columnCount / width * width
		const lineLength = kernel.PaddingMultiple // the entries in one cache line
		for k := range depth {
			row := b.matrix.GetRow(k)
			for j, dstIndex := 0, k*width; j < copiedCount; j, dstIndex = j+width, dstIndex+depth*width {
				for offset := 0; offset < width; offset += lineLength {
					entries := [lineLength]float64(row[j+offset:])
					*(*[lineLength]float64)(dst[dstIndex+offset:]) = entries
				}
			}
		}
	}
	for j := copiedCount; j < columnCount; j += width {
		panel := NewMatrixView(depth, width, dst[j*depth:])
		if columnCount-j < width {
			clear(panel.Data)
			panel.ColumnCount = columnCount - j
		}
		src := b.sliceBlock(0, j, depth, panel.ColumnCount).matrix
		if b.mode == Transpose {
			panel.TransposeFrom(src)
		} else {
			panel.CopyFrom(src)
		}
	}
	return panels{data: dst, panelStride: depth * width, rowStride: width}
}

// newPanelView returns a view of the columns of b as panels, without copying them.
func newPanelView(b Matrix) panels {
	return panels{data: b.Data, panelStride: kernel.GetPanelWidth(), rowStride: b.Stride}
}

// skipColumns returns b without its first columnCount columns. The count must be a multiple of the panel width.
func (b panels) skipColumns(columnCount int) panels {
	b.data = b.data[columnCount/kernel.GetPanelWidth()*b.panelStride:]
	return b
}

// multiplyTiles sets c to alpha·a·b, or adds alpha·a·b to c if accumulate is true. It computes only the columns of c
// that belong to full panels.
func (b panels) multiplyTiles(alpha float64, a operand, accumulate bool, c Matrix) {
	_, depth := a.getDimensions()
	aRowStride, aColumnStride := a.getStrides()
	panelCount := c.ColumnCount / kernel.GetPanelWidth()
	for i := 0; i < c.RowCount && panelCount > 0; i += kernel.MaxTileRows {
		kernel.MultiplyTiles(min(kernel.MaxTileRows, c.RowCount-i), panelCount, depth, alpha,
			a.matrix.Data[i*aRowStride:], aRowStride, aColumnStride,
			b.data, b.panelStride, b.rowStride, accumulate, c.Data[i*c.Stride:], c.Stride)
	}
}
