package figures

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"pgregory.net/rapid"

	"github.com/eigenlab/eigenlab/figures/internal/layout"
	"github.com/eigenlab/eigenlab/figures/internal/scene"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
)

// injectionText has characters with a special meaning in CSV, the shell, HTML, LaTeX or Markdown.
const injectionText = `=1+1 "q" 'r' $(touch x) <script>alert(1)</script> & \input{x} | 100%`

// newSeries returns a series with the values y at x = 1, 2, …, and error intervals of ±10%.
func newSeries(label string, y ...float64) chart.Series {
	s := chart.Series{Label: label, Y: y}
	for i := range y {
		s.X = append(s.X, float64(i+1))
		s.Low = append(s.Low, 0.9*y[i])
		s.High = append(s.High, 1.1*y[i])
	}
	return s
}

func newSinglePanelChart(name string, y chart.Axis, series ...chart.Series) chart.Chart {
	return chart.Chart{Name: name, Panels: []chart.Panel{{X: chart.Axis{Label: "x"}, Y: y, Series: series}}}
}

// newSymbolChart returns a chart whose labels have Greek letters, accents, subscripts and superscripts.
func newSymbolChart() chart.Chart {
	c := newSinglePanelChart("symbols", chart.Axis{Label: "𝔼 δ_{2}^{2}(λ̂, λ) and ‖Σ̂ − Σ‖", Log: true},
		newSeries("R̃(κ), R̂ and p̂_{ℓ}", 1e-7, 1e-5, 1e-3), newSeries("∝ n^{−1/2}", 1e-6, 2e-6, 3e-6))
	c.Title = "λ at 10⁻³, with κ₀ = 10^{−3.5}"
	c.Notes = []string{"Reiß and Wahl; ⟨X_{i}, X_{j}⟩ ∈ [−1, 1]."}
	return c
}

// listEdgeCaseCharts returns charts with long labels, many series, or degenerate or extreme ranges, and a diagram.
func listEdgeCaseCharts() []chart.Chart {
	logarithmic := chart.Axis{Label: "y", Log: true}
	manySeries := newSinglePanelChart("many-series", chart.Axis{Label: strings.Repeat("a long label ", 9)})
	categorical := newSinglePanelChart("names", chart.Axis{Label: "error"})
	for i := range 8 {
		manySeries.Panels[0].Series = append(manySeries.Panels[0].Series,
			newSeries(fmt.Sprint("a method with a very long name, in its variant number ", i), 1, float64(i), 3))
		categorical.Panels[0].X.Categories = append(categorical.Panels[0].X.Categories,
			fmt.Sprint("threshold envelope, τ = 0.", i, strings.Repeat(" and more", i)))
	}
	categorical.Panels[0].Series = []chart.Series{
		{Label: "a", X: []float64{0, 3, 7}, Y: []float64{1, 2, 3}, Style: chart.Bars},
		newSeries("b", 1, 2, 3, 4),
	}
	categorical.Panels[0].Series[1].Style = chart.Points
	grid := chart.Chart{Name: "grid", Title: injectionText}
	for i := range 5 {
		grid.Panels = append(grid.Panels,
			newSinglePanelChart("", logarithmic, newSeries("a", 1, math.Pow(10, float64(3*i)))).Panels[0])
		grid.Panels[i].Title = strings.Repeat("panel title ", i+1)
	}
	return []chart.Chart{
		newDiagramChart(), newSymbolChart(), manySeries, categorical, grid,
		newSinglePanelChart("zero", logarithmic, newSeries("risk", 0, 1, -1, 10)),
		newSinglePanelChart("constant", logarithmic, newSeries("", 2, 2)),
		newSinglePanelChart("flat", chart.Axis{}, newSeries("", 0, 0)),
		newSinglePanelChart("empty", logarithmic), {Name: "bare"},
		newSinglePanelChart("short", logarithmic, newSeries("", 0.02, 0.08)),
		newSinglePanelChart("shorter", logarithmic, newSeries("", 0.031, 0.032)),
		newSinglePanelChart("graded", logarithmic, newSeries("", 1e-300, 1e300)),
		newSinglePanelChart("tiny", chart.Axis{}, newSeries("", 1e-13, 3e-13)),
		newSinglePanelChart("gaps", chart.Axis{Min: 0, Max: 2}, newSeries("中文", 1, math.NaN(), math.Inf(1), 5, 1)),
	}
}

// newDiagramChart returns a diagram with every node shape, multi-line labels, and one-way and two-way arrows.
func newDiagramChart() chart.Chart {
	return chart.Chart{Name: "diagram", Title: "A diagram", Notes: []string{"X_{k} is latent"}, Diagram: &chart.Diagram{
		Width: 300, Height: 100,
		Nodes: []chart.Node{
			{ID: "circle", Label: "X_{1}", X: 30, Y: 40, Width: 30, Height: 30, Shape: chart.Circle, Shaded: true},
			{ID: "box", Label: "the spectrum\nof T̂_{n}", X: 150, Y: 40, Width: 100, Height: 40, Shape: chart.Box},
			{ID: "text", Label: "…", X: 270, Y: 70, Width: 20, Height: 20},
			{Label: "no outline", X: 150, Y: 85},
		},
		Arrows: []chart.Arrow{{From: "circle", To: "box", Bidirectional: true}, {From: "box", To: "text"}},
	}}
}

func isOverlapping(a, b vg.Rectangle) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}

// checkTextBounds reports an error if a line of text extends outside s or overlaps another line.
func checkTextBounds(t interface{ Errorf(string, ...any) }, s *scene.Scene) {
	texts := s.ListTextBoxes()
	for i, a := range texts {
		if a.Bounds.Min.X < 0 || a.Bounds.Min.Y < 0 || a.Bounds.Max.X > s.Width || a.Bounds.Max.Y > s.Height {
			t.Errorf("%s: %q extends outside the figure", s.Name, a.Label)
		}
		for _, b := range texts[:i] {
			if isOverlapping(a.Bounds, b.Bounds) {
				t.Errorf("%s: %q overlaps %q", s.Name, a.Label, b.Label)
			}
		}
	}
}

func listLabels(c chart.Chart) []string {
	var labels []string
	for _, text := range layout.ArrangeChart(c, layout.ChooseColumnCount(c)).ListTextBoxes() {
		labels = append(labels, text.Label)
	}
	return labels
}

func TestTextDoesNotOverlap(t *testing.T) {
	for _, c := range listEdgeCaseCharts() {
		checkTextBounds(t, layout.ArrangeChart(c, layout.ChooseColumnCount(c)))
		checkTextBounds(t, layout.ArrangeChart(c, 1))
	}
}

func TestAnyAxisHasTwoLabelledTicks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Float64Range(-10, 10).Draw(t, "mantissa") * math.Pow10(rapid.IntRange(-200, 200).Draw(t, "power"))
		if math.Abs(low) < 1e-280 { // the step between ticks would be subnormal
			low = 0
		}
		high := low + math.Abs(low)*math.Pow(10, rapid.Float64Range(-18, 30).Draw(t, "span"))
		log := rapid.Bool().Draw(t, "log")
		for _, horizontal := range []bool{false, true} {
			panel := chart.Panel{
				X: chart.Axis{Categories: []string{""}}, Y: chart.Axis{Log: log},
				Series: []chart.Series{{X: []float64{0, 0}, Y: []float64{low, high}}},
			}
			if s := &panel.Series[0]; horizontal {
				panel.X, panel.Y, s.X, s.Y = panel.Y, panel.X, s.Y, s.X
			}
			c := chart.Chart{Name: "axis", Panels: []chart.Panel{panel}}
			ticks := slices.DeleteFunc(listLabels(c), func(label string) bool { return strings.HasPrefix(label, "Left out") })
			if len(ticks) < 2 || len(slices.Compact(slices.Clone(ticks))) < len(ticks) {
				t.Errorf("from %g to %g, the ticks are %q", low, high, ticks)
			}
			checkTextBounds(t, layout.ArrangeChart(c, 1))
		}
	})
}

func TestOmittedPointsAreReported(t *testing.T) {
	c := newSinglePanelChart("zero", chart.Axis{Log: true}, newSeries("risk", 0, 1, -1), newSeries("bound", 1, 2, 3))
	text := strings.Join(listLabels(c), " ")
	if !strings.Contains(text, "2 points at or below zero (risk)") {
		t.Errorf("the note on omitted points is missing from %q", text)
	}
}

func readFile(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func mustWriteCharts(t testing.TB, directory string, options Options, charts ...chart.Chart) {
	t.Helper()
	if err := WriteCharts(Directory(directory), charts, options); err != nil {
		t.Fatal(err)
	}
}

func TestFilesAreSmallValidAndDeterministic(t *testing.T) {
	huge := chart.Series{Style: chart.Line}
	for i := range 50000 {
		huge.X, huge.Y = append(huge.X, float64(i)), append(huge.Y, math.Sin(float64(i)/999))
	}
	charts := append(listEdgeCaseCharts(), newSinglePanelChart("huge", chart.Axis{}, huge))
	serialDirectory, parallelDirectory := t.TempDir(), t.TempDir()
	mustWriteCharts(t, serialDirectory, Options{ThreadCount: 1}, charts...)
	mustWriteCharts(t, parallelDirectory, Options{ThreadCount: 4}, charts...)
	for _, c := range charts {
		for _, extension := range []string{".svg", ".pdf", ".png"} {
			file := readFile(t, serialDirectory, FigureDirectory, c.Name+extension)
			if !bytes.Equal(file, readFile(t, parallelDirectory, FigureDirectory, c.Name+extension)) {
				t.Errorf("%s%s depends on the thread count", c.Name, extension)
			}
			if len(file) > 150_000 {
				t.Errorf("%s%s has %d bytes", c.Name, extension, len(file))
			}
		}
		decoder := xml.NewDecoder(bytes.NewReader(readFile(t, serialDirectory, FigureDirectory, c.Name+".svg")))
		for token, err := decoder.Token(); !errors.Is(err, io.EOF); token, err = decoder.Token() {
			if element, ok := token.(xml.StartElement); err != nil || ok && element.Name.Local == "script" {
				t.Fatalf("%s.svg: %v, %v", c.Name, token, err)
			}
		}
	}
}

func decodePNG(t *testing.T, file []byte) image.Image {
	t.Helper()
	decoded, err := png.Decode(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	return decoded
}

func runProgram(t *testing.T, program string, args ...string) []byte {
	t.Helper()
	out, err := exec.Command(sharedtest.FindProgram(t, program), args...).Output()
	if err != nil {
		t.Fatalf("%s: %v", program, err)
	}
	return out
}

// countUnmatchedPixels returns the number of dark pixels of a that have no dark pixel of b within 2 pixels on each
// axis.
func countUnmatchedPixels(a, b image.Image) (count int) {
	isDarker := func(source image.Image, x, y int, threshold uint8) bool {
		return image.Pt(x, y).In(source.Bounds()) && color.GrayModel.Convert(source.At(x, y)).(color.Gray).Y < threshold
	}
	for y := range a.Bounds().Dy() {
		for x := range a.Bounds().Dx() {
			found := !isDarker(a, x, y, 100)
			for k := 0; k < 25 && !found; k++ {
				found = isDarker(b, x+k%5-2, y+k/5-2, 200)
			}
			if !found {
				count++
			}
		}
	}
	return count
}

// Poppler and librsvg share no code with the PNG encoder, so agreement between the three images shows that every format
// has every glyph at the correct position.
func TestFormatsRenderIdentically(t *testing.T) {
	directory := t.TempDir()
	mustWriteCharts(t, directory, Options{}, newSymbolChart())
	base := filepath.Join(directory, FigureDirectory, "symbols")
	reference := decodePNG(t, readFile(t, base+".png"))
	for name, file := range map[string][]byte{
		"PDF": runProgram(t, "pdftoppm", "-r", "300", "-png", base+".pdf"),
		"SVG": runProgram(t, "rsvg-convert", "-d", "300", "-p", "300", base+".svg"),
	} {
		if other := decodePNG(t, file); countUnmatchedPixels(reference, other)+countUnmatchedPixels(other, reference) > 5 {
			t.Errorf("the %s has %d missing and %d extra pixels relative to the PNG",
				name, countUnmatchedPixels(reference, other), countUnmatchedPixels(other, reference))
		}
	}
	unsigned := newSymbolChart()
	unsigned.Title = strings.Replace(unsigned.Title, "⁻", " ", 1)
	mustWriteCharts(t, directory, Options{}, unsigned)
	if countUnmatchedPixels(reference, decodePNG(t, readFile(t, base+".png"))) <= 5 {
		t.Error("the comparison does not detect a missing minus sign")
	}
	text := string(runProgram(t, "pdftotext", base+".pdf", "-"))
	if !strings.Contains(text, "λ at 10") || !strings.Contains(text, "Reiß") {
		t.Errorf("the PDF's text is %q", text)
	}
}

func BenchmarkFigure(b *testing.B) {
	c := newSymbolChart()
	s := layout.ArrangeChart(c, 1)
	for name, step := range map[string]func(){
		"layout": func() { layout.ArrangeChart(c, 1) }, "svg": func() { s.EncodeSVG() },
		"pdf": func() { _, _ = s.EncodePDF() }, "png": func() { _, _ = s.EncodePNG() },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				step()
			}
		})
	}
}
