package filetrace

import "golang.org/x/sys/unix"

const auditArchitecture = unix.AUDIT_ARCH_X86_64

// architectureCalls are the traced system calls that arm64 does not have.
var architectureCalls = map[uint32]signature{
	unix.SYS_OPEN:   {directory: noArgument, path: 0, flags: 1},
	unix.SYS_STAT:   {directory: noArgument, path: 0, flags: noArgument},
	unix.SYS_ACCESS: {directory: noArgument, path: 0, flags: noArgument},
	unix.SYS_CREAT:  {directory: noArgument, path: 0, flags: noArgument, mode: Write},
	unix.SYS_MKDIR:  {directory: noArgument, path: 0, flags: noArgument, mode: Write},
	unix.SYS_RENAME: {directory: noArgument, path: 1, flags: noArgument, mode: Write},
}
