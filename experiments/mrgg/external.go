package mrgg

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/eigenlab/eigenlab/experiments/mrgg/harmonics"
	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/internal/linalg"
)

const (
	// maxAdjacencyNodes is the maximum node count of a graph that is sent as an adjacency matrix, which then takes
	// 256 MB. A larger graph is sent as an edge list.
	maxAdjacencyNodes = 1 << 14
	// maxListedEdges is the maximum length of that edge list.
	maxListedEdges = 1 << 27
	// maxSeriesLength is the maximum number of coefficients in a response. The metrics do not resolve higher degrees.
	maxSeriesLength = coarseMaxDegree + 1
)

func listRequestKeys() []string { return []string{"n", "d", "sparsity", "adjacency", "edges"} }

// Encode returns the request for an external method: n, d, the sparsity factor, and the graph as "adjacency" or
// "edges". If the graph is too large, it returns the request without the graph, and an error.
func (baseCell) Encode(o *Observation) (harness.Message, error) {
	n := o.GetNodeCount()
	message := harness.Message{
		"n":        harness.Scalar(float64(n)),
		"d":        harness.Scalar(float64(o.Dim)),
		"sparsity": harness.Scalar(o.Sparsity),
	}
	var neighbours []int32
	switch {
	case n <= maxAdjacencyNodes:
		matrix := make([]uint8, n*n)
		for i := range n {
			neighbours = o.Graph.AppendNeighbours(neighbours[:0], i)
			for _, j := range neighbours {
				matrix[i*n+int(j)] = 1
			}
		}
		message["adjacency"] = harness.Array{Shape: []int{n, n}, Bytes: matrix}
	case o.Graph.GetEdgeCount() <= maxListedEdges:
		endpoints := make([]float64, 0, 2*o.Graph.GetEdgeCount())
		for i, j := range model.IterateEdges(o.Graph) {
			endpoints = append(endpoints, float64(i), float64(j))
		}
		message["edges"] = harness.Array{Shape: []int{len(endpoints) / 2, 2}, Data: endpoints, IsInteger: true}
	default:
		return message, fmt.Errorf("edge count %d exceeds the limit of %d for an external method",
			o.Graph.GetEdgeCount(), maxListedEdges)
	}
	return message, nil
}

// responseKeys lists the keys that the response of an external method may contain, for error messages.
const responseKeys = "envelope (with t), coefficients, latitude (with r), jumps, positions, probabilities, links, " +
	"markov_p_value and dimension"

// Decode converts the response of an external method to an estimate. It returns an error if message is empty, has a key
// that is not in responseKeys, or has an array of the wrong shape.
func (baseCell) Decode(o *Observation, message harness.Message) (*Estimate, error) {
	if len(message) == 0 {
		return nil, errors.New("the response is empty; the valid keys are " + responseKeys)
	}
	decoder := responseDecoder{unread: maps.Clone(message)}
	decoder.checkRanges()
	n := o.GetNodeCount()
	e := &Estimate{
		Envelope: decoder.readFunction("envelope", "t"),
		Latitude: decoder.readFunction("latitude", "r"),
		Jumps:    decoder.readVector("jumps", n-1, n-1),
		Links:    decoder.readVector("links", n, n),
	}
	if coefficients := decoder.readVector("coefficients", 1, maxSeriesLength); coefficients != nil {
		if e.Envelope != nil {
			decoder.recordErrorf("the response must contain either envelope or coefficients, not both")
		}
		e.SetSeries(o.Dim, coefficients)
	}
	e.Positions = model.Points(decoder.readMatrix("positions", n, 1, model.MaxDim))
	if e.Positions.RowCount > 0 && e.Jumps == nil {
		e.Jumps = model.ComputeJumps(e.Positions)
	}
	if p := decoder.readMatrix("probabilities", n, n, n); p.RowCount > 0 {
		e.Probabilities = func(dst []float64, i, from int) { copy(dst, p.GetRow(i)[from:]) }
	}
	if p := decoder.readVector("markov_p_value", 1, 1); p != nil {
		e.MarkovPValue = &p[0]
	}
	if d := decoder.readVector("dimension", 1, 1); d != nil {
		e.Dimension = int(math.Round(d[0]))
	}
	if unknown := slices.Sorted(maps.Keys(decoder.unread)); len(unknown) > 0 {
		decoder.recordErrorf("the response has the unknown key %q; the valid keys are %s", unknown[0], responseKeys)
	}
	return e, decoder.err
}

// responseDecoder reads each array of a response at most once, and records the first error.
type responseDecoder struct {
	unread harness.Message
	err    error
}

// recordErrorf sets the decoder's error, unless it is already set.
func (d *responseDecoder) recordErrorf(format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf(format, args...)
	}
}

// checkRanges records an error if a response has a value that its quantity cannot take, by more than single-precision
// rounding. Functions and jumps are not checked, because spectral estimates of them overshoot.
func (d *responseDecoder) checkRanges() {
	const tolerance = 1e-6
	for _, bounded := range []struct {
		key       string
		low, high float64
	}{
		{"markov_p_value", 0, 1}, {"links", 0, 1}, {"probabilities", 0, 1}, {"dimension", 1, math.MaxInt32},
	} {
		values := d.unread[bounded.key].Data
		if i := slices.IndexFunc(values, func(x float64) bool { return x < bounded.low-tolerance || x > bounded.high+tolerance }); i >= 0 {
			d.recordErrorf("%s must be %v, but contains %v", bounded.key, harness.Between(bounded.low, bounded.high), values[i])
		}
	}
}

// takeArray removes the array at key from the unread arrays and returns it. It reports whether the key was present.
func (d *responseDecoder) takeArray(key string) (harness.Array, bool) {
	array, present := d.unread[key]
	delete(d.unread, key)
	return array, present
}

// readVector returns the vector at key, whose length must be from minLength to maxLength. It also accepts a matrix with
// one row or one column. It returns nil if the key is absent or the array is invalid.
func (d *responseDecoder) readVector(key string, minLength, maxLength int) []float64 {
	array, present := d.takeArray(key)
	switch size := len(array.Data); {
	case !present:
	case size > 1 && !slices.Contains(array.Shape, size):
		d.recordErrorf("%s must be a vector, but has shape %v", key, array.Shape)
	case size < minLength || size > maxLength:
		d.recordErrorf("%s has %d values, expected %s", key, size, formatCountRange(minLength, maxLength))
	default:
		return array.Data
	}
	return nil
}

// readMatrix returns the matrix at key, which must have rowCount rows and from minColumnCount to maxColumnCount
// columns. It returns the zero Matrix if the key is absent or the array is invalid.
func (d *responseDecoder) readMatrix(key string, rowCount, minColumnCount, maxColumnCount int) linalg.Matrix {
	array, present := d.takeArray(key)
	if !present {
		return linalg.Matrix{}
	}
	shape := array.Shape
	hasExpectedRows := len(shape) == 2 && shape[0] == rowCount
	if !hasExpectedRows || shape[1] < minColumnCount || shape[1] > maxColumnCount {
		d.recordErrorf("%s has shape %v, expected %d rows, one for each node, and %s columns",
			key, shape, rowCount, formatCountRange(minColumnCount, maxColumnCount))
		return linalg.Matrix{}
	}
	return linalg.NewMatrixView(rowCount, shape[1], array.Data)
}

// formatCountRange formats the range from minCount to maxCount, where math.MaxInt means that there is no maximum.
func formatCountRange(minCount, maxCount int) string {
	switch maxCount {
	case minCount:
		return fmt.Sprint(minCount)
	case math.MaxInt:
		return fmt.Sprintf("at least %d", minCount)
	default:
		return fmt.Sprintf("%d to %d", minCount, maxCount)
	}
}

// readFunction returns the linear interpolant of the values at key, or nil if they are absent or invalid. Their
// abscissae are the vector at abscissaKey or, if that is absent, a uniform grid from −1 to 1.
func (d *responseDecoder) readFunction(key, abscissaKey string) func(float64) float64 {
	values := d.readVector(key, 2, math.MaxInt)
	if values == nil {
		return nil
	}
	points := d.readVector(abscissaKey, len(values), len(values))
	if points == nil {
		points = harmonics.NewUniformGrid(len(values))
	}
	if !slices.IsSorted(points) {
		d.recordErrorf("%s must be in increasing order", abscissaKey)
	}
	return harmonics.NewLinearInterpolant(points, values)
}
