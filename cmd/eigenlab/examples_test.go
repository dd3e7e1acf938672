package main

import (
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// csvRow maps the names of columns to the fields of one row.
type csvRow map[string]string

func (r csvRow) getNumber(column string) float64 {
	x, _ := strconv.ParseFloat(r[column], 64)
	return x
}

func (w workspace) readRows(path string) []csvRow {
	w.Helper()
	file, err := os.Open(filepath.Join(w.directory, path))
	if err != nil {
		w.Fatal(err)
	}
	defer file.Close()
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		w.Fatal(err)
	}
	rows := make([]csvRow, len(records)-1)
	for i := range rows {
		rows[i] = csvRow{}
		for j, name := range records[0] {
			rows[i][name] = records[i+1][j]
		}
	}
	return rows
}

// computeSteinRisk returns p − (p − 2)²·𝔼[1/(p − 2 + 2K)], where K is Poisson with the mean norm²/2.
func computeSteinRisk(row csvRow) (risk float64, isKnown bool) {
	p, poissonMean := row.getNumber("p"), math.Pow(row.getNumber("norm"), 2)/2
	risk = p
	for k, weight := 0.0, math.Exp(-poissonMean); row["method"] == "james_stein" && k < 200; k, weight = k+1, weight*poissonMean/(k+1) {
		risk -= (p - 2) * (p - 2) * weight / (p - 2 + 2*k)
	}
	return risk, row["metric"] == "loss" && row["method"] != "positive_part"
}

// computeCoverage returns the probability of the counts that the test behind an interval does not reject.
func computeCoverage(row csvRow) (coverage float64, isKnown bool) {
	const z, tail = 1.959963984540054, 0.025
	n, p := row.getNumber("n"), row.getNumber("p")
	binomial := distuv.Binomial{N: n, P: p}
	isInWaldInterval := func(x, n float64) bool { return math.Abs(x/n-p) <= z*math.Sqrt(x*(n-x)/(n*n*n)) }
	for x := 0.0; x <= n; x++ {
		if map[string]bool{
			"wald":            isInWaldInterval(x, n),
			"agresti_coull":   isInWaldInterval(x+z*z/2, n+z*z),
			"wilson":          math.Abs(x/n-p) <= z*math.Sqrt(p*(1-p)/n),
			"clopper_pearson": binomial.CDF(x) >= tail && 1-binomial.CDF(x-1) >= tail,
		}[row["method"]] {
			coverage += binomial.Prob(x)
		}
	}
	return coverage, row["metric"] == "coverage"
}

func TestExamplePapersMatchExactValuesOnAnySchedule(t *testing.T) {
	for _, example := range []struct {
		language, config string
		computeExact     func(csvRow) (float64, bool)
		expectedCount    int
	}{
		{"python", "stein/risk.yaml", computeSteinRisk, 24},
		{"r", "binomial/coverage.yaml", computeCoverage, 56},
	} {
		t.Run(example.language, func(t *testing.T) {
			if !hasInterpreter(example.language) {
				sharedtest.ReportMissingDependency(t, example.language)
			}
			w := newWorkspace(t, "")
			w.runToCompletion(w.newCommand("eigenlab", "init", "."))
			arguments := []string{"run", example.config, "--no-figures", "--set", "replicates=2000", "--out"}
			w.runToCompletion(w.newCommand("eigenlab", append(arguments, "one", "--workers", "1")...))
			for _, delay := range []time.Duration{900, 1400} {
				cmd := w.newCommand("eigenlab", append(arguments, "two", "--workers", "2")...)
				if err := cmd.Start(); err != nil {
					t.Fatal(err)
				}
				time.Sleep(delay * time.Millisecond)
				_ = cmd.Process.Kill()
				_ = cmd.Wait()
			}
			w.runToCompletion(w.newCommand("eigenlab", append(arguments, "two", "--workers", "2")...))
			w.assertSameTables("one", "two")
			count := 0
			for _, row := range w.readRows("one/summary.csv") {
				if exact, isKnown := example.computeExact(row); isKnown {
					count++
					if math.Abs(row.getNumber("mean")-exact) > 4.5*row.getNumber("se") {
						t.Errorf("%v: the exact mean is %v", row, exact)
					}
				}
			}
			if count != example.expectedCount {
				t.Errorf("%d rows have an exact value, expected %d", count, example.expectedCount)
			}
		})
	}
}
