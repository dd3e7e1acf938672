//go:build !unix

package cli

import (
	"os"
	"syscall"
)

func listStopSignals() []os.Signal { return []os.Signal{os.Interrupt, syscall.SIGTERM} }
