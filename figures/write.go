// Package figures renders charts as SVG, PDF and PNG, tables as CSV, Markdown and LaTeX, and pages as HTML. It only
// formats its arguments: it runs no simulation and evaluates no claim.
package figures

import (
	"cmp"

	"github.com/eigenlab/eigenlab/figures/internal/layout"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// FigureDirectory is the subdirectory of an output directory in which [WriteCharts] writes figures.
const FigureDirectory = "figures"

// Options controls how files are written. No option affects the content of a file.
type Options struct {
	// ThreadCount is the maximum number of files that are rendered concurrently.
	ThreadCount int
	// Redraw rewrites every figure, even if its files exist and its drawing is unchanged.
	Redraw bool
}

// WriteCharts renders each chart as figures/NAME.{svg,pdf,png}, and writes its points to NAME.csv unless it is a diagram.
// It runs tasks on the same threads.
func WriteCharts(output Output, charts []chart.Chart, options Options, tasks ...func() error) error {
	drawings := make([]Drawing, len(charts))
	for i, c := range charts {
		drawings[i] = Drawing{FigureDirectory, c}
	}
	return WriteDrawings(output, drawings, options, tasks...)
}

// Drawing is a chart and the subdirectory of the output in which its files are written.
type Drawing struct {
	Directory string
	Chart     chart.Chart
}

// WriteDrawings writes the files of each drawing, as [WriteCharts] does, and runs tasks on the same threads. It returns
// the first error in the order of tasks and then drawings.
func WriteDrawings(output Output, drawings []Drawing, options Options, tasks ...func() error) error {
	for _, d := range drawings {
		if err := chart.ValidateName("name", d.Chart.Name); err != nil {
			return err
		}
		tasks = append(tasks, func() error {
			return writeChart(output, d.Directory+"/"+d.Chart.Name, d.Chart, options.Redraw)
		})
	}
	errs := make([]error, len(tasks))
	parallel.RunTasks(options.ThreadCount, len(tasks), func(_, i int) { errs[i] = tasks[i]() })
	return cmp.Or(errs...)
}

// writeChart writes the files of c, whose names are stem and an extension. The PDF and PNG files take far longer to encode
// than the SVG file, so they are retained if the SVG file is unchanged and redraw is false.
func writeChart(output Output, stem string, c chart.Chart, redraw bool) error {
	if c.Diagram == nil {
		if err := WriteFile(output, stem+".csv", encodePoints(c)); err != nil {
			return err
		}
	}
	if c.NotesInCaption { // NewFigure has appended them
		if err := WriteFile(output, stem+".tex", []byte(formatLaTeXLabel(c.Caption)+"%\n")); err != nil {
			return err
		}
	}
	drawing := layout.ArrangeChart(c, layout.ChooseColumnCount(c))
	svg := drawing.EncodeSVG()
	if !redraw && output.RetainFiles(svg, stem+".svg", stem+".pdf", stem+".png") {
		return nil
	}
	for _, format := range []struct {
		extension string
		encode    func() ([]byte, error)
	}{{".pdf", drawing.EncodePDF}, {".png", drawing.EncodePNG}} {
		data, err := format.encode()
		if err != nil {
			return err
		}
		if err := WriteFile(output, stem+format.extension, data); err != nil {
			return err
		}
	}
	return WriteFile(output, stem+".svg", svg)
}
