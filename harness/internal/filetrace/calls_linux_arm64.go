package filetrace

import "golang.org/x/sys/unix"

const auditArchitecture = unix.AUDIT_ARCH_AARCH64

var architectureCalls map[uint32]signature
