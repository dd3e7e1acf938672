// Package kernel implements the innermost numerical loops in AVX-512 assembly, AVX2 assembly and portable Go, and
// selects one of these levels at run time.
//
// The program in the directory gen generates the assembly and the dispatch functions. The assembly performs no bounds
// checks, so each exported function checks its slices before it dispatches. Rounding may differ between levels, but the
// results of one level are bitwise reproducible.
package kernel

//go:generate go run -C gen .

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/cpu"

	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// Level is an instruction set for which the kernels are implemented.
type Level int

// The levels, from slowest to fastest.
const (
	Portable Level = iota
	AVX2           // with FMA and BMI2
	AVX512         // F, DQ, BW and VL
)

// String returns the name of l, as EIGENLAB_KERNEL accepts it.
func (l Level) String() string { return [...]string{"portable", "avx2", "avx512"}[l] }

// levelEnvironmentVariable is the name of the environment variable that overrides the default level.
const levelEnvironmentVariable = "EIGENLAB_KERNEL"

var activeLevel, errRequestedLevel = selectLevel(os.Getenv(levelEnvironmentVariable), ListSupportedLevels())

// ListSupportedLevels returns the levels that this CPU supports, from slowest to fastest.
func ListSupportedLevels() []Level {
	x := &cpu.X86
	hasAVX2 := x.HasAVX2 && x.HasFMA && x.HasBMI2
	hasAVX512 := x.HasAVX512F && x.HasAVX512DQ && x.HasAVX512BW && x.HasAVX512VL
	switch {
	case !hasAVX2:
		return []Level{Portable}
	case !hasAVX512:
		return []Level{Portable, AVX2}
	default:
		return []Level{Portable, AVX2, AVX512}
	}
}

// selectLevel returns the level in supported whose name is name, ignoring case, or the fastest one if name is empty.
// For any other name it returns the fastest level and an input error.
func selectLevel(name string, supported []Level) (Level, error) {
	var names []string
	for _, level := range supported {
		names = append(names, level.String())
	}
	if i := slices.Index(names, strings.ToLower(name)); i >= 0 {
		return supported[i], nil
	}
	fastest := supported[len(supported)-1]
	if name == "" {
		return fastest, nil
	}
	return fastest, inputerr.Newf("%s is %q, but this CPU supports only: %s",
		levelEnvironmentVariable, name, strings.Join(names, ", "))
}

// GetActiveLevel returns the level in use. Initially this is the level that EIGENLAB_KERNEL names, or the fastest
// supported level.
func GetActiveLevel() Level { return activeLevel }

// CheckRequestedLevel returns an input error if EIGENLAB_KERNEL names a level that is unknown or that this CPU does not
// support.
func CheckRequestedLevel() error { return errRequestedLevel }

// SetActiveLevel switches to level, which must be supported. It is for tests, and must not be called while a kernel is
// running.
func SetActiveLevel(level Level) { activeLevel = ListSupportedLevels()[level] }

// GetLaneCount returns the number of float64 values in a SIMD vector at the active level. It is 4 for Portable.
func GetLaneCount() int {
	if activeLevel == AVX512 {
		return 8
	}
	return 4
}
