package memory

import (
	"os"
	"testing"
	"testing/fstest"
)

func TestThrottleLimitIsTheSmallestOfTheAncestors(t *testing.T) {
	root := t.TempDir()
	err := os.CopyFS(root, fstest.MapFS{
		"membership":      {Data: []byte("0::/a/b\n")},
		"a/memory.high":   {Data: []byte("1000\n")},
		"a/b/memory.high": {Data: []byte("max\n")},
	})
	if actual := readThrottleLimit(root, root+"/membership"); err != nil || actual != 1000 {
		t.Errorf("actual %v with error %v, expected 1000", actual, err)
	}
}

func TestSlurmMemoryPerCPULimitsTheProcess(t *testing.T) {
	t.Setenv("SLURM_MEM_PER_CPU", "10")
	t.Setenv("SLURM_CPUS_ON_NODE", "3")
	if actual := DetectLimit(); actual != 30<<20 {
		t.Errorf("actual %v, expected 30 MiB", actual)
	}
}
