package pca_test

import (
	"slices"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/pca"
)

func TestMatrixViewsShareData(t *testing.T) {
	data := []float64{1, 2, 3, 4, 5, 6}
	pca.NewMatrix(2, 3, data).GetDenseView().Set(1, 0, -4)
	strided := pca.Matrix{RowCount: 2, ColumnCount: 2, Stride: 3, Data: data}
	strided.GetDenseView().Set(1, 1, -5)
	if actual, expected := strided.GetRow(1), []float64{-4, -5}; !slices.Equal(actual, expected) {
		t.Errorf("actual row %v, expected %v", actual, expected)
	}
}

func TestNewMatrixAllocatesZerosForNilData(t *testing.T) {
	if actual := pca.NewMatrix(2, 3, nil).GetRow(1); !slices.Equal(actual, make([]float64, 3)) {
		t.Errorf("actual row %v, expected 3 zeros", actual)
	}
}

func TestNewMatrixPanicsOnWrongDataLength(t *testing.T) {
	defer func() {
		if recover() == nil {
			t.Error("NewMatrix accepted 7 entries for a 2 × 3 matrix")
		}
	}()
	pca.NewMatrix(2, 3, make([]float64, 7))
}
