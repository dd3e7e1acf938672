// Package external runs methods that are implemented as separate programs, in any language.
//
// A program is started once for each worker. For every replicate it reads a request, one line of JSON, from its
// standard input. The request has the paths of the observation's .npy files and, under the key "answer", the path of
// the response file. The program writes its response to that file as JSON, and then prints [DoneMarker] on its standard
// output. What it writes to standard error meanwhile is a warning.
package external

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/internal/filetrace"
	"github.com/eigenlab/eigenlab/harness/internal/pathcode"
	"github.com/eigenlab/eigenlab/internal/memory"
)

// DoneMarker is the text that a program prints on its standard output after it has written its response.
const DoneMarker = "EIGENLAB_DONE"

// minStartupTimeout is the least time that a program has to start and read its first request.
const minStartupTimeout = 30 * time.Second

// resourceErrorPatterns are substrings of standard error that indicate exhausted memory or disk space.
var resourceErrorPatterns = []string{"MemoryError", "cannot allocate", "OutOfMemory", "bad_alloc", "No space left"}

// Error describes the failure of a program on one replicate.
type Error struct {
	Cause     string
	Stderr    string // the end of the program's standard error
	Retryable bool   // the cause is the machine's state, such as a timeout or a kill, and not the replicate's data
}

func (e *Error) Error() string {
	if e.Stderr == "" {
		return e.Cause
	}
	return e.Cause + "; the program's standard error ends with:\n" + e.Stderr
}

// RecorderError is an error of a [Recorder], which concerns all replicates.
type RecorderError struct{ error }

// Recorder is notified of the files that a program uses.
type Recorder interface {
	// RecordAccess receives each access of a traced process.
	RecordAccess(path string, mode filetrace.Mode)
	// RecordProject is called for a process that cannot be traced.
	RecordProject() error
	// ClaimResponse receives each new response file outside the scratch directory, and an identifier of its writer.
	ClaimResponse(path, writer string) error
}

// Program is one worker's instance of an external method. Its process is started on the first request, and restarted
// after it exits or times out. A Program is not safe for concurrent use.
type Program struct {
	Command   []string        // the executable and its arguments
	Directory string          // the working directory
	Variables []string        // further environment variables, as NAME=VALUE
	Params    json.RawMessage // sent with every request
	Timeout   time.Duration   // for each request, excluding the start-up
	// CheckBeforeStart, if not nil, is called before each start. Its error prevents the start, for example if a script
	// has been edited during the run.
	CheckBeforeStart func() error
	Recorder         Recorder // may be nil
	// Echo, if not nil, receives a copy of the program's standard output and standard error.
	Echo io.Writer

	scratchDirectory   string
	process            *process // nil if the program is not running
	stderr             string   // of the latest request
	hasStartupTimedOut bool
}

// Exchange describes one completed request.
type Exchange struct {
	RequestTime time.Time
	Elapsed     time.Duration // excluding the start-up
	Warning     string        // the end of the standard error that the request caused
}

// CheckExecutable returns an error if command[0] is not an executable file. A name without a path separator is looked
// up in PATH, and a relative path is resolved against directory.
func CheckExecutable(directory string, command []string) error {
	program := command[0]
	if filepath.Base(program) != program {
		program = resolvePath(directory, program)
	}
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("cannot start %s: %w", command[0], errors.Unwrap(err))
	}
	return nil
}

// SendRequest sends observation and seed to the program, and returns its response. The error of the response is an [*Error]
// or a [RecorderError].
func (p *Program) SendRequest(ctx context.Context, seed harness.Seed, observation harness.Message) harness.Response {
	request, err := p.prepareRequest(seed, observation)
	if err != nil {
		return harness.Response{Err: &Error{Cause: p.RedactPaths(err.Error()), Retryable: true}}
	}
	exchange, err := p.ExchangeLine(ctx, request)
	stderr := p.stderr
	response := harness.Response{
		Elapsed: exchange.Elapsed, Warning: exchange.Warning, Err: err,
		WrapError: func(err error) error { return p.newErrorWithOutput(err.Error(), stderr, false) },
	}
	if err != nil {
		return response
	}
	var arrayPaths []string
	response.Message, arrayPaths, err = readResponse(filepath.Join(p.scratchDirectory, responseFile), p.Directory)
	if claimErr := p.claimResponseFiles(arrayPaths, exchange.RequestTime); claimErr != nil {
		response.Err = RecorderError{claimErr}
	} else if err != nil {
		response.Err = response.WrapError(err)
	}
	return response
}

// ExchangeLine writes line to the program, which it starts if necessary, and waits at most p.Timeout for [DoneMarker]. Its
// error is an [*Error] or a [RecorderError].
func (p *Program) ExchangeLine(ctx context.Context, line []byte) (exchange Exchange, err error) {
	isStarting := p.process == nil
	if isStarting {
		p.process, err = p.startProcess(ctx)
		if err != nil {
			return exchange, &Error{Cause: p.RedactPaths(err.Error()), Retryable: true}
		}
	}
	running := p.process
	if isStarting && !running.isTraced && p.Recorder != nil {
		if err := p.Recorder.RecordProject(); err != nil {
			return exchange, RecorderError{err}
		}
	}
	exchange.RequestTime = running.writeRequest(line)
	var startupBytes int64
	var failure *Error
	start := exchange.RequestTime
	if isStarting {
		startupBytes, failure = p.waitForStartup()
		start = time.Now()
	}
	if failure == nil {
		failure = p.waitForResponse()
	}
	exchange.Elapsed = time.Since(start)
	p.stderr, exchange.Warning = running.stderr.takeOutput(startupBytes)
	exchange.Warning = p.RedactPaths(exchange.Warning)
	if p.process == nil {
		running.stderr.Close()
	}
	if failure != nil {
		return exchange, p.NewError(failure.Cause, failure.Retryable)
	}
	return exchange, nil
}

// waitForStartup waits until the new process has read its first request, and returns the size of its standard error at
// that time. After one timeout, later processes have only p.Timeout, so that a program that never reads fails quickly.
func (p *Program) waitForStartup() (stderrBytes int64, failure *Error) {
	const pollInterval = 500 * time.Microsecond
	timeout := p.Timeout
	if !p.hasStartupTimedOut {
		timeout = max(timeout, minStartupTimeout)
	}
	for deadline := time.Now().Add(timeout); time.Now().Before(deadline); time.Sleep(pollInterval) {
		size := p.process.stderr.limitSize()
		if !p.process.hasUnreadInput() || p.process.hasEnded() {
			return stderrBytes, nil
		}
		stderrBytes = size
	}
	p.hasStartupTimedOut = true
	p.killProcess()
	return 0, &Error{Cause: fmt.Sprintf("no response: the program did not read its first request within the timeout of %v", timeout), Retryable: true}
}

func (p *Program) waitForResponse() *Error {
	const stderrCheckInterval = 100 * time.Millisecond
	running := p.process
	timeout := time.NewTimer(p.Timeout)
	defer timeout.Stop()
	for {
		select {
		case <-running.done:
			return nil
		case <-running.exited:
			p.killProcess()
			if len(running.done) > 0 {
				return nil
			}
			state := running.cmd.ProcessState
			return &Error{Cause: "the program exited without a response (" + state.String() + ")", Retryable: wasKilled(state)}
		case <-timeout.C:
			p.killProcess()
			cause := fmt.Sprintf("no response within the timeout of %v", p.Timeout)
			if p.Params != nil { // the user's own program speaks the protocol
				cause += "; the program must print " + DoneMarker + " and flush its standard output"
			}
			return &Error{Cause: cause, Retryable: true}
		case <-time.After(stderrCheckInterval):
			running.stderr.limitSize()
		}
	}
}

// claimResponseFiles passes those of paths to p.Recorder that are outside the scratch directory and were written for the
// request at requestTime.
func (p *Program) claimResponseFiles(paths []string, requestTime time.Time) error {
	const timestampResolution = 20 * time.Millisecond // the kernel stamps files with a coarse clock
	for _, path := range paths {
		info, err := os.Stat(path)
		if err != nil || p.Recorder == nil || p.isScratchFile(path) || info.ModTime().Before(requestTime.Add(-timestampResolution)) {
			continue
		}
		if err := p.Recorder.ClaimResponse(path, filepath.Base(p.scratchDirectory)); err != nil {
			return err
		}
	}
	return nil
}

func (p *Program) isScratchFile(path string) bool {
	return strings.Contains(path, filepath.Base(p.scratchDirectory))
}

// NewError returns an Error with cause and the end of the standard error of the latest request.
func (p *Program) NewError(cause string, retryable bool) *Error {
	return p.newErrorWithOutput(cause, p.stderr, retryable)
}

// newErrorWithOutput returns an Error that is retryable if retryable is true or stderr contains one of resourceErrorPatterns.
func (p *Program) newErrorWithOutput(cause, stderr string, retryable bool) *Error {
	isResourceError := slices.ContainsFunc(resourceErrorPatterns, func(pattern string) bool { return strings.Contains(stderr, pattern) })
	return &Error{Cause: p.RedactPaths(cause), Stderr: p.RedactPaths(stderr), Retryable: retryable || isResourceError}
}

// RedactPaths makes the paths in the scratch and working directories relative, and removes the directories from all
// others, because they would identify the user or differ between runs.
func (p *Program) RedactPaths(text string) string {
	if text == "" {
		return ""
	}
	resolvedDirectory, _ := filepath.EvalSymlinks(p.Directory)
	for _, directory := range []string{p.scratchDirectory, resolvedDirectory, p.Directory} {
		if len(directory) > 1 {
			text = strings.ReplaceAll(text, directory+string(filepath.Separator), "")
		}
	}
	return pathcode.RedactPaths(text)
}

// MeasurePeakBytes returns the peak resident memory of the program's processes, or 0 if it is unknown.
func (p *Program) MeasurePeakBytes() float64 {
	if p.process == nil {
		return 0
	}
	return memory.MeasurePeakBytes(p.process.cmd.Process.Pid)
}

// killProcess kills the program and its child processes, and waits for it to exit.
func (p *Program) killProcess() {
	p.process.killGroup()
	p.process = nil
}

// Close closes the program's standard input, kills the program if it has not exited within one second, and removes the
// scratch directory.
func (p *Program) Close() {
	if running := p.process; running != nil {
		_ = running.stdin.Close()
		select {
		case <-running.exited:
		case <-time.After(exitGracePeriod):
		}
		p.killProcess()
		running.stderr.Close()
	}
	_ = os.RemoveAll(p.scratchDirectory)
}
