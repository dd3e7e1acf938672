// Package kerneltest runs tests at every instruction set level of package kernel.
package kerneltest

import (
	"testing"

	"github.com/eigenlab/eigenlab/internal/kernel"
)

// RunAtEachLevel runs test as a subtest for each level that this CPU supports, or only for the active level with
// -short. The level is a global variable, so the test must not call t.Parallel.
func RunAtEachLevel(t *testing.T, test func(t *testing.T)) {
	t.Helper()
	defer kernel.SetActiveLevel(kernel.GetActiveLevel())
	for _, level := range SelectCases(kernel.ListSupportedLevels(), kernel.GetActiveLevel()) {
		kernel.SetActiveLevel(level)
		t.Run(level.String(), test)
	}
}

// SelectCases returns allCases, or shortCases with -short. CI runs the short tests on an emulated CPU, which is
// hundreds of times slower.
func SelectCases[T any](allCases []T, shortCases ...T) []T {
	if testing.Short() {
		return shortCases
	}
	return allCases
}
