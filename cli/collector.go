package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// By default the heap doubles between collections, which is too often for a small heap, and for a large one exceeds
	// the estimates of memory. It may instead grow by minHeadroomBytes, or by minGrowthPercent if that is more.
	minHeadroomBytes = 24 << 20
	minGrowthPercent = 25
	// minHeapBytes is the smallest heap to which the runtime applies the percentage.
	minHeapBytes = 4 << 20
	// executableBytes is the resident part of the executable, which the runtime's memory limit does not count.
	executableBytes = 32 << 20
)

var startCollectorTuning = sync.OnceFunc(tuneCollector)

// configureGarbageCollector keeps the process within limitBytes, and its heap close to the live data.
func configureGarbageCollector(limitBytes float64) {
	currentLimit := debug.SetMemoryLimit(-1) // from GOMEMLIMIT, if that is set
	debug.SetMemoryLimit(min(currentLimit, int64(max(limitBytes-executableBytes, limitBytes/2))))
	if os.Getenv("GOGC") == "" {
		startCollectorTuning()
	}
}

// tuneCollector sets the growth of the heap from its live size, now and after every collection.
func tuneCollector() {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	liveBytes := max(samples[0].Value.Uint64(), minHeapBytes)
	debug.SetGCPercent(max(minGrowthPercent, int(100*minHeadroomBytes/liveBytes)))
	runtime.AddCleanup(new(*int), func(struct{}) { tuneCollector() }, struct{}{})
}
