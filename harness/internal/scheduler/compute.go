// Package scheduler computes the missing replicates of sweeps, on all cores and within a memory limit.
package scheduler

import (
	"cmp"
	"context"
	"io"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/internal/progress"
)

// Options specifies the resources of a run.
type Options struct {
	Workers     int
	MemoryBytes float64     // 0 for no limit
	Platform    string      // recorded with the results
	Hardware    string      // recorded too
	Log         io.Writer   // for progress and warnings
	Echo        io.Writer   // receives the output of external methods, if not nil
	ScriptMode  script.Mode // the default is script.Serve
}

// Job is the work of one sweep in a run.
type Job struct {
	Sweep   *plan.Sweep
	Index   *resume.ReplicateIndex         // lists the stored replicates, and receives the computed ones
	Include func(cell, replicate int) bool // selects the replicates to compute; nil selects all
	Save    func(*store.Chunk) error       // stores computed replicates; nil discards them
	// Recorders collect what the programs read, by the key of their program. It is nil for a sweep without programs.
	Recorders map[string]*dependency.Recorder
	// StaleMethods are the external methods whose stored replicates were removed from Index.
	StaleMethods []StaleMethod

	ComputedCount int // replicates computed so far, counted once for each method
	unsavedBlocks []store.Block
}

// NewJob returns a job that computes every replicate of sweep in memory.
func NewJob(sweep *plan.Sweep) *Job {
	return &Job{Sweep: sweep, Index: resume.NewReplicateIndex(sweep.Plan), Recorders: newRecorders(sweep)}
}

const (
	// Replicates are saved at intervals of the elapsed time divided by saveIntervalDivisor, within these limits, so that
	// a killed run loses little and a long run creates few files.
	saveIntervalDivisor = 10
	minSaveInterval     = 250 * time.Millisecond
	maxSaveInterval     = 5 * time.Second
	// maxUnsavedBytes triggers an earlier save, because encoding a chunk needs several times its size.
	maxUnsavedBytes = 5 << 20
	// interruptGrace is the time that running replicates have to finish after a cancellation.
	interruptGrace = 800 * time.Millisecond
)

// ComputeJobs runs the jobs on one pool of workers. If ctx is cancelled, it saves the finished replicates and returns
// the cause. title labels the progress bar.
func ComputeJobs(ctx context.Context, title string, jobs []*Job, options Options) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	bar := progress.StartBar(options.Log, title)
	defer bar.Close()
	s := newScheduler(jobs, options, bar)
	var workers sync.WaitGroup
	for range max(options.Workers, 1) {
		workers.Go(func() {
			w := &worker{options: options}
			defer w.closePrograms()
			for ctx.Err() == nil {
				t, err := s.takeTask(w)
				if err != nil {
					cancel(err)
				}
				if t == nil {
					return
				}
				if err := s.finishTask(t, w, w.computeTask(ctx, t)); err != nil {
					cancel(err)
				}
			}
		})
	}
	finished := make(chan struct{})
	go func() {
		workers.Wait()
		close(finished)
	}()
	for start := time.Now(); ctx.Err() == nil; {
		select {
		case <-finished:
			if ctx.Err() == nil {
				return cmp.Or(s.saveBlocks(), checkRecords(jobs))
			}
		case <-ctx.Done():
		case <-s.saveRequests:
			if err := s.saveBlocks(); err != nil {
				cancel(err)
			}
		case <-time.After(min(max(time.Since(start)/saveIntervalDivisor, minSaveInterval), maxSaveInterval)):
			if err := s.saveBlocks(); err != nil {
				cancel(err)
			}
		}
	}
	s.stopScheduling()
	if err := s.saveBlocks(); err != nil {
		return err
	}
	select {
	case <-finished:
	case <-time.After(interruptGrace):
	}
	if err := s.saveBlocks(); err != nil {
		return err
	}
	return context.Cause(ctx)
}

// saveBlocks stores the blocks that were finished since its previous call.
func (s *scheduler) saveBlocks() error {
	for _, job := range s.jobs {
		s.mutex.Lock()
		blocks := job.unsavedBlocks
		job.unsavedBlocks = nil
		s.unsavedBytes = 0
		s.changed.Broadcast()
		s.mutex.Unlock()
		if blocks == nil || job.Save == nil {
			continue
		}
		chunk := &store.Chunk{Origin: store.Origin{Version: job.Sweep.Version, Platform: s.options.Platform, Hardware: s.options.Hardware}, Blocks: blocks}
		chunk.Dependencies = job.buildRecords()
		if err := job.Save(chunk); err != nil {
			return err
		}
	}
	return nil
}

// buildRecords returns the dependencies of the external methods that the job has run.
func (j *Job) buildRecords() []store.DependencyRecord {
	var records []store.DependencyRecord
	for _, family := range slices.Sorted(maps.Keys(j.Recorders)) {
		if record, hasRun := j.Recorders[family].BuildRecord(); hasRun {
			records = append(records, record)
		}
	}
	return records
}

// checkRecords returns an error if a file that an external method reads was edited while the jobs ran.
func checkRecords(jobs []*Job) error {
	for _, job := range jobs {
		job.Index.AddChunk("", &store.Chunk{Dependencies: job.buildRecords()})
		if err := CheckConsistency(job.Index); err != nil {
			return err
		}
	}
	return nil
}
