package scheduler

import (
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// assumedProgramBytes is the memory of one worker's external programs until a first task has measured it.
const assumedProgramBytes = 1 << 30

// hasMemoryFor reports whether w may start a task of q. A task may exceed the limit only if nothing else uses memory.
func (s *scheduler) hasMemoryFor(q *cellQueue, w *worker) bool {
	if s.options.MemoryBytes == 0 {
		return true
	}
	programOwnerCount := s.programOwnerCount
	startsPrograms := q.job.Recorders != nil && !w.ownsPrograms
	if startsPrograms {
		programOwnerCount++
	}
	isOnlyConsumer := len(s.runningTasks) == 0 && (!startsPrograms || s.programOwnerCount == 0)
	programBytes := s.programBytes
	if !s.hasMeasuredPrograms {
		programBytes = assumedProgramBytes
	}
	return isOnlyConsumer || q.estimateTaskBytes()+float64(programOwnerCount)*programBytes <= s.freeBytes
}

// recordProgramMemory notes the peak memory of the external programs of w, and returns an error if they alone exceed the
// limit.
func (s *scheduler) recordProgramMemory(w *worker) error {
	if !w.ownsPrograms {
		return nil
	}
	s.hasMeasuredPrograms = true
	s.programBytes = max(s.programBytes, w.programBytes)
	if s.options.MemoryBytes > 0 && s.programBytes > s.options.MemoryBytes {
		return inputerr.Newf("the external methods of one worker use %s of memory, but %s is available (set the limit with --memory)",
			humanize.FormatBytes(s.programBytes), humanize.FormatBytes(s.options.MemoryBytes))
	}
	return nil
}
