//go:build amd64 || arm64

package filetrace

import (
	"fmt"
	"maps"
	"os"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A seccomp filter must be installed between fork and exec, where Go runs no code of ours. StartCommand therefore starts
// this executable again under the name launcherName, which installs the filter and then executes the program.
const (
	launcherName   = "eigenlab-file-tracer"
	launcherSocket = 3 // the descriptor through which the launcher sends the filter's listener
)

func init() {
	const minArgumentCount = 3 // launcherName, the program's path, and its argv[0]
	if len(os.Args) >= minArgumentCount && os.Args[0] == launcherName {
		launchProgram(os.Args[1], os.Args[2:])
	}
}

// launchProgram replaces the process with the program at path. If the kernel refuses the filter, the program runs without
// it, and the parent receives no listener.
func launchProgram(path string, arguments []string) {
	const cannotExecuteStatus = 126
	runtime.LockOSThread() // the filter applies to the calling thread
	unix.CloseOnExec(launcherSocket)
	if listener, err := installFilter(); err == nil {
		_ = unix.Sendmsg(launcherSocket, []byte{0}, unix.UnixRights(listener), nil, 0) // fails only if the parent has exited
		_ = unix.Close(listener)
	}
	err := unix.Exec(path, arguments, os.Environ())
	fmt.Fprintf(os.Stderr, "cannot start %s: %v\n", arguments[0], err)
	os.Exit(cannotExecuteStatus)
}

// noArgument marks an argument that a system call does not have.
const noArgument = -1

// signature gives the indices of a system call's arguments.
type signature struct {
	directory, path, flags int
	mode                   Mode // applies if flags is noArgument
}

func listTracedCalls() map[uint32]signature {
	readAt := signature{directory: 0, path: 1, flags: noArgument}
	renameAt := signature{directory: 2, path: 3, flags: noArgument, mode: Write}
	calls := map[uint32]signature{
		unix.SYS_OPENAT:     {directory: 0, path: 1, flags: 2},
		unix.SYS_OPENAT2:    readAt,
		unix.SYS_NEWFSTATAT: readAt,
		unix.SYS_STATX:      readAt,
		unix.SYS_FACCESSAT:  readAt,
		unix.SYS_FACCESSAT2: readAt,
		unix.SYS_EXECVEAT:   readAt,
		unix.SYS_EXECVE:     {directory: noArgument, path: 0, flags: noArgument},
		unix.SYS_MKDIRAT:    {directory: 0, path: 1, flags: noArgument, mode: Write},
		unix.SYS_RENAMEAT:   renameAt,
		unix.SYS_RENAMEAT2:  renameAt,
	}
	maps.Copy(calls, architectureCalls)
	return calls
}

// installFilter makes the traced system calls of this thread notify the returned descriptor.
func installFilter() (listener int, err error) {
	const (
		numberOffset, architectureOffset = 0, 4 // in struct seccomp_data
		argumentsOffset, argumentBytes   = 16, 8
		load                             = unix.BPF_LD | unix.BPF_W | unix.BPF_ABS
		jumpIfEqual                      = unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K
	)
	allow := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_ALLOW}
	notify := unix.SockFilter{Code: unix.BPF_RET, K: unix.SECCOMP_RET_USER_NOTIF}
	filter := []unix.SockFilter{
		{Code: load, K: architectureOffset}, {Code: jumpIfEqual, K: auditArchitecture, Jt: 1}, allow,
		{Code: load, K: numberOffset},
	}
	// The C library implements fstat as one of these calls with AT_EMPTY_PATH, which names no file.
	for number, flagsIndex := range map[uint32]uint32{unix.SYS_NEWFSTATAT: 3, unix.SYS_STATX: 2} {
		hasEmptyPath := unix.SockFilter{Code: unix.BPF_JMP | unix.BPF_JSET | unix.BPF_K, K: unix.AT_EMPTY_PATH, Jf: 1}
		test := []unix.SockFilter{{Code: load, K: argumentsOffset + argumentBytes*flagsIndex}, hasEmptyPath, allow, notify}
		filter = append(append(filter, unix.SockFilter{Code: jumpIfEqual, K: number, Jf: uint8(len(test))}), test...)
	}
	for number := range listTracedCalls() {
		filter = append(filter, unix.SockFilter{Code: jumpIfEqual, K: number, Jf: 1}, notify)
	}
	filter = append(filter, allow)
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return 0, err
	}
	// SPEC_ALLOW keeps the kernel from enabling a speculation mitigation that would slow the program. WAIT_KILLABLE_RECV,
	// of Linux 5.19, keeps a signal from interrupting a waiting call with EINTR.
	const flags = unix.SECCOMP_FILTER_FLAG_NEW_LISTENER | unix.SECCOMP_FILTER_FLAG_SPEC_ALLOW
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]}
	for _, extraFlags := range []uintptr{unix.SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV, 0} {
		descriptor, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, flags|extraFlags, uintptr(unsafe.Pointer(&program)))
		if errno == 0 {
			return int(descriptor), nil
		}
		err = errno
	}
	return 0, err
}
