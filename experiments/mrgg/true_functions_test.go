package mrgg

import (
	"math"
	"testing"

	"github.com/eigenlab/eigenlab/experiments/mrgg/model"
)

// For d = 3, a threshold envelope that is shifted by δ has the L2 error √(|δ|/2).
func TestEnvelopeL2ErrorResolvesSmallThresholdShift(t *testing.T) {
	target := newTrueFunctions(&model.Model{Dim: 3, Envelope: model.Threshold(0.3)})
	for _, shift := range []float64{1e-7, -3e-6, 2e-5, -1e-3} {
		actual := target.computeEnvelopeL2Error(&Estimate{Envelope: model.Threshold(0.3 + shift).At})
		expected := math.Sqrt(math.Abs(shift) / 2)
		if math.Abs(actual/expected-1) > 0.03 {
			t.Errorf("shift %v: the error is %v, expected %v", shift, actual, expected)
		}
	}
}
