// Package memory detects how much memory this process may use, and parses memory sizes.
package memory

import (
	"cmp"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// unlimitedBytes is the limit that is assumed when none can be detected.
const unlimitedBytes = 1e15

// DetectLimit returns the minimum of the memory of the machine, the container, the Slurm job and `ulimit -v`, in bytes.
func DetectLimit() float64 {
	limit := unlimitedBytes
	for _, provider := range []memlimit.Provider{memlimit.FromSystem, memlimit.FromCgroup} {
		if bytes, err := provider(); err == nil {
			limit = min(limit, float64(bytes))
		}
	}
	cpuCount, _ := strconv.Atoi(cmp.Or(os.Getenv("SLURM_CPUS_ON_NODE"), os.Getenv("SLURM_CPUS_PER_TASK"), "1"))
	return selectSmallestLimit(
		limit,
		ParseSize(os.Getenv("SLURM_MEM_PER_NODE")+"MiB"),
		ParseSize(os.Getenv("SLURM_MEM_PER_CPU")+"MiB")*float64(cpuCount),
		readThrottleLimit("/sys/fs/cgroup", "/proc/self/cgroup"),
		readAddressSpaceLimit(),
	)
}

// ParseSize converts a size such as 500MB, 2GiB or 8G to bytes. A unit without a B is binary, as it is for sbatch. It
// returns 0 if text is not a size with a unit.
func ParseSize(text string) float64 {
	text, hasByteSuffix := strings.CutSuffix(strings.ToUpper(text), "B")
	text, hasBinaryInfix := strings.CutSuffix(text, "I")
	base := 1024.0
	if hasByteSuffix && !hasBinaryInfix {
		base = 1000
	}
	for i, unit := range []string{"K", "M", "G", "T"} {
		number, hasUnit := strings.CutSuffix(text, unit)
		count, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if hasUnit && err == nil && count > 0 {
			return min(count*math.Pow(base, float64(i+1)), unlimitedBytes)
		}
	}
	return 0
}
