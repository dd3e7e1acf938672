package scene

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"
)

// isLongPolyline reports whether path has no curves, and more segments than a panel has columns of pixels.
func isLongPolyline(path vg.Path) bool {
	const maxShortLength = 1200
	isCurved := func(c vg.PathComp) bool { return c.Type == vg.ArcComp || c.Type == vg.CurveComp }
	return len(path) > maxShortLength && !slices.ContainsFunc(path, isCurved)
}

// decimatePolyline reduces each run of a long polyline's points in one column of pixels to its ends and extremes, so that
// the time to rasterise it is bounded by the size of the image.
func decimatePolyline(path vg.Path) vg.Path {
	if !isLongPolyline(path) {
		return path
	}
	const maxRunLength = 4
	computeColumn := func(c vg.PathComp) float64 { return math.Floor(c.Pos.X.Dots(dpi)) }
	compareHeights := func(a, b vg.PathComp) int { return cmp.Compare(a.Pos.Y, b.Pos.Y) }
	var decimated vg.Path
	for start, end := 0, 1; start < len(path); start, end = end, end+1 {
		for end < len(path) && path[start].Type == vg.LineComp && path[end].Type == vg.LineComp && computeColumn(path[end]) == computeColumn(path[start]) {
			end++
		}
		run := path[start:end]
		if len(run) > maxRunLength {
			run = vg.Path{run[0], slices.MinFunc(run, compareHeights), slices.MaxFunc(run, compareHeights), run[len(run)-1]}
		}
		decimated = append(decimated, run...)
	}
	return decimated
}

// splitPolyline divides a long open polyline into pieces that share their end points. The rasteriser's time is superlinear
// in the number of segments that cross one row of pixels.
func splitPolyline(path vg.Path) []vg.Path {
	const pieceLength = 16
	if !isLongPolyline(path) || slices.ContainsFunc(path, func(c vg.PathComp) bool { return c.Type == vg.CloseComp }) {
		return []vg.Path{path}
	}
	var pieces []vg.Path
	for start := 0; start < len(path)-1; start += pieceLength {
		piece := slices.Clone(path[start:min(start+pieceLength+1, len(path))])
		piece[0].Type = vg.MoveComp
		pieces = append(pieces, piece)
	}
	return pieces
}

// splitPolygon divides a long polygon into vertical strips, for the same reason. Their borders are those of pixels, so no
// seam is visible.
func splitPolygon(path vg.Path) []vg.Path {
	const stripWidth = 16 * vg.Inch / dpi
	if !isLongPolyline(path) || slices.ContainsFunc(path[1:], func(c vg.PathComp) bool { return c.Type == vg.MoveComp }) {
		return []vg.Path{path}
	}
	var remainder []vg.Point
	for _, c := range decimatePolyline(path) {
		if c.Type != vg.CloseComp {
			remainder = append(remainder, c.Pos)
		}
	}
	var strips []vg.Path
	for border := stripWidth; len(remainder) > 0; border += stripWidth {
		var strip vg.Path
		for _, vertex := range clipPolygon(remainder, border, 1) {
			strip.Line(vertex)
		}
		if strip != nil {
			strip[0].Type = vg.MoveComp
			strips = append(strips, strip)
		}
		remainder = clipPolygon(remainder, border, -1)
	}
	return strips
}

// clipPolygon returns the part of a polygon with side·(x − border) < 0, by the algorithm of Sutherland and Hodgman.
func clipPolygon(vertices []vg.Point, border, side vg.Length) []vg.Point {
	isInside := func(p vg.Point) bool { return side*(p.X-border) < 0 }
	var clipped []vg.Point
	previous := vertices[len(vertices)-1]
	for _, current := range vertices {
		if isInside(previous) != isInside(current) {
			fraction := (border - previous.X) / (current.X - previous.X)
			clipped = append(clipped, vg.Point{X: border, Y: previous.Y + fraction*(current.Y-previous.Y)})
		}
		if isInside(current) {
			clipped = append(clipped, current)
		}
		previous = current
	}
	return clipped
}
