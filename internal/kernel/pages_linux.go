package kernel

import "golang.org/x/sys/unix"

// adviseHugePages asks Linux to back memory with transparent huge pages.
func adviseHugePages(memory []byte) {
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // a failure affects only performance
}
