package claim

import (
	"fmt"
	"math"
	"strconv"

	"github.com/eigenlab/eigenlab/harness/chart"
)

// Slack is the least factor by which a consistent claim must be tightened, as by [Claim.TightenBy], for its check to
// contradict it. It is +Inf, and null in JSON, if there is no such factor.
type Slack float64

const (
	// SharpSlack is the slack below which a check counts as sharp.
	SharpSlack = 10
	// maxSlack is the largest factor that is tried.
	maxSlack = 1e100
	// slackDigits is the number of significant digits to which a slack is rounded up.
	slackDigits = 4
	// logSlackTolerance is the width of the bracket of log(slack) at which the bisection stops.
	logSlackTolerance = 2e-5
)

// IsFinite reports whether some factor makes the check fail.
func (s Slack) IsFinite() bool { return s > 0 && !math.IsInf(float64(s), 1) }

// MarshalJSON implements [json.Marshaler].
func (s Slack) MarshalJSON() ([]byte, error) {
	if !s.IsFinite() {
		return []byte("null"), nil
	}
	return strconv.AppendFloat(nil, float64(s), 'g', -1, 64), nil
}

// TightenBy returns the claim with its stated side made stricter by factor ≥ 1. A positive upper bound, a probability
// and the value of an equality are divided by factor, and a positive lower bound is multiplied by it. Rates, limit
// distributions and unspecified constants are unchanged.
func (c Claim) TightenBy(factor float64) Claim {
	c.tightening = factor
	return c
}

// tightenValue returns the value x of a stated side with the relation r, made stricter by factor.
func (r Relation) tightenValue(x, factor float64) float64 {
	if r == AtMost && x < 0 || r == AtLeast && x > 0 {
		return x * factor
	}
	return x / factor
}

// tightenQuantity applies tightenValue to each value of stated.
func (r Relation) tightenQuantity(stated Quantity, factor float64) Quantity {
	if factor == 1 {
		return stated
	}
	return CombineQuantities(func(x ...float64) float64 { return r.tightenValue(x[0], factor) }, stated)
}

// computeSlack returns the least factor at which one of checks is contradicted under base.
func computeSlack(checks []check, base criteria) Slack {
	slack := math.Inf(1)
	for _, c := range checks {
		isContradicted := func(logFactor float64) bool {
			tightened := base
			tightened.tightening *= math.Exp(logFactor)
			return c.evaluate(tightened).verdict == Contradicted
		}
		low, high := 0.0, math.Log(min(slack, maxSlack))
		if !isContradicted(high) {
			continue
		}
		for high-low > logSlackTolerance {
			if middle := (low + high) / 2; isContradicted(middle) {
				high = middle
			} else {
				low = middle
			}
		}
		slack = math.Exp(high)
	}
	if math.IsInf(slack, 1) {
		return Slack(slack)
	}
	unit := math.Pow10(int(math.Log10(slack)) + 1 - slackDigits)
	slack, _ = strconv.ParseFloat(strconv.FormatFloat(math.Ceil(slack/unit)*unit, 'g', slackDigits, 64), 64)
	return Slack(slack)
}

// describeSlack returns the sentences that say how strong the check of a consistent claim of the given kind is.
func describeSlack(kind Kind, slack Slack) string {
	if slack.IsFinite() {
		text := fmt.Sprintf("The check would contradict a statement that is tighter by a factor of %s.",
			chart.FormatNumber(float64(slack), slackDigits))
		if slack >= SharpSlack {
			text += " The statement is loose in every simulated case, so this is weak evidence for its constant."
		}
		return text
	}
	switch kind {
	case Tail:
		return "The check is vacuous within the reach of simulation: the event is too rare to be observed, " +
			"so no smaller probability would be contradicted either."
	case Rate:
		return "There is no slack, because a factor does not change an order. The check tests the exponent."
	case Constant:
		return "The constant is unspecified, so this check cannot fail. It measures the least constant that suffices."
	case Identity:
		return "There is no slack, because an identity has no constant to tighten. The check detects any error above its tolerance."
	case Limit:
		return "There is no slack, because a distribution has no constant to tighten. The check tests its shape and scale."
	default:
		return "No factor on the stated side would make this check fail."
	}
}
