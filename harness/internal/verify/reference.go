package verify

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/tables"
	"github.com/eigenlab/eigenlab/internal/csvfile"
)

// CompareWithReference compares the summary and curve tables of index with those in reference, which the same plan
// produced on platform.
func CompareWithReference(reference fs.FS, platform string, index *resume.ReplicateIndex) ([]string, error) {
	var findings []string
	for _, table := range tables.ListTables(index.BuildResults()) {
		if table.File != tables.SummaryFile && table.File != tables.CurvesFile {
			continue
		}
		stored, err := fs.ReadFile(reference, table.File)
		var recomputed bytes.Buffer
		if err := errors.Join(err, table.WriteCSV(&recomputed, 1)); err != nil {
			return nil, err
		}
		expected, expectedErr := csv.NewReader(bytes.NewReader(stored)).ReadAll()
		actual, actualErr := csv.NewReader(&recomputed).ReadAll()
		if err := errors.Join(expectedErr, actualErr); err != nil {
			return nil, err
		}
		if difference := describeFirstDifference(actual, expected, platform, index); difference != "" {
			findings = append(findings, table.File+difference)
		}
	}
	return findings, nil
}

func describeFirstDifference(actual, expected [][]string, platform string, index *resume.ReplicateIndex) string {
	header := actual[0]
	p := index.Plan
	if len(actual) != len(expected) || !slices.Equal(header, expected[0]) {
		return " has other rows or columns than the reference"
	}
	tolerances := map[string]resume.Tolerance{}
	for m, method := range p.Methods {
		for cell := range p.Cells {
			if tolerance := index.ChooseTolerance(cell, m, platform); tolerance.Relative > 0 {
				tolerances[csvfile.EscapeFormula(method.Name)] = tolerance
			}
		}
	}
	parseField := func(row []string, name string) float64 {
		x, _ := harness.Value(row[slices.Index(header, name)]).ParseFloat() // 0 for the empty SD and SE of a single replicate
		return x
	}
	for i := 1; i < len(actual); i++ {
		tolerance := tolerances[actual[i][len(p.Keys)]]
		metric := p.Metrics[slices.Index(p.ListMetricNames(), actual[i][len(p.Keys)+1])]
		// The rounding error of an SD or SE is relative to the mean, and that of a curve's point to a scale of 1.
		metric.Noise += tolerance.Relative * math.Abs(parseField(expected[i], "mean"))
		if metric.Curve {
			metric.Noise += tolerance.Relative
		}
		if tolerance.Sensitive {
			metric.Noise += 2 * max(parseField(actual[i], "se"), parseField(expected[i], "se"))
		}
		for column, name := range header {
			isComputed := column > len(p.Keys) && slices.Contains([]string{"x", "mean", "sd", "se"}, name)
			if actual[i][column] == expected[i][column] || name == "sd" && tolerance.Sensitive ||
				isComputed && tolerance.AllowsDifference(metric, parseField(actual[i], name), parseField(expected[i], name)) {
				continue
			}
			return fmt.Sprintf(":%d: the %s of %s is %s, and %s in the reference", i+1, name, metric.Name, actual[i][column], expected[i][column])
		}
	}
	return ""
}
