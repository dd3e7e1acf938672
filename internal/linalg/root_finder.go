package linalg

import (
	"math"

	"github.com/eigenlab/eigenlab/internal/kernel"
	"github.com/eigenlab/eigenlab/internal/parallel"
)

// bracket is an interval [lower, upper] that contains the eigenvalues whose indices, in ascending order of value, are
// in [start, end).
type bracket struct {
	lower, upper float64
	start, end   int
}

// rootSearch is the state of the iteration for an eigenvalue that a bracket isolates.
type rootSearch struct {
	initial                  bracket // contains no other eigenvalue
	lower, upper             float64 // the current subinterval of initial that contains the eigenvalue
	x                        float64 // the next evaluation point
	previousX, previousSlope float64
}

// rootFinder computes the eigenvalues of a tridiagonal matrix simultaneously, so that the Sturm kernel uses every SIMD
// lane. It bisects until each eigenvalue is isolated. It then runs a safeguarded iteration on the slope Σ 1/(x − λᵢ),
// which is the derivative of the logarithm of the characteristic polynomial.
type rootFinder struct {
	t                                    tridiagonal
	squaredOffDiagonal                   []float64
	absoluteTolerance, relativeTolerance float64
	skippedCount                         int // the number of smallest eigenvalues that are not computed
	threadCount                          int
	points, slopes                       []float64 // the evaluation points, and the slope at each
	sturmCounts                          []int64   // the number of eigenvalues below each point
	splitBrackets, pendingBrackets       []bracket // with several eigenvalues, for this round and for the next
	searches                             []rootSearch
}

// splitOffset shifts the split points away from the round numbers at which structured matrices have zero pivots.
const splitOffset = 0.0137035999

// computeAllEigenvalues sets values to the eigenvalues of t, in ascending order, with an absolute tolerance of ε‖T‖.
// The off-diagonal entries of t must be nonzero.
func (f *rootFinder) computeAllEigenvalues(values []float64, t tridiagonal, threadCount int) {
	if len(values) == 1 {
		values[0] = t.diagonal[0]
		return
	}
	const margin = 4 // widens the Gershgorin interval at each end, in units of the tolerance
	lower, upper, norm := t.computeGershgorinBounds()
	f.absoluteTolerance = epsilon * norm
	f.relativeTolerance = 0
	f.skippedCount = 0
	f.loadMatrix(t, threadCount)
	lower -= margin * f.absoluteTolerance
	upper += margin * f.absoluteTolerance
	f.refineBrackets(values, bracket{lower, upper, 0, len(values)})
}

// computeLargestEigenvalues sets the last k elements of values to the k largest eigenvalues of the positive
// semidefinite matrix t, in ascending order. Each has a relative error of a small multiple of ε. The argument
// minEstimate is an estimate of the smallest of these k eigenvalues.
func (f *rootFinder) computeLargestEigenvalues(
	values []float64, t tridiagonal, k int, minEstimate float64, threadCount int,
) {
	const (
		upperMargin              = 1 + 8*epsilon // covers the rounding of the Gershgorin bound
		absoluteToleranceDivisor = 64            // makes the relative tolerance dominate near minEstimate
	)
	n := len(values)
	_, upper, _ := t.computeGershgorinBounds()
	upper *= upperMargin
	lower := min(minEstimate, upper) / 2
	f.absoluteTolerance = epsilon * lower / absoluteToleranceDivisor
	f.relativeTolerance = epsilon
	f.skippedCount = n - k
	f.loadMatrix(t, threadCount)
	// The initial split points form a geometric sequence whose ratio is at most 2.
	splitPointCount := roundUp(int(math.Log2(upper/lower))+1, kernel.SturmBatchSize)
	ratio := math.Pow(upper/lower, 1/float64(splitPointCount))
	f.points = f.points[:0]
	for x := lower * (1 + splitOffset); len(f.points) < splitPointCount; x *= ratio {
		f.points = append(f.points, min(x, upper))
	}
	f.evaluatePoints()
	brackets := make([]bracket, 0, splitPointCount+1)
	current := bracket{lower: -lower}
	for i, x := range f.points {
		current.upper = x
		current.end = max(int(f.sturmCounts[i]), current.start)
		brackets = append(brackets, current)
		current = bracket{lower: x, start: current.end}
	}
	current.upper = upper
	current.end = n
	f.refineBrackets(values, append(brackets, current)...)
}

// loadMatrix makes t the matrix that evaluatePoints uses, with at most threadCount threads.
func (f *rootFinder) loadMatrix(t tridiagonal, threadCount int) {
	f.t = t
	f.threadCount = threadCount
	f.squaredOffDiagonal = append(f.squaredOffDiagonal[:0], 0)
	for _, entry := range t.offDiagonal[1:] {
		f.squaredOffDiagonal = append(f.squaredOffDiagonal, entry*entry)
	}
}

// computeTolerance returns the error that is accepted in an eigenvalue near x.
func (f *rootFinder) computeTolerance(x float64) float64 {
	return f.absoluteTolerance + f.relativeTolerance*x
}

// refineBrackets computes the eigenvalues in brackets, and stores the eigenvalue with index i in values[i].
func (f *rootFinder) refineBrackets(values []float64, brackets ...bracket) {
	f.isolateEigenvalues(values, brackets)
	for iteration := 0; len(f.searches) > 0; iteration++ {
		f.points = f.points[:0]
		for i := range f.searches {
			f.points = append(f.points, f.searches[i].x)
		}
		f.evaluatePoints()
		activeCount := 0
		for i := range f.searches {
			search := &f.searches[i]
			if f.advanceSearch(search, int(f.sturmCounts[i]), f.slopes[i], iteration) {
				values[search.initial.start] = search.x
			} else {
				f.searches[activeCount] = *search
				activeCount++
			}
		}
		f.searches = f.searches[:activeCount]
	}
}

// isolateEigenvalues splits brackets repeatedly. A bracket with one eigenvalue is appended to f.searches. For a bracket
// that is narrower than twice the tolerance, the midpoint is stored in values for all of its eigenvalues.
func (f *rootFinder) isolateEigenvalues(values []float64, brackets []bracket) {
	classifyBracket := func(b bracket) {
		midpoint := (b.lower + b.upper) / 2
		switch {
		case b.end <= max(b.start, f.skippedCount): // contains no requested eigenvalue
		case b.upper-b.lower <= 2*f.computeTolerance(b.upper):
			for i := b.start; i < b.end; i++ {
				values[i] = midpoint
			}
		case b.end-b.start == 1:
			f.searches = append(f.searches, rootSearch{initial: b, lower: b.lower, upper: b.upper, x: midpoint})
		default:
			f.pendingBrackets = append(f.pendingBrackets, b)
		}
	}
	for _, b := range brackets {
		classifyBracket(b)
	}
	for len(f.pendingBrackets) > 0 {
		f.splitBrackets, f.pendingBrackets = f.pendingBrackets, f.splitBrackets[:0]
		f.points = f.points[:0]
		pointsPerBracket := max(1, kernel.SturmBatchSize/len(f.splitBrackets))
		for _, b := range f.splitBrackets {
			step := (b.upper - b.lower) / float64(pointsPerBracket+1)
			for p := range pointsPerBracket {
				f.points = append(f.points, b.lower+(float64(p+1)-splitOffset)*step)
			}
		}
		f.evaluatePoints()
		for i, b := range f.splitBrackets {
			for p := i * pointsPerBracket; p < (i+1)*pointsPerBracket; p++ {
				sturmCount := min(max(int(f.sturmCounts[p]), b.start), b.end)
				classifyBracket(bracket{b.lower, f.points[p], b.start, sturmCount})
				b.lower = f.points[p]
				b.start = sturmCount
			}
			classifyBracket(b)
		}
	}
}

// evaluatePoints pads f.points to a multiple of the kernel's batch size, and sets f.sturmCounts and f.slopes.
func (f *rootFinder) evaluatePoints() {
	const pivotsPerNanosecond = 2
	for len(f.points)%kernel.SturmBatchSize != 0 {
		f.points = append(f.points, f.points[0])
	}
	pointCount := len(f.points)
	f.sturmCounts = resizeSlice(f.sturmCounts, pointCount)
	f.slopes = resizeSlice(f.slopes, pointCount)
	cost := float64(pointCount) * float64(len(f.squaredOffDiagonal)) / pivotsPerNanosecond
	threadCount := chooseThreadCount(f.threadCount, cost)
	pointsPerTask := roundUp(divideRoundingUp(pointCount, threadCount), kernel.SturmBatchSize)
	parallel.RunTasks(threadCount, divideRoundingUp(pointCount, pointsPerTask), func(_, task int) {
		start := task * pointsPerTask
		points := f.points[start:min(pointCount, start+pointsPerTask)]
		kernel.ComputeSturmCounts(f.t.diagonal, f.squaredOffDiagonal, points, f.sturmCounts[start:], f.slopes[start:])
	})
}

// advanceSearch updates search.x from the sturmCount and the slope at its current value. It reports whether the new
// search.x is within the tolerance of the eigenvalue λ.
func (f *rootFinder) advanceSearch(search *rootSearch, sturmCount int, slope float64, iteration int) bool {
	// From this iteration on, every second step is a bisection, which bounds the number of iterations.
	const firstSafeguardedIteration = 10
	x := search.x
	tolerance := f.computeTolerance(x)
	sign := 1.0 // of x − λ
	if sturmCount > search.initial.start {
		search.upper = x
	} else {
		search.lower = x
		sign = -1
	}
	// The slope is 1/(x − λ) plus the terms of the other eigenvalues, whose sum is at most n/gap in magnitude.
	// The error of the Newton step is therefore about step²·n/gap at most.
	step := 1 / slope
	n := float64(len(f.squaredOffDiagonal))
	gap := min(x-search.initial.lower, search.initial.upper-x)
	stepSize := step * sign
	if stepSize > 0 && 2*n*stepSize*max(stepSize, tolerance) <= tolerance*gap {
		search.x = min(max(x-step, search.lower), search.upper)
		return true
	}
	search.x = (search.lower + search.upper) / 2
	if search.upper-search.lower <= 2*tolerance {
		return true
	}
	if iteration > 0 {
		// Assume that the other eigenvalues' terms have the same sum at x and at previousX, and solve for x − λ.
		h := search.previousX - x
		q := h / (slope - search.previousSlope)
		step = 2 * q / (h + math.Copysign(math.Sqrt(h*h+4*q), h))
	}
	search.previousX, search.previousSlope = x, slope
	if math.Abs(step) < tolerance || !isFinite(slope) {
		step = sign * tolerance
	}
	candidate := x - step
	mustBisect := iteration >= firstSafeguardedIteration && iteration%2 != 0
	if search.lower < candidate && candidate < search.upper && !mustBisect {
		search.x = candidate
	}
	return false
}
