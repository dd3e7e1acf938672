package fit

import (
	"fmt"
	"slices"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// Verdict is the result of the goodness-of-fit check.
type Verdict string

// The verdicts.
const (
	// Fits means that the points predict held-out pairs, and that every feature is within its accepted range.
	Fits Verdict = "fits"
	// Misfit means that the degrees alone predict held-out pairs significantly better than the model, or that a feature
	// is outside its accepted range.
	Misfit Verdict = "does-not-fit"
	// Unclear means that no check rejects the model, but that its points do not predict held-out pairs significantly
	// better than a constant.
	Unclear Verdict = "unclear"
	// NoGeometry means that the graph is consistent with one edge probability for all pairs.
	NoGeometry Verdict = "no-geometry"
)

// verdictHeadlines holds the first sentence of Result.Outcome for each verdict.
var verdictHeadlines = map[Verdict]string{
	Fits:       "The model describes this graph.",
	Misfit:     "The model does not describe this graph.",
	Unclear:    "The evidence of geometry is too weak to rely on.",
	NoGeometry: "No geometry was found.",
}

// Check holds the evidence for a verdict. It is the zero value if the graph is empty, complete or too small.
type Check struct {
	Prediction *Prediction `json:"held_out,omitempty"`
	Features   []Feature   `json:"features,omitempty"`
	Degrees    Quantiles   `json:"-"`
}

// checkFit sets j.result.Check, unless the graph is trivial.
func (j *job) checkFit() (err error) {
	if j.isGraphTrivial() {
		return nil
	}
	c := &j.result.Check
	j.reportProgress(heldOutProgress, "checking the fit on held-out pairs")
	c.Prediction, err = j.runCrossValidation()
	if err != nil {
		return err
	}
	j.reportProgress(simulationProgress, "checking the fit against simulations")
	c.Features, c.Degrees, err = j.compareFeatures()
	return err
}

// setVerdict sets the Verdict and the Outcome of j.result, and adds a warning unless the verdict is [Fits].
func (j *job) setVerdict() {
	r := j.result
	var reasons []string
	if j.isGraphTrivial() {
		r.Verdict = NoGeometry
		reasons = []string{j.describeTrivialGraph()}
	} else {
		p := r.Check.Prediction
		r.GeometryFound = p.ModelOverConstant.isSignificantlyPositive() && !p.ModelOverDegrees.isSignificantlyNegative()
		r.Verdict, reasons = j.decideVerdict()
	}
	headline := verdictHeadlines[r.Verdict]
	r.Outcome = slices.Insert(reasons, 0, headline)
	if r.Verdict == NoGeometry {
		j.addWarning("%s", headline)
	} else if r.Verdict != Fits {
		j.addWarning("%s The envelope, the latitude, the links and the Markov test are not to be relied on.", headline)
	}
}

// decideVerdict returns the verdict for a graph that is not trivial, and its reasons as sentences. The fields Check and
// GeometryFound of j.result must be set.
func (j *job) decideVerdict() (verdict Verdict, reasons []string) {
	r := j.result
	p := r.Check.Prediction
	failures := r.Check.describeFailures()
	accuracy := fmt.Sprintf("predict held-out pairs with AUC %.3f, against %.3f for the degrees alone.",
		p.Model.AUC, p.Degrees.AUC)
	switch {
	case len(failures) > 0 && r.GeometryFound:
		return Misfit, append(failures, "Yet its points hold information: they "+accuracy)
	case len(failures) > 0:
		return Misfit, failures
	case r.GeometryFound:
		return Fits, []string{"Its points " + accuracy, "Graphs simulated from the fit match its degrees and clustering."}
	case j.hasPoints():
		reason := fmt.Sprintf(
			"On %d held-out edges, the fitted probabilities are not clearly better than a constant (AUC %.3f).",
			p.HeldOutEdgeCount, p.Model.AUC)
		return Unclear, []string{reason}
	}
	return NoGeometry, []string{"The graph looks like one in which every pair is linked with the same probability."}
}

// describeFailures returns a sentence for each test in c that rejects the model. c.Prediction must not be nil.
func (c Check) describeFailures() (failures []string) {
	p := c.Prediction
	if p.ModelOverDegrees.isSignificantlyNegative() {
		percent := -100 * p.ModelOverDegrees.Value / p.Model.LogLoss
		failures = append(failures,
			fmt.Sprintf("The degrees alone predict held-out pairs better: their log loss is %.1f%% lower.", percent))
	}
	for _, f := range c.Features {
		if !f.IsWithinRange() {
			sentence := fmt.Sprintf("The %s is %s, and about %s in graphs simulated from the fit.",
				f.Name, chart.FormatNumber(f.Observed, 3), chart.FormatNumber(f.Simulated, 3))
			failures = append(failures, chart.FormatPlainText(sentence))
		}
	}
	return failures
}
