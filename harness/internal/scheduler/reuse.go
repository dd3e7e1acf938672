package scheduler

import (
	"fmt"
	"io"
	"slices"

	"github.com/eigenlab/eigenlab/harness/internal/dependency"
	"github.com/eigenlab/eigenlab/harness/internal/resume"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
)

// StaleMethod is an external method whose stored replicates cannot be shown to be current.
type StaleMethod struct {
	Method     int
	Reason     string // a clause
	chunkNames []string
}

// ListStaleMethods returns the external methods of index whose dependencies have changed, or were not recorded.
func ListStaleMethods(index *resume.ReplicateIndex, checker *dependency.Checker) []StaleMethod {
	var staleMethods []StaleMethod
	for method := range index.Plan.Methods {
		files, isComplete := index.GetDependencies(method)
		reason := checker.DescribeChange(files)
		if !isComplete {
			reason = "an earlier release stored it without recording which files it reads"
		}
		if reason != "" {
			staleMethods = append(staleMethods, StaleMethod{Method: method, Reason: reason})
		}
	}
	return staleMethods
}

// CheckConsistency returns an error if the replicates of an external method in index were computed from different
// versions of a file.
func CheckConsistency(index *resume.ReplicateIndex) error {
	for m, method := range index.Plan.Methods {
		files, _ := index.GetDependencies(m)
		if contradiction := dependency.DescribeContradiction(files); contradiction != "" {
			return fmt.Errorf("conflict in %s: %s; run or submit the config again to recompute it", method.Name, contradiction)
		}
	}
	return nil
}

// RetireStaleMethods moves the stored replicates of the job's stale methods to the history directory, and says why.
func (j *Job) RetireStaleMethods(directory sweepdir.Directory, log io.Writer) error {
	var chunkNames, methodIDs []string
	for _, stale := range j.StaleMethods {
		method := j.Sweep.Methods[stale.Method]
		fmt.Fprintf(log, "%s is computed again, because %s.\n", method.Name, stale.Reason)
		chunkNames = append(chunkNames, stale.chunkNames...)
		methodIDs = append(methodIDs, method.ID)
	}
	return directory.RetireMethods(slices.Compact(slices.Sorted(slices.Values(chunkNames))), methodIDs)
}
