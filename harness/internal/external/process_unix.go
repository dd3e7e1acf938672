//go:build unix

package external

import (
	"errors"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// setProcessGroup makes cmd start in a new process group, so that Ctrl-C in the terminal does not reach it and
// cancellation also kills its child processes.
func setProcessGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}

// wasKilled reports whether the process was terminated by an external signal, such as that of a scheduler or the
// out-of-memory killer, as opposed to crashing.
func wasKilled(state *os.ProcessState) bool {
	// A shell reports the signal that terminated its child as this offset plus the signal number.
	const signalStatusOffset = 128
	status, _ := state.Sys().(syscall.WaitStatus)
	signal := syscall.Signal(status.ExitStatus() - signalStatusOffset)
	if status.Signaled() {
		signal = status.Signal()
	}
	switch signal {
	case syscall.SIGKILL, syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGUSR1, syscall.SIGXCPU:
		return true
	default:
		return false
	}
}

// hasUnreadInput reports whether the program has not read all of its request yet.
func (r *process) hasUnreadInput() bool {
	descriptors := []unix.PollFd{{Fd: int32(r.stdinReader.Fd()), Events: unix.POLLIN}}
	_, err := unix.Poll(descriptors, 0)
	return errors.Is(err, unix.EINTR) || descriptors[0].Revents&unix.POLLIN != 0
}
