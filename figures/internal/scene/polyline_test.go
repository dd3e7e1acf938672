package scene

import (
	"testing"

	"gonum.org/v1/plot/vg"
)

func TestDecimationIsBoundedByTheWidthAndRetainsExtremes(t *testing.T) {
	const pointCount, width, peak = 100_000, 72, 50
	var path vg.Path
	path.Move(vg.Point{})
	for i := range pointCount {
		path.Line(vg.Point{X: width * vg.Length(i) / pointCount, Y: vg.Length(i % 7)})
	}
	path[pointCount/3].Pos.Y = peak
	decimated := decimatePolyline(path)
	var highest vg.Length
	for _, c := range decimated {
		highest = max(highest, c.Pos.Y)
	}
	if len(decimated) > 4*dpi+1 || highest != peak {
		t.Errorf("%d points with the maximum %v, expected at most %d and %v", len(decimated), highest, 4*dpi+1, peak)
	}
}
