//go:build !linux

package kernel

// adviseHugePages does nothing on systems other than Linux.
func adviseHugePages([]byte) {}
