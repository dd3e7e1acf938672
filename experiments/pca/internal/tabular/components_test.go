package tabular_test

import (
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/eigenlab/eigenlab/experiments/pca/internal/tabular"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
	"github.com/eigenlab/eigenlab/internal/tablefile"
	"github.com/eigenlab/eigenlab/internal/variate"
)

// generateCorrelatedTable returns an n × p table in which column j is correlated with column j − 1, and is multiplied
// by scale(j).
func generateCorrelatedTable(n, p int, scale func(j int) float64) tabular.Matrix {
	x := linalg.NewMatrix(n, p)
	variate.NewStream(harness.NewSeed("table")).FillNormal(x.Data, 1)
	for i := range n {
		row := x.GetRow(i)
		previous := 0.0
		for j := range row {
			previous = previous/2 + row[j]
			row[j] = scale(j) * (previous + 100)
		}
	}
	return x
}

func getUnitScale(int) float64 { return 1 }

func mustComputeComponents(t *testing.T, x tabular.Matrix, options tabular.Options) *tabular.Components {
	t.Helper()
	c, err := tabular.ComputeComponents(x.CloneMatrix(), options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestRealTablesHaveTheirKnownEigenvalues(t *testing.T) {
	var referenceFile struct {
		Files map[string]struct {
			Columns  string    `json:"columns_used"`
			Top      []float64 `json:"top5_eigenvalues"`
			Constant int       `json:"constant_columns"`
		}
	}
	sharedtest.ReadJSON(t, "data/facts.json", &referenceFile)
	checkedCount := 0
	for name, expected := range referenceFile.Files {
		if expected.Columns == "" {
			continue
		}
		table, err := tablefile.ReadTable(sharedtest.FindFile(t, "data/"+name), tablefile.Options{Columns: expected.Columns})
		if err != nil {
			t.Fatal(err)
		}
		c := mustComputeComponents(t, linalg.NewMatrixView(table.RowCount, table.ColumnCount, table.Data), tabular.Options{})
		for j, value := range expected.Top {
			if math.Abs(c.Eigenvalues[j]/value-1) > 1e-9 {
				t.Errorf("%s: eigenvalue %d is %.12g, expected %.12g", name, j+1, c.Eigenvalues[j], value)
			}
		}
		checkedCount++
		if len(c.ConstantColumns) != expected.Constant || c.Directions.RowCount != table.ColumnCount-expected.Constant {
			t.Errorf("%s: rank %d, constant columns %v", name, c.Directions.RowCount, c.ConstantColumns)
		}
	}
	if checkedCount < 4 {
		t.Errorf("%d tables were checked, expected at least 4", checkedCount)
	}
}

func TestComponentsAgreeWithGonum(t *testing.T) {
	for _, shape := range [][2]int{{2, 1}, {2, 5}, {50, 7}, {9, 9}, {13, 41}} {
		n := shape[0]
		p := shape[1]
		x := generateCorrelatedTable(n, p, func(j int) float64 { return float64(1 + j%3) })
		var pc stat.PC
		var vectors mat.Dense
		pc.PrincipalComponents(mat.NewDense(n, p, x.Data), nil)
		pc.VectorsTo(&vectors)
		c := mustComputeComponents(t, x, tabular.Options{})
		if c.Directions.RowCount != min(n-1, p) {
			t.Fatalf("%v: rank %d", shape, c.Directions.RowCount)
		}
		for j, variance := range pc.VarsTo(nil)[:c.Directions.RowCount] {
			expected := variance * float64(n-1) / float64(n)
			cosine := linalg.Dot(c.Directions.GetRow(j), mat.Col(nil, j, &vectors))
			if !(math.Abs(c.Eigenvalues[j]/expected-1) < 1e-10 && math.Abs(math.Abs(cosine)-1) < 1e-10) {
				t.Errorf("%v: component %d has the eigenvalue %g, expected %g, and the cosine %g, expected ±1", shape,
					j+1, c.Eigenvalues[j], expected, cosine)
			}
		}
	}
}

// The product of the eigenvalues is the determinant. Scaling the columns multiplies it by the squared product of the
// scales, which is 1 here.
func TestGradedColumnScalesPreserveEigenvalueAccuracy(t *testing.T) {
	exponents := []float64{-9, 0, 7, -3, 12, -7}
	logDeterminant := func(c *tabular.Components) (sum float64) {
		for _, value := range c.Eigenvalues {
			sum += math.Log(value)
		}
		return sum
	}
	unscaled := mustComputeComponents(t, generateCorrelatedTable(60, 6, getUnitScale), tabular.Options{})
	scaled := mustComputeComponents(t, generateCorrelatedTable(60, 6, func(j int) float64 {
		return math.Pow(10, exponents[j])
	}), tabular.Options{})
	if actual, expected := logDeterminant(scaled), logDeterminant(unscaled); !(math.Abs(actual-expected) < 1e-9) {
		t.Errorf("log determinant %g, expected %g", actual, expected)
	}
}

func TestConstantAndRepeatedColumnsAddNoComponent(t *testing.T) {
	x := generateCorrelatedTable(70, 5, func(j int) float64 { return math.Pow(100, float64(j)) })
	for i := range x.RowCount {
		x.GetRow(i)[1] = 0.1
		x.GetRow(i)[3] = 3 * x.GetEntry(i, 2)
	}
	for _, standardise := range []bool{false, true} {
		c := mustComputeComponents(t, x, tabular.Options{Standardise: standardise})
		if c.Directions.RowCount != 3 || !slices.Equal(c.ConstantColumns, []int{1}) || len(c.EstimateRisks(100, 0)) != 2 {
			t.Errorf("standardised: %v; eigenvalues %v, constant columns %v", standardise, c.Eigenvalues,
				c.ConstantColumns)
		}
	}
}

func TestADirectionOfOneOutlyingRowGetsNoInterval(t *testing.T) {
	x := generateCorrelatedTable(500, 3, func(j int) float64 { return float64(min(j, 1)) })
	x.SetEntry(7, 0, 1000)
	if risk := mustComputeComponents(t, x, tabular.Options{}).EstimateRisks(1, 0)[0]; risk.Resolved {
		t.Errorf("actual risk %+v, expected Resolved = false", risk)
	}
}

func TestResultsDoNotDependOnThreads(t *testing.T) {
	for _, x := range []tabular.Matrix{generateCorrelatedTable(9000, 12, getUnitScale),
		generateCorrelatedTable(150, 400, getUnitScale)} {
		serial := mustComputeComponents(t, x, tabular.Options{Standardise: true, Threads: 1})
		concurrent := mustComputeComponents(t, x, tabular.Options{Standardise: true, Threads: 3})
		if !slices.Equal(serial.Eigenvalues, concurrent.Eigenvalues) ||
			!reflect.DeepEqual(serial.EstimateRisks(5, 0), concurrent.EstimateRisks(5, 0)) {
			t.Errorf("the results for a %d × %d table differ between 1 and 3 threads", x.RowCount, x.ColumnCount)
		}
	}
}

func TestExtremeScalesAreRejected(t *testing.T) {
	for _, scale := range []float64{1e-200, 1e-70, 1e70, 1e306} {
		_, err := tabular.ComputeComponents(generateCorrelatedTable(9, 2, func(j int) float64 {
			return math.Pow(scale, float64(j))
		}), tabular.Options{})
		if columnErr, ok := errors.AsType[*tabular.ColumnError](err); !ok || columnErr.Column != 1 {
			t.Errorf("scale %g: actual error %v, expected a ColumnError for column 1", scale, err)
		}
	}
}

func BenchmarkTable(b *testing.B) {
	for _, c := range []struct {
		name  string
		n, p  int
		scale func(j int) float64
	}{
		{"tall", 1_000_000, 12, getUnitScale},
		{"broad", 200_000, 100, getUnitScale},
		{"wide", 200, 20_000, getUnitScale},
		{"square", 3000, 1200, getUnitScale},
		{"units", 3000, 1200, func(j int) float64 { return math.Pow(10, float64(j%4)) }},
	} {
		b.Run(c.name, func(b *testing.B) {
			x := generateCorrelatedTable(c.n, c.p, c.scale)
			for b.Loop() {
				components, err := tabular.ComputeComponents(x, tabular.Options{Threads: runtime.GOMAXPROCS(0)})
				if err != nil {
					b.Fatal(err)
				}
				components.EstimateRisks(100, 0)
			}
		})
	}
}
