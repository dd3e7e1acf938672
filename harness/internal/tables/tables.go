// Package tables writes the CSV files that are derived from a sweep's replicates.
package tables

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/csvfile"
	"github.com/eigenlab/eigenlab/internal/outdir"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// These files are derived from the replicates. Those in the timing directory are not reproducible.
const (
	SummaryFile    = "summary.csv"
	ReplicatesFile = "replicates.csv"
	StatisticsFile = "statistics.csv"
	CurvesFile     = "curves.csv"
	FailuresFile   = "failures.csv"
	SoftwareFile   = "software.csv"
	TimingsFile    = "timing/timings.csv"
	WarningsFile   = "timing/warnings.csv"
)

// Table is a CSV file: a header, then for each group some rows that begin with its keys and method, and end
// with its cell's identifier.
type Table struct {
	File    string
	columns []string
	// countParts returns the number of parts of a group's rows that can be formatted concurrently; nil means one.
	countParts func(g *summary.Group) int
	appendRows func(dst, prefix []byte, g *summary.Group, part int) []byte
	results    *summary.Results
}

// ListTables returns the reproducible tables that apply to r.
func ListTables(r *summary.Results) []Table {
	var numbers, curves []string
	for _, metric := range r.Plan.Metrics {
		if metric.Curve {
			curves = append(curves, metric.Name)
		} else {
			numbers = append(numbers, metric.Name)
		}
	}
	tables := []Table{buildSummaryTable(r, numbers), buildReplicatesTable(r, numbers)}
	if r.Plan.Statistics != nil {
		tables = append(tables, buildStatisticsTable(r, numbers))
	}
	if curves != nil {
		tables = append(tables, buildCurvesTable(r, curves))
	}
	if slices.ContainsFunc(r.Groups, func(g *summary.Group) bool { return g.Failures != nil }) {
		tables = append(tables, buildFailuresTable(r))
	}
	return tables
}

// WriteTables writes the tables, the timings, the warnings and the versions of the scripts' software.
func WriteTables(r *summary.Results, update *outdir.Update, threads int) error {
	tables := append(ListTables(r), buildTimingsTable(r))
	if slices.ContainsFunc(r.Groups, func(g *summary.Group) bool { return g.Warnings != nil }) {
		tables = append(tables, buildWarningsTable(r))
	}
	for _, table := range tables {
		if err := update.WriteStream(table.File, func(w io.Writer) error { return table.WriteCSV(w, threads) }); err != nil {
			return err
		}
	}
	if r.Software == nil {
		return nil
	}
	return update.WriteStream(SoftwareFile, func(w io.Writer) error {
		text := csvfile.AppendRecord(nil, "name", "version")
		for _, s := range r.Software {
			text = csvfile.AppendRecord(text, s.Name, s.Version)
		}
		_, err := w.Write(text)
		return err
	})
}

// endRow appends the last column, the identifier of the group's cell.
func endRow(dst []byte, g *summary.Group) []byte {
	return append(append(append(dst, ','), g.CellID...), '\n')
}

func buildSummaryTable(r *summary.Results, metrics []string) Table {
	return Table{results: r, File: SummaryFile, columns: []string{"metric", "mean", "sd", "se", "replicates", "failed", "not_applicable"},
		appendRows: func(dst, prefix []byte, g *summary.Group, _ int) []byte {
			for _, metric := range metrics {
				// A metric that does not apply to the method has no row.
				if stat := g.ComputeStat(metric); stat.N > 0 || len(g.Failures) > 0 && len(g.Failures) == len(g.Replicates) {
					dst = csvfile.AppendFields(append(dst, prefix...), metric)
					dst = csvfile.AppendNumbers(dst, stat.Mean, stat.SD, stat.SE)
					dst = fmt.Appendf(dst, ",%d,%d,%d", stat.N, len(g.Failures), len(g.Replicates)-len(g.Failures)-stat.N)
					dst = endRow(dst, g)
				}
			}
			return dst
		}}
}

func buildStatisticsTable(r *summary.Results, metrics []string) Table {
	return Table{results: r, File: StatisticsFile, columns: []string{"metric", "statistic", "value", "se"},
		appendRows: func(dst, prefix []byte, g *summary.Group, _ int) []byte {
			for _, metric := range metrics {
				for _, name := range r.Plan.Statistics {
					statistic, _ := summary.ParseStatistic(r.Plan, name) // the config has been validated
					if stat := statistic.ComputeForGroup(r, g, metric); stat.N > 0 {
						dst = csvfile.AppendFields(append(dst, prefix...), metric, name)
						dst = endRow(csvfile.AppendNumbers(dst, stat.Mean, stat.SE), g)
					}
				}
			}
			return dst
		}}
}

const rowsPerPart = 4096

func buildReplicatesTable(r *summary.Results, metrics []string) Table {
	return Table{results: r, File: ReplicatesFile, columns: append([]string{"replicate", "failed"}, metrics...),
		countParts: func(g *summary.Group) int { return (len(g.Replicates) + rowsPerPart - 1) / rowsPerPart },
		appendRows: func(dst, prefix []byte, g *summary.Group, part int) []byte {
			columns := make([][]float64, len(metrics))
			for m, metric := range metrics {
				columns[m] = g.Values[metric]
			}
			for i := part * rowsPerPart; i < min((part+1)*rowsPerPart, len(g.Replicates)); i++ {
				dst = append(strconv.AppendInt(append(dst, prefix...), int64(g.Replicates[i]), 10), ",0"...)
				if g.Failures != nil && g.FindFailure(g.Replicates[i]) != nil {
					dst[len(dst)-1] = '1'
				}
				for _, column := range columns {
					dst = csvfile.AppendNumbers(dst, column[i])
				}
				dst = endRow(dst, g)
			}
			return dst
		}}
}

func buildCurvesTable(r *summary.Results, metrics []string) Table {
	return Table{results: r, File: CurvesFile, columns: []string{"metric", "x", "mean", "sd", "se", "replicates"},
		appendRows: func(dst, prefix []byte, g *summary.Group, _ int) []byte {
			for _, metric := range metrics {
				for _, point := range g.ComputeMeanCurve(metric) {
					dst = csvfile.AppendFields(append(dst, prefix...), metric)
					dst = endRow(csvfile.AppendNumbers(dst, point.X, point.Y.Mean, point.Y.SD, point.Y.SE, float64(point.Y.N)), g)
				}
			}
			return dst
		}}
}

func buildFailuresTable(r *summary.Results) Table {
	return Table{results: r, File: FailuresFile, columns: []string{"replicate", "message", "replay"},
		appendRows: func(dst, prefix []byte, g *summary.Group, _ int) []byte {
			for _, failure := range g.Failures {
				replay := g.FormatReplayCommand(".", failure.Replicate)
				dst = csvfile.AppendRecord(append(dst, prefix...), strconv.Itoa(failure.Replicate), failure.Message, replay, g.CellID)
			}
			return dst
		}}
}

func buildWarningsTable(r *summary.Results) Table {
	return Table{results: r, File: WarningsFile, columns: []string{"replicate", "message"},
		appendRows: func(dst, prefix []byte, g *summary.Group, _ int) []byte {
			for _, warning := range g.Warnings {
				dst = csvfile.AppendRecord(append(dst, prefix...), strconv.Itoa(warning.Replicate), warning.Message, g.CellID)
			}
			return dst
		}}
}

func buildTimingsTable(r *summary.Results) Table {
	return Table{results: r, File: TimingsFile, columns: []string{"replicates", "mean_seconds", "se_seconds", "total_seconds"},
		appendRows: func(dst, prefix []byte, g *summary.Group, _ int) []byte {
			stat := summary.ComputeStat(g.Seconds)
			dst = strconv.AppendInt(append(dst, prefix...), int64(stat.N), 10)
			return endRow(csvfile.AppendNumbers(dst, stat.Mean, stat.SE, stat.Mean*float64(stat.N)), g)
		}}
}

// WriteCSV writes the table, formatting it on several threads and buffering only a small part in memory.
func (t Table) WriteCSV(w io.Writer, threads int) error {
	header := slices.Concat(t.results.Plan.ListKeyColumns(t.columns), []string{"method"}, t.columns, []string{summary.CellColumn})
	if _, err := w.Write(csvfile.AppendRecord(nil, header...)); err != nil {
		return err
	}
	type piece struct {
		group *summary.Group
		part  int
	}
	var pieces []piece
	for _, g := range t.results.Groups {
		parts := 1
		if t.countParts != nil {
			parts = t.countParts(g)
		}
		for part := range parts {
			pieces = append(pieces, piece{g, part})
		}
	}
	// Small parts are combined, so that a sweep with many cells needs few write calls.
	const maxWriteCount, buffersPerThread = 1024, 4
	perBuffer := 1 + len(pieces)/maxWriteCount
	buffers := make([][]byte, buffersPerThread*max(threads, 1))
	for round := range slices.Chunk(slices.Collect(slices.Chunk(pieces, perBuffer)), len(buffers)) {
		parallel.RunTasks(threads, len(round), func(_, i int) {
			buffers[i] = buffers[i][:0]
			for _, p := range round[i] {
				buffers[i] = t.appendRows(buffers[i], t.formatRowPrefix(p.group), p.group, p.part)
			}
		})
		for _, buffer := range buffers[:len(round)] {
			if _, err := w.Write(buffer); err != nil {
				return err
			}
		}
	}
	return nil
}

// formatRowPrefix returns the first fields of a group's rows, with the comma that follows them.
func (t Table) formatRowPrefix(g *summary.Group) []byte {
	fields := t.results.Plan.FormatKeyFields(g.Cell)
	return append(csvfile.AppendFields(nil, append(fields, g.Method.Name)...), ',')
}
