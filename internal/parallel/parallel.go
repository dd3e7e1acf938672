// Package parallel runs independent tasks on a bounded number of goroutines.
package parallel

import (
	"sync"
	"sync/atomic"
)

// RunTasks calls runTask(worker, task) for every task in [0, taskCount), on at most threadCount goroutines, and returns
// when all calls have returned. worker is in [0, max(threadCount, 1)) and can index per-goroutine scratch buffers. If
// runTask panics, RunTasks panics with the same value in the calling goroutine.
//
// The assignment of tasks to workers is nondeterministic. For results that are bitwise identical at every thread count,
// partition the work independently of threadCount, and add partial sums in task order.
func RunTasks(threadCount, taskCount int, runTask func(worker, task int)) {
	threadCount = min(threadCount, taskCount)
	if threadCount <= 1 {
		for task := range taskCount {
			runTask(0, task)
		}
		return
	}
	var (
		nextTask   atomic.Int64
		firstPanic atomic.Pointer[any]
		group      sync.WaitGroup
	)
	runWorker := func(worker int) {
		defer func() {
			if panicValue := recover(); panicValue != nil {
				firstPanic.CompareAndSwap(nil, &panicValue)
			}
		}()
		for {
			task := int(nextTask.Add(1)) - 1
			if task >= taskCount {
				return
			}
			runTask(worker, task)
		}
	}
	for worker := 1; worker < threadCount; worker++ {
		group.Go(func() { runWorker(worker) })
	}
	runWorker(0)
	group.Wait()
	if panicValue := firstPanic.Load(); panicValue != nil {
		panic(*panicValue)
	}
}
