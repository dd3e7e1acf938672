// Package filetrace reports the files that a child process and its descendants access.
//
// On Linux it uses seccomp's user notifications (seccomp_unotify(2)), which need no privilege and work for programs in any
// language. A traced system call waits until the handler has returned, so the handler sees the file as the program will.
package filetrace

// Mode is the way in which a file is accessed.
type Mode int

// The modes of access.
const (
	Read      Mode = iota // opened for reading, executed, or tested for existence
	List                  // opened as a directory
	ReadWrite             // opened for both, without truncation
	Write                 // created, truncated, appended to, or replaced by a rename
)

// Handler receives the absolute path of each accessed file, which need not exist.
type Handler func(path string, mode Mode)
