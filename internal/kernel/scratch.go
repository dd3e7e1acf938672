package kernel

import (
	"math/bits"
	"sync"
	"unsafe"
)

// Scratch is a temporary buffer from a pool. Floats is aligned to a cache line, and its initial content is unspecified.
type Scratch struct {
	Floats    []float64
	sizeClass int
}

// scratchPools[c] contains the unused buffers of size class c, which have 2ᶜ floats.
var scratchPools [bits.UintSize]sync.Pool

// AcquireScratch returns a buffer of n floats. Call [Scratch.ReleaseBuffer] after its last use.
func AcquireScratch(n int) *Scratch {
	sizeClass := bits.Len(uint(max(n, 1) - 1))
	s, ok := scratchPools[sizeClass].Get().(*Scratch)
	if !ok {
		s = &Scratch{Floats: AllocateAlignedSlice[float64](1 << sizeClass), sizeClass: sizeClass}
	}
	s.Floats = s.Floats[:n]
	return s
}

// ReleaseBuffer returns s to its pool. The caller must not use s afterwards.
func (s *Scratch) ReleaseBuffer() { scratchPools[s.sizeClass].Put(s) }

// AllocateAlignedSlice returns a zeroed slice of length n that is aligned to a cache line. For a large slice it
// requests huge pages where the operating system supports them, because page faults on small pages can take longer than
// the arithmetic.
func AllocateAlignedSlice[T float64 | uint64 | uint16 | int32 | int](n int) []T {
	const (
		cacheLineBytes = 64
		hugePageBytes  = 2 << 20
	)
	elementBytes := int(unsafe.Sizeof(T(0)))
	buffer := make([]T, n+cacheLineBytes/elementBytes)
	start := unsafe.Pointer(&buffer[0])
	if n*elementBytes >= hugePageBytes {
		adviseHugePages(unsafe.Slice((*byte)(start), n*elementBytes))
	}
	return buffer[int(-uintptr(start)%cacheLineBytes)/elementBytes:][:n]
}
