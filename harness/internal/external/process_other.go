//go:build !unix

package external

import (
	"os"
	"os/exec"
)

// setProcessGroup does nothing on this platform.
func setProcessGroup(*exec.Cmd) {}

// wasKilled reports whether the process exited with the Windows status STATUS_CONTROL_C_EXIT.
func wasKilled(state *os.ProcessState) bool {
	const statusControlCExit = 0xC000013A
	return uint32(state.ExitCode()) == statusControlCExit
}

// hasUnreadInput reports false, so on this platform the start-up counts towards the first replicate.
func (*process) hasUnreadInput() bool { return false }
