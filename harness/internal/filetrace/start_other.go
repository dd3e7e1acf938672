//go:build !(linux && (amd64 || arm64))

package filetrace

import "os/exec"

// StartCommand starts cmd, and reports that it is not traced.
func StartCommand(cmd *exec.Cmd, _ Handler) (isTraced bool, err error) { return false, cmd.Start() }
