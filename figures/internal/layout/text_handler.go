package layout

import (
	"strings"

	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"

	"github.com/eigenlab/eigenlab/figures/internal/scene"
	"github.com/eigenlab/eigenlab/figures/internal/typeset"
)

// textHandler implements [text.Handler], so that gonum/plot measures and draws labels in the markup of package chart.
type textHandler struct {
	scene *scene.Scene
	shift vg.Point // added to the position of all text
}

func newTextStyle(s *scene.Scene, size vg.Length) text.Style {
	return text.Style{Color: foregroundColor, Font: font.Font{Size: size}, Handler: textHandler{scene: s}}
}

// axisLabelHandler reports no width. gonum/plot places an axis label's box at the arithmetic middle of the axis, which on a logarithmic one is near
// its end, and would shrink the axis to make room for it.
type axisLabelHandler struct{ textHandler }

func (axisLabelHandler) Box(_ string, f font.Font) (width, height, depth vg.Length) {
	return 0, typeset.Leading * f.Size, 0
}

func (textHandler) Cache() *font.Cache { return font.DefaultCache }

// Extents reports a descent of zero, because the axes would add the descent to every position. The height that Box
// returns includes it.
func (textHandler) Extents(f font.Font) font.Extents {
	return font.Extents{Ascent: typeset.Leading * f.Size, Height: typeset.Leading * f.Size}
}

func (textHandler) Lines(label string) []string { return strings.Split(label, "\n") }

func (textHandler) Box(line string, f font.Font) (width, height, depth vg.Length) {
	return typeset.LayOutLine(line, f.Size).Width, typeset.Leading * f.Size, 0
}

func (h textHandler) Draw(_ vg.Canvas, label string, style text.Style, anchor vg.Point) {
	size := style.Font.Size
	rotated := style.Rotation != 0
	rise := (1+vg.Length(style.YAlign))*style.Height(label) - typeset.Ascent*size
	for _, line := range h.Lines(label) {
		offset := vg.Point{Y: rise}
		if rotated {
			offset = vg.Point{X: -rise}
		}
		h.scene.AddText(line, size, style.Color, anchor.Add(offset).Add(h.shift), -float64(style.XAlign), rotated)
		rise -= typeset.Leading * size
	}
}
