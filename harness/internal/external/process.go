package external

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/term"

	"github.com/eigenlab/eigenlab/harness/internal/filetrace"
)

const (
	// exitGracePeriod is the time that a program has to exit after its standard input is closed.
	exitGracePeriod = time.Second
	// attachedStartupTime is added to the timeout of a program that runs for one request.
	attachedStartupTime = 10 * time.Second
	// outputGracePeriod is the time for which standard output is read after the program has exited, if a child holds it open.
	outputGracePeriod = 200 * time.Millisecond
)

// process is a running program.
type process struct {
	cmd         *exec.Cmd
	stdin       *os.File
	stdinReader *os.File // the program's end of stdin, which tells how much of a request is unread
	stderr      *stderrFile
	isTraced    bool
	done        chan struct{} // receives a value when the program prints DoneMarker
	exited      chan struct{} // closed when the program has exited
	cancel      context.CancelFunc
}

// startProcess starts the program. Cancelling ctx kills it.
func (p *Program) startProcess(ctx context.Context) (*process, error) {
	if p.CheckBeforeStart != nil {
		if err := p.CheckBeforeStart(); err != nil {
			return nil, err
		}
	}
	stderr, err := createStderrFile(p.scratchDirectory, p.Echo)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	cmd := exec.CommandContext(ctx, p.Command[0], p.Command[1:]...)
	running := &process{cmd: cmd, stderr: stderr, done: make(chan struct{}, 1), exited: make(chan struct{}), cancel: cancel}
	cmd.Dir = p.Directory
	cmd.Env = p.listVariables(cmd)
	cmd.WaitDelay = outputGracePeriod
	cmd.Stdout = &markerDetector{done: running.done}
	cmd.Stderr = stderr.file
	if p.Echo != nil {
		cmd.Stdout = io.MultiWriter(cmd.Stdout, p.Echo)
	}
	setProcessGroup(cmd)
	running.stdinReader, running.stdin, err = os.Pipe()
	cmd.Stdin = running.stdinReader
	if err == nil {
		running.isTraced, err = p.startCommand(cmd)
	}
	if err != nil {
		running.closeInput()
		stderr.Close()
		cancel()
		return nil, err
	}
	go func() {
		_ = cmd.Wait()   // the exit status is read from cmd.ProcessState
		_ = cmd.Cancel() // kills the children that the program has left
		close(running.exited)
	}()
	return running, nil
}

// untraceablePrograms run the method in a process that is not their descendant, or need privileges that tracing removes.
var untraceablePrograms = []string{"docker", "podman", "apptainer", "singularity", "sudo", "ssh", "srun"}

func (p *Program) startCommand(cmd *exec.Cmd) (isTraced bool, err error) {
	isUntraceable := slices.ContainsFunc(p.Command, func(word string) bool { return slices.Contains(untraceablePrograms, filepath.Base(word)) })
	if p.Recorder == nil || isUntraceable || os.Getenv("EIGENLAB_TRACE") == "0" {
		return false, cmd.Start()
	}
	return filetrace.StartCommand(cmd, func(path string, mode filetrace.Mode) {
		if !p.isScratchFile(path) {
			p.Recorder.RecordAccess(path, mode)
		}
	})
}

// listVariables returns the environment of cmd, in which the last entry for a variable takes precedence.
func (p *Program) listVariables(cmd *exec.Cmd) []string {
	return slices.Concat(listDefaultVariables(), cmd.Environ(), p.Variables)
}

// RunAttached runs the program until it exits, with the user's standard input and with its output sent to p.Echo, so that a
// debugger can be used. p.Timeout does not apply if isInteractive is true or standard input is a terminal.
func (p *Program) RunAttached(ctx context.Context, isInteractive bool) error {
	if !isInteractive && !term.IsTerminal(int(os.Stdin.Fd())) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, p.Timeout+attachedStartupTime, fmt.Errorf("no response within the timeout of %v", p.Timeout))
		defer cancel()
	}
	cmd := exec.CommandContext(ctx, p.Command[0], p.Command[1:]...)
	cmd.Dir = p.Directory
	cmd.Env = p.listVariables(cmd)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, p.Echo, p.Echo
	cmd.WaitDelay = outputGracePeriod
	if err := cmd.Run(); err != nil {
		return &Error{Cause: cmp.Or(context.Cause(ctx), fmt.Errorf("the program exited without a response (%w)", err)).Error()}
	}
	return nil
}

// listDefaultVariables returns the environment variables that a program has unless the user's environment sets them.
func listDefaultVariables() []string {
	variables := []string{
		"PYTHONUNBUFFERED=1",
		// Python validates cached bytecode by size and whole seconds, so it can miss a quick edit.
		"PYTHONDONTWRITEBYTECODE=1",
		// By default Python prints a warning only once, so the affected replicates could not be counted.
		"PYTHONWARNINGS=always::UserWarning,always::RuntimeWarning",
	}
	// Every core already has a worker, so numerical libraries default to one thread. These variables override each other,
	// so none is set if the user has set one.
	threadVariables := []string{"OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"}
	if !slices.ContainsFunc(threadVariables, func(name string) bool { return os.Getenv(name) != "" }) {
		for _, name := range threadVariables {
			variables = append(variables, name+"=1")
		}
	}
	return variables
}

// writeRequest sends a request, and returns the time at which it did.
func (r *process) writeRequest(request []byte) time.Time {
	const minPipeCapacity = 4096
	select {
	case <-r.done: // discards an extra DoneMarker from the previous request
	default:
	}
	requestTime := time.Now()
	// A write fails only if the program has exited, which the caller detects. A long one may block until the timeout.
	writtenCount, _ := r.stdin.Write(request[:min(len(request), minPipeCapacity)])
	if writtenCount < len(request) {
		go func() { _, _ = r.stdin.Write(request[writtenCount:]) }()
	}
	return requestTime
}

// hasEnded reports whether the program has responded or exited.
func (r *process) hasEnded() bool {
	select {
	case <-r.exited:
		return true
	default:
		return len(r.done) > 0
	}
}

func (r *process) killGroup() {
	r.cancel()
	<-r.exited
	r.closeInput()
}

func (r *process) closeInput() {
	_ = r.stdinReader.Close()
	_ = r.stdin.Close()
}
