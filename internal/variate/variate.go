// Package variate fills slices with random variates, several times faster than separate calls to math/rand/v2.
package variate

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// Stream is the state of Blackman and Vigna's xoshiro256++ generator. It is not safe for concurrent use.
type Stream struct{ a, b, c, d uint64 }

// NewStream returns a stream that is initialised from seed.
func NewStream(seed [2]uint64) *Stream {
	s := new(Stream)
	s.SetSeed(seed)
	return s
}

// SetSeed sets the state of s to the first four outputs of a PCG generator that is initialised from seed.
func (s *Stream) SetSeed(seed [2]uint64) {
	seeder := rand.NewPCG(seed[0], seed[1])
	*s = Stream{seeder.Uint64(), seeder.Uint64(), seeder.Uint64(), seeder.Uint64()}
}

// advanceState returns the next state and the output for s. It takes and returns the state by value, so that a loop can
// keep the state in registers.
func (s Stream) advanceState() (Stream, uint64) {
	c, d := s.c^s.a, s.d^s.b
	return Stream{s.a ^ d, s.b ^ c, c ^ s.b<<17, bits.RotateLeft64(d, 45)}, bits.RotateLeft64(s.a+s.d, 23) + s.a
}

// Uint64 returns the next 64 random bits. It implements [rand.Source].
func (s *Stream) Uint64() (word uint64) {
	*s, word = s.advanceState()
	return word
}

// convertToSignedUniform maps the high 54 bits of word to [−1, 1).
func convertToSignedUniform(word uint64) float64 { return float64(int64(word)>>10) * 0x1p-53 }

// DrawPositiveUniform returns a variate that is uniformly distributed on (0, 1].
func (s *Stream) DrawPositiveUniform() float64 { return float64(int64(s.Uint64()>>11)+1) * 0x1p-53 }

// FillUniform fills dst with variates that are uniformly distributed between −scale and scale.
func (s *Stream) FillUniform(dst []float64, scale float64) {
	state := *s
	for i := range dst {
		var word uint64
		state, word = state.advanceState()
		dst[i] = scale * convertToSignedUniform(word)
	}
	*s = state
}

// FillSigns fills dst with independent variates that are scale or −scale with equal probability.
func (s *Stream) FillSigns(dst []float64, scale float64) {
	pairs := [4][2]float64{{scale, scale}, {-scale, scale}, {scale, -scale}, {-scale, -scale}}
	for ; len(dst) >= 64; dst = dst[64:] {
		block := (*[64]float64)(dst)
		word := s.Uint64()
		for i := 0; i < 64; i, word = i+4, word>>4 {
			*(*[2]float64)(block[i:]), *(*[2]float64)(block[i+2:]) = pairs[word&3], pairs[word>>2&3]
		}
	}
	word := s.Uint64()
	for i := range dst {
		dst[i] = pairs[word>>i&1][0]
	}
}

// FillStudentT fills dst with scale times variates from Student's t distribution. It requires degreesOfFreedom ≥ 2.
func (s *Stream) FillStudentT(dst []float64, degreesOfFreedom, scale float64) {
	s.FillNormal(dst, scale)
	var divisors [256]float64
	for chunk := range slices.Chunk(dst, len(divisors)) {
		s.FillGamma(divisors[:len(chunk)], degreesOfFreedom/2)
		for i := range chunk {
			chunk[i] *= math.Sqrt(degreesOfFreedom / 2 / divisors[i])
		}
	}
}

// DrawChiSquared returns one variate from the χ² distribution. It requires degreesOfFreedom ≥ 0.
func (s *Stream) DrawChiSquared(degreesOfFreedom int) float64 {
	var x [1]float64
	switch degreesOfFreedom {
	case 0:
		return 0
	case 1:
		s.FillNormal(x[:], 1)
		return x[0] * x[0]
	}
	s.FillGamma(x[:], float64(degreesOfFreedom)/2)
	return 2 * x[0]
}

// FillGamma fills dst with variates from the gamma distribution with scale 1, by Marsaglia and Tsang's rejection method.
// It requires shape ≥ 1.
func (s *Stream) FillGamma(dst []float64, shape float64) {
	const squeezeCoefficient = 0.0331 // from Marsaglia and Tsang's squeeze test, which avoids most logarithms
	d := shape - 1.0/3
	c := 1 / math.Sqrt(9*d)
	for len(dst) > 0 {
		s.FillNormal(dst, 1)
		acceptedCount := 0
		for _, x := range dst {
			w := c * x
			u := s.DrawPositiveUniform()
			cubeMinusOne := w * (3 + w*(3+w)) // (1 + w)³ − 1, without cancellation for a large shape
			passesSqueeze := u < 1-squeezeCoefficient*(x*x)*(x*x)
			if w > -1 && (passesSqueeze || math.Log(u) < x*x/2+d*(3*math.Log1p(w)-cubeMinusOne)) {
				dst[acceptedCount] = d + d*cubeMinusOne
				acceptedCount++
			}
		}
		dst = dst[acceptedCount:]
	}
}
