package harness

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// Seed identifies one stream of random numbers.
type Seed [2]uint64

// NewSeed hashes content into a seed.
func NewSeed(content string) Seed {
	sum := sha256.Sum256([]byte(content))
	return Seed{binary.LittleEndian.Uint64(sum[:]), binary.LittleEndian.Uint64(sum[8:])}
}

// At returns the i-th independent seed derived from s, for example that of replicate i or of row i.
func (s Seed) At(i int) Seed { return s.JoinSeed(Seed{uint64(i), 0}) }

// Derive returns the independent seed that label selects from s. The label is hashed, so editing it changes results.
func (s Seed) Derive(label string) Seed { return s.JoinSeed(NewSeed(label)) }

// JoinSeed returns a seed that depends on every bit of s and other.
func (s Seed) JoinSeed(other Seed) Seed {
	a := scrambleBits(s[0] ^ scrambleBits(other[0]))
	b := scrambleBits(s[1] ^ scrambleBits(other[1]) + a)
	return Seed{scrambleBits(a + b), b}
}

// Rand returns a new PCG generator that starts from s.
func (s Seed) Rand() *rand.Rand { return rand.New(rand.NewPCG(s[0], s[1])) }

// scrambleBits is the step function of SplitMix64, a bijection on 64-bit integers.
func scrambleBits(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
