package memory

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

const bytesPerKiB = 1024

// MeasurePeakBytes returns the sum of the peak resident memory of a process and of its descendants. It returns 0 on a
// system without /proc.
func MeasurePeakBytes(processID int) float64 {
	peakBytes := readNumber(fmt.Sprintf("/proc/%d/status", processID), `VmHWM:\s*(\d+)`) * bytesPerKiB
	childLists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", processID)) // the pattern is valid
	for _, childList := range childLists {
		text, _ := os.ReadFile(childList) // the thread may have exited
		for field := range strings.FieldsSeq(string(text)) {
			childID, _ := strconv.Atoi(field)
			peakBytes += MeasurePeakBytes(childID)
		}
	}
	return peakBytes
}

// readNumber returns the number that the first group of pattern matches in the file at path, or 0.
func readNumber(path, pattern string) float64 {
	text, _ := os.ReadFile(path) // an absent file has no match
	match := regexp.MustCompile(pattern).FindSubmatch(text)
	if match == nil {
		return 0
	}
	number, _ := strconv.ParseFloat(string(match[1]), 64)
	return number
}

// readThrottleLimit returns the smallest memory.high of this process's cgroup v2 and of its ancestors, or 0. The kernel
// throttles a process above it so heavily that it is a limit in effect.
func readThrottleLimit(cgroupRoot, membershipPath string) float64 {
	membership, _ := os.ReadFile(membershipPath) // absent outside Linux
	match := regexp.MustCompile(`(?m)^0::(/.*)$`).FindSubmatch(membership)
	if match == nil {
		return 0
	}
	var limits []float64
	for group := string(match[1]); ; group = filepath.Dir(group) {
		limits = append(limits, readNumber(filepath.Join(cgroupRoot, group, "memory.high"), `^(\d+)`))
		if group == filepath.Dir(group) {
			return selectSmallestLimit(limits...)
		}
	}
}

// readAddressSpaceLimit returns the memory that `ulimit -v` leaves for the heap, or 0 if there is no such limit. The Go
// runtime reserves much of the address space at its start, and then reserves arenas of 64 MiB, which it cannot reuse for a
// larger allocation.
func readAddressSpaceLimit() float64 {
	const usableFraction = 0.5
	limitBytes := readNumber("/proc/self/limits", `Max address space\s+(\d+)`)
	if limitBytes == 0 {
		return 0
	}
	reservedBytes := readNumber("/proc/self/status", `VmSize:\s*(\d+)`) * bytesPerKiB
	const arenaBytes = 64 << 20 // one is reserved already, and mostly free
	return usableFraction * (limitBytes - reservedBytes + arenaBytes)
}

// selectSmallestLimit returns the smallest positive element of limits, or 0.
func selectSmallestLimit(limits ...float64) float64 {
	smallest := 0.0
	for _, limit := range limits {
		if limit > 0 && (smallest == 0 || limit < smallest) {
			smallest = limit
		}
	}
	return smallest
}
