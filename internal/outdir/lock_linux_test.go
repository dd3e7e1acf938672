package outdir

import (
	"io"
	"os"
	"path/filepath"
	"testing"
)

// NFS grants an exclusive lock only on a file that is open for writing.
func TestLockFileIsOpenForWriting(t *testing.T) {
	directory, _ := filepath.EvalSymlinks(t.TempDir())
	unlock, err := AcquireLock(t.Context(), directory, "test", io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer unlock()
	links, _ := filepath.Glob("/proc/self/fd/*")
	for _, link := range links { // the permissions of a link show the mode of its descriptor
		target, _ := os.Readlink(link)
		if info, err := os.Lstat(link); err == nil && target == filepath.Join(directory, ".lock-test") && info.Mode()&0o200 != 0 {
			return
		}
	}
	t.Error("no writable descriptor refers to the lock file")
}
