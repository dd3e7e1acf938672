package variate

import (
	"math"
	"sync"
)

// The ziggurat of Marsaglia and Tsang covers exp(−x²/2) for x ≥ 0 with layerCount layers of equal area. The bottom
// layer includes the tail x > tailStart.
const (
	layerCount = 256
	tailStart  = 3.6541528853610088
)

// ziggurat contains the corners of the layers, starting at the bottom. Layer i has width[i], and extends vertically from
// height[i] to height[i+1].
type ziggurat struct{ width, height [layerCount + 1]float64 }

// getNormalZiggurat returns the ziggurat of the normal distribution, which it computes on the first call.
var getNormalZiggurat = sync.OnceValue(func() *ziggurat {
	z := new(ziggurat)
	z.width[1], z.height[1] = tailStart, math.Exp(-tailStart*tailStart/2)
	area := tailStart*z.height[1] + math.Sqrt(math.Pi/2)*math.Erfc(tailStart/math.Sqrt2)
	z.width[0] = area / z.height[1]
	z.height[layerCount] = 1
	for i := 2; i < layerCount; i++ {
		z.height[i] = z.height[i-1] + area/z.width[i-1]
		z.width[i] = math.Sqrt(-2 * math.Log(z.height[i]))
	}
	return z
})

// FillNormal fills dst with normal variates of mean 0 and standard deviation scale.
func (s *Stream) FillNormal(dst []float64, scale float64) {
	z := getNormalZiggurat()
	for len(dst) > 0 {
		filledCount, layer, x := s.fillUntilOverhang(z, dst, scale)
		dst = dst[filledCount:]
		if len(dst) == 0 {
			return
		}
		if x, isAccepted := s.sampleOverhang(z, layer, x); isAccepted {
			dst[0] = scale * x
			dst = dst[1:]
		}
	}
}

// fillUntilOverhang fills dst with scaled normal variates until a candidate x falls in the overhang of its layer, the
// part that extends beyond the layer above. About 1% of the candidates do. It returns the number of elements filled and,
// if that is less than len(dst), the layer and the value of that candidate.
func (s *Stream) fillUntilOverhang(z *ziggurat, dst []float64, scale float64) (filledCount, layer int, x float64) {
	state := *s
	for ; filledCount < len(dst); filledCount++ {
		var word uint64
		state, word = state.advanceState()
		layer = int(word % layerCount)
		x = convertToSignedUniform(word) * z.width[layer]
		if innerWidth := z.width[layer+1]; x*x >= innerWidth*innerWidth {
			break
		}
		dst[filledCount] = scale * x
	}
	*s = state
	return filledCount, layer, x
}

// sampleOverhang handles a candidate x in the overhang of layer. For layer > 0, it returns x and the result of the
// rejection test. For layer 0, it returns a variate from the tail with the sign of x, and true.
func (s *Stream) sampleOverhang(z *ziggurat, layer int, x float64) (float64, bool) {
	if layer > 0 {
		return x, z.height[layer]+s.DrawPositiveUniform()*(z.height[layer+1]-z.height[layer]) < math.Exp(-x*x/2)
	}
	for {
		excess := -math.Log(s.DrawPositiveUniform()) / tailStart
		if -2*math.Log(s.DrawPositiveUniform()) > excess*excess {
			return math.Copysign(tailStart+excess, x), true
		}
	}
}
