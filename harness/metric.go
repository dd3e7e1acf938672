package harness

import (
	"fmt"
	"math"
	"slices"
)

// Goal specifies whether lower or higher values of a metric are better.
type Goal string

// The goals. Methods are ranked only on metrics whose goal is Minimise or Maximise.
const (
	NoGoal   Goal = ""
	Minimise Goal = "lower"
	Maximise Goal = "higher"
)

// Metric declares a quantity that an experiment records for each replicate and method.
type Metric struct {
	Name     string `json:"name"`
	Label    string `json:"label,omitempty"` // for axes and legends, in the markup of package chart
	Doc      string `json:"doc,omitempty"`
	Goal     Goal   `json:"goal,omitempty"`
	Optional bool   `json:"optional,omitempty"` // computed only when a config lists it
	Curve    bool   `json:"curve,omitempty"`    // the value is a list of points instead of a number
	XLabel   string `json:"x_label,omitempty"`  // the label of a curve's x axis
	// Noise is the absolute difference that rounding error alone can cause, for a metric such as a residual whose exact
	// value is zero.
	Noise float64 `json:"noise,omitempty"`
	// IsIndicator marks a metric whose only values are 0 and 1, so that its mean is a probability.
	IsIndicator bool `json:"indicator,omitempty"`
	// IsStepwise marks an error that decreases in steps, such as that of a truncation at an integer degree. A range without
	// decay does not contradict its rate.
	IsStepwise bool `json:"stepwise,omitempty"`
	// OnlyMethod is the kind of the only method that a scalar metric applies to, such as a bound on one estimator, or empty.
	OnlyMethod string `json:"only_method,omitempty"`
	// Note is shown on every figure of the metric, for example to state the hypotheses of a bound.
	Note string `json:"note,omitempty"`
	// Formula and Script are set for a metric that a config defines. Script is the name of an input, whose SHA-256 starts
	// with ScriptHash.
	Formula    string `json:"formula,omitempty"`
	Script     string `json:"script,omitempty"`
	ScriptHash string `json:"script_hash,omitempty"`
	// Revision must be incremented when only this metric's values change. Unlike the experiment's revision, it causes
	// only the sweeps that request the metric to be computed again.
	Revision int `json:"revision,omitempty"`
}

// AppliesToMethod reports whether OnlyMethod permits the method of the given kind.
func (m Metric) AppliesToMethod(kind string) bool { return m.OnlyMethod == "" || m.OnlyMethod == kind }

// FormatStoredName returns the name under which the metric's values are stored, which includes a nonzero revision or
// the hash of a script.
func (m Metric) FormatStoredName() string {
	if m.Script != "" {
		return m.Name + "@" + m.ScriptHash
	}
	if m.Revision == 0 {
		return m.Name
	}
	return fmt.Sprintf("%s@%d", m.Name, m.Revision)
}

// Curve is the list of points (X[i], Y[i]).
type Curve struct{ X, Y []float64 }

// Scores collects the metrics of one estimate. A metric that is never set does not apply to the method.
type Scores struct {
	Metrics []string
	Values  []float64 // parallel to Metrics; NaN for a metric that is not set
	Curves  []Curve   // parallel to Metrics; nil until a curve is set
	err     error
	// declared lists all metrics of the experiment. If it is nil, every name is accepted.
	declared []Metric
}

// NewScores returns a collection in which none of the given metrics is set.
func NewScores(metrics []string) *Scores {
	s := &Scores{Metrics: metrics, Values: make([]float64, len(metrics))}
	s.clearValues()
	return s
}

func (s *Scores) clearValues() {
	for i := range s.Values {
		s.Values[i] = math.NaN()
	}
	s.Curves = nil
	s.err = nil
}

// Set records the value of a metric if the metric is requested. A NaN or infinite value fails the replicate, and
// so does a name that the experiment does not declare.
func (s *Scores) Set(metric string, value float64) {
	if i := slices.Index(s.Metrics, metric); i >= 0 {
		s.requireFinite(metric, value)
		s.Values[i] = value
	} else {
		s.requireDeclared(metric)
	}
}

// SetCurve records a curve metric if it is requested, and retains x and y. Curves are averaged over replicates point
// by point.
func (s *Scores) SetCurve(metric string, x, y []float64) {
	i := slices.Index(s.Metrics, metric)
	if i < 0 {
		s.requireDeclared(metric)
		return
	}
	s.requireFinite(metric, x...)
	s.requireFinite(metric, y...)
	if len(x) != len(y) {
		s.err = fmt.Errorf("curve %s has %d x values and %d y values", metric, len(x), len(y))
	}
	if s.Curves == nil {
		s.Curves = make([]Curve, len(s.Metrics))
	}
	s.Curves[i] = Curve{X: x, Y: y}
}

func (s *Scores) requireDeclared(metric string) {
	if s.declared != nil && !slices.ContainsFunc(s.declared, func(m Metric) bool { return m.Name == metric }) {
		s.err = fmt.Errorf("the model sets the metric %q, which the experiment does not declare", metric)
	}
}

func (s *Scores) requireFinite(metric string, values ...float64) {
	for _, value := range values {
		if math.IsNaN(value) || math.IsInf(value, 0) {
			s.err = fmt.Errorf("%s is %v", metric, value)
		}
	}
}
