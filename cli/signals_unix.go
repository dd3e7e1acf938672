//go:build unix

package cli

import (
	"os"
	"os/signal"
	"syscall"
)

// listStopSignals returns Ctrl-C, the warning and termination signals of Slurm, and SIGHUP unless nohup ignores it.
func listStopSignals() []os.Signal {
	signals := []os.Signal{os.Interrupt, syscall.SIGUSR1, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) {
		signals = append(signals, syscall.SIGHUP)
	}
	return signals
}
