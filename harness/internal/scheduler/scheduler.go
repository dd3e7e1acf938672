package scheduler

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/internal/progress"
)

const (
	targetTaskSeconds = 0.02 // long enough to amortise scheduling, and short enough for the workers to finish together
	// externalTaskSeconds is longer, because each task is also a request to another process.
	externalTaskSeconds = 0.1
	minThreadedSeconds  = 0.005 // a shorter replicate is not faster on several threads
	minMeasuredSeconds  = 1e-9  // replaces a measured time of zero, which the task size is divided by
)

// cellQueue holds the missing replicates of one cell.
type cellQueue struct {
	job           *Job
	cell          int
	cost          harness.Cost
	seconds       float64        // for one replicate: the estimate, until one has been measured
	runner        harness.Runner // nil until the cell's first task starts
	nextReplicate int            // the first replicate that is not assigned to a task yet
	requiredCount int
	pendingCount  int // replicates from nextReplicate on for which a method is missing
	runningCount  int
}

// task is a set of replicates of one cell for which the same methods are missing.
type task struct {
	*cellQueue
	replicates []int32
	methods    []int
	threads    int
	start      time.Time
}

// estimateTaskBytes returns the memory that a task of this queue needs.
func (q *cellQueue) estimateTaskBytes() float64 { return q.cost.Bytes * float64(q.cost.Batch) }

// scheduler assigns tasks to workers, starting with the most expensive cells. Its decisions never affect a result.
type scheduler struct {
	jobs    []*Job
	options Options
	bar     *progress.Bar

	mutex        sync.Mutex
	changed      *sync.Cond
	queues       []*cellQueue
	runningTasks []*task
	stopped      bool
	freeBytes    float64 // excluding external programs
	// Each worker that has started external programs is assumed to need programBytes, the largest measurement.
	programOwnerCount   int
	programBytes        float64
	hasMeasuredPrograms bool
	unsavedBytes        int
	saveRequests        chan struct{}
	// Progress is counted in replicates, and in estimated seconds.
	waitingCount, doneCount, totalCount int
	doneSeconds, totalSeconds           float64
}

func newScheduler(jobs []*Job, options Options, bar *progress.Bar) *scheduler {
	s := &scheduler{jobs: jobs, options: options, bar: bar, freeBytes: options.MemoryBytes - plan.ProcessBytes, saveRequests: make(chan struct{}, 1)}
	s.changed = sync.NewCond(&s.mutex)
	for _, job := range jobs {
		s.freeBytes -= job.Sweep.EstimateResultBytes()
		for cell, cost := range job.Sweep.Costs {
			q := &cellQueue{job: job, cell: cell, cost: cost, seconds: cost.Seconds}
			s.extendQueue(q)
			if q.pendingCount > 0 {
				s.queues = append(s.queues, q)
			}
		}
	}
	slices.SortStableFunc(s.queues, func(a, b *cellQueue) int { return cmp.Compare(b.cost.Seconds, a.cost.Seconds) })
	return s
}

// extendQueue adds the replicates that the stopping rule now requires of the cell.
func (s *scheduler) extendQueue(q *cellQueue) {
	requiredCount := q.job.Index.CountRequiredReplicates(q.cell)
	listMissingMethods := q.job.newMissingMethodLister(q.cell)
	added := 0
	for r := q.requiredCount; r < requiredCount; r++ {
		if len(listMissingMethods(r)) > 0 {
			added++
		}
	}
	q.requiredCount = requiredCount
	q.pendingCount += added
	s.waitingCount += added
	s.totalCount += added
	s.totalSeconds += float64(added) * q.cost.Seconds
}

// newMissingMethodLister returns a function that lists the methods to run on a replicate of the cell. The list is valid until its
// next call.
func (j *Job) newMissingMethodLister(cell int) func(replicate int) []int {
	var distinct, missingMethods []int
	var states [][]resume.State
	for method := range j.Sweep.Methods {
		if j.Index.FindFirstEquivalent(method) == method {
			distinct = append(distinct, method)
			states = append(states, j.Index.GetStates(cell, method))
		}
	}
	return func(r int) []int {
		missingMethods = missingMethods[:0]
		if j.Include == nil || j.Include(cell, r) {
			for i, method := range distinct {
				if r >= len(states[i]) || states[i][r] < resume.Interrupted {
					missingMethods = append(missingMethods, method)
				}
			}
		}
		return missingMethods
	}
}

// takeTask waits for a task that fits in memory. It returns nil when no tasks remain.
func (s *scheduler) takeTask(w *worker) (t *task, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for !s.stopped && len(s.queues) > 0 {
		for _, q := range s.queues {
			if s.unsavedBytes > maxUnsavedBytes { // the workers wait for a save that has fallen behind
				break
			}
			if q.pendingCount == 0 || !s.hasMemoryFor(q, w) {
				continue
			}
			if q.runner == nil {
				q.runner, err = q.job.Sweep.TakeRunner(q.cell)
				if err != nil {
					return nil, err
				}
			}
			if q.job.Recorders != nil && !w.ownsPrograms {
				w.ownsPrograms = true
				s.programOwnerCount++
			}
			return s.beginTask(q), nil
		}
		s.changed.Wait()
	}
	return nil, nil
}

// beginTask removes the next replicates from q, and returns them as a running task.
func (s *scheduler) beginTask(q *cellQueue) *task {
	// Near the end of a run the tasks shrink, so that every worker still receives this many.
	const minTasksPerWorker = 2
	taskSeconds := targetTaskSeconds
	if q.job.Recorders != nil {
		taskSeconds = externalTaskSeconds
	}
	size := min(taskSeconds/q.seconds, float64(s.waitingCount)/float64(minTasksPerWorker*max(s.options.Workers, 1)))
	count := max(int(size)/q.cost.Batch, 1) * q.cost.Batch
	t := &task{cellQueue: q, threads: s.chooseThreadCount(q), start: time.Now(), replicates: make([]int32, 0, min(count, q.pendingCount))}
	listMissingMethods := q.job.newMissingMethodLister(q.cell)
	for ; q.nextReplicate < q.requiredCount && len(t.replicates) < count; q.nextReplicate++ {
		methods := listMissingMethods(q.nextReplicate)
		if len(methods) == 0 {
			continue
		}
		if t.methods == nil {
			t.methods = slices.Clone(methods)
		} else if !slices.Equal(methods, t.methods) {
			break
		}
		t.replicates = append(t.replicates, int32(q.nextReplicate))
	}
	q.pendingCount -= len(t.replicates)
	s.waitingCount -= len(t.replicates)
	q.runningCount++
	s.runningTasks = append(s.runningTasks, t)
	s.freeBytes -= q.estimateTaskBytes()
	return t
}

// chooseThreadCount divides the workers among the tasks that will run concurrently with the next task of q. There are
// fewer such tasks than workers at the end of a sweep, and when memory limits them.
func (s *scheduler) chooseThreadCount(q *cellQueue) int {
	if q.seconds < minThreadedSeconds {
		return 1
	}
	concurrentTasks := float64((s.waitingCount + q.cost.Batch - 1) / q.cost.Batch)
	if s.options.MemoryBytes > 0 {
		concurrentTasks = min(concurrentTasks, max(s.freeBytes, 0)/max(q.estimateTaskBytes(), 1))
	}
	concurrentTasks = max(concurrentTasks, 1)
	for _, other := range s.runningTasks {
		remainingSeconds := other.seconds*float64(len(other.replicates)) - time.Since(other.start).Seconds()
		if remainingSeconds > q.seconds/2 {
			concurrentTasks++
		}
	}
	return max(s.options.Workers/int(concurrentTasks), 1)
}

// finishTask adds the blocks of a finished task to its job. It returns an error that must stop the run.
func (s *scheduler) finishTask(t *task, w *worker, blocks []store.Block) error {
	elapsed := time.Since(t.start).Seconds()
	s.mutex.Lock()
	defer s.mutex.Unlock()
	defer s.changed.Broadcast()
	q := t.cellQueue
	count := len(t.replicates)
	q.job.unsavedBlocks = append(q.job.unsavedBlocks, blocks...)
	// After a stop, ComputeJobs may have returned, so its caller may be reading the index.
	if s.stopped || w.fatalErr != nil {
		return w.fatalErr
	}
	for i := range blocks {
		q.job.Index.AddBlock(&blocks[i], s.options.Platform)
		q.job.ComputedCount += len(blocks[i].Replicates)
		s.unsavedBytes += blocks[i].EstimateBytes()
	}
	if s.unsavedBytes > maxUnsavedBytes && len(s.saveRequests) == 0 {
		s.saveRequests <- struct{}{}
	}
	q.seconds = max(elapsed/float64(count), minMeasuredSeconds)
	q.runningCount--
	s.freeBytes += q.estimateTaskBytes()
	s.runningTasks = slices.DeleteFunc(s.runningTasks, func(other *task) bool { return other == t })
	s.doneCount += count
	s.doneSeconds += float64(count) * q.cost.Seconds
	if q.pendingCount == 0 && q.runningCount == 0 {
		s.extendQueue(q)
		if q.pendingCount == 0 {
			s.removeQueue(q)
		}
	}
	s.bar.SetProgress(s.doneSeconds/s.totalSeconds, fmt.Sprintf("%d/%d replicates", s.doneCount, s.totalCount))
	return s.recordProgramMemory(w)
}

// removeQueue removes a finished queue. It shifts the preceding queues, because a finished queue is near the front.
func (s *scheduler) removeQueue(q *cellQueue) {
	i := slices.Index(s.queues, q)
	copy(s.queues[1:], s.queues[:i])
	s.queues[0] = nil
	s.queues = s.queues[1:]
}

func (s *scheduler) stopScheduling() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.stopped = true
	s.changed.Broadcast()
}
