package script

import (
	"context"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	jsonv2 "encoding/json/v2"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/eigenlab/eigenlab/harness/internal/external"
	"github.com/eigenlab/eigenlab/harness/internal/interpreter"
)

var (
	//go:embed driver.py
	pythonDriver []byte
	//go:embed driver.R
	rDriver []byte
)

// Mode is the way in which a driver's process runs.
type Mode string

// The modes. In all except Serve, each request has a process of its own, which reads the user's standard input.
const (
	Serve  Mode = "serve"  // one process answers all requests
	Replay Mode = "replay" // Python stops at a breakpoint
	Debug  Mode = "debug"  // R does so too, and an error starts the debugger
)

// Driver is one worker's instance of a script. It is not safe for concurrent use.
type Driver struct {
	// Program runs the driver. Its Command is set by the first request.
	Program     *external.Program
	Interpreter string // the path of the executable
	Path        string // of the script
	Mode        Mode
	// RecordSoftware, if not nil, receives the versions of the interpreter and of the loaded packages.
	RecordSoftware func(name, version string)

	requestBuffer []byte
}

// response is a decoded response. numbers is the content of response.bin.
type response struct {
	responseHeader
	numbers []float64
}

// prepareProgram writes the driver into the scratch directory, sets the program's command, and returns that directory.
func (d *Driver) prepareProgram() (string, error) {
	directory, err := d.Program.CreateScratchDirectory()
	if err != nil || d.Program.Command != nil {
		return directory, err
	}
	if interpreter.DetectLanguage(d.Path) == interpreter.Python {
		path := filepath.Join(directory, "eigenlab_driver.py")
		d.Program.Command = []string{d.Interpreter, path, directory, d.Path, string(d.Mode)}
		return directory, os.WriteFile(path, pythonDriver, 0o600)
	}
	// Rscript parses an expression again after each of its lines, so the driver is parsed by a script of one line.
	const launcher = `eval(parse(file.path(Sys.getenv("EIGENLAB_SCRATCH"), "eigenlab_driver.R"), keep.source = FALSE))` + "\n"
	path := filepath.Join(directory, "eigenlab_launcher.R")
	d.Program.Command = []string{d.Interpreter, path}
	d.Program.Variables = []string{"EIGENLAB_SCRATCH=" + directory, "EIGENLAB_SCRIPT=" + d.Path, "EIGENLAB_MODE=" + string(d.Mode), "R_ENABLE_JIT=0"}
	if os.Getenv("R_DEFAULT_PACKAGES") == "" {
		d.Program.Variables = append(d.Program.Variables, "R_DEFAULT_PACKAGES=datasets,utils,grDevices,graphics,stats")
	}
	if d.Mode == Debug { // Rscript is never interactive, and so ignores browser()
		d.Program.Command = []string{filepath.Join(filepath.Dir(d.Interpreter), "R"), "--quiet", "--no-save", "--no-restore", "--interactive"}
		d.Program.Variables = append(d.Program.Variables, "R_PROFILE_USER="+path)
	}
	return directory, errors.Join(os.WriteFile(path, []byte(launcher), 0o600), os.WriteFile(filepath.Join(directory, "eigenlab_driver.R"), rDriver, 0o600))
}

func (d *Driver) writeRequest(directory string, r *request) error {
	text, err := jsonv2.Marshal(r) // unlike package json, it encodes nil slices and maps as empty ones
	if err == nil && interpreter.DetectLanguage(d.Path) == interpreter.R {
		var value any
		err = json.Unmarshal(text, &value)
		text = append(appendRValue(nil, value), '\n')
	}
	_ = os.Remove(filepath.Join(directory, "response.json")) // it is absent before the first request
	return errors.Join(err,
		external.OverwriteFile(filepath.Join(directory, "request.txt"), text),
		external.OverwriteFile(filepath.Join(directory, "request.bin"), r.data))
}

// sendRequest returns the driver's response to r. An [*external.Error] means that the process has failed, or has not
// responded within timeout.
func (d *Driver) sendRequest(ctx context.Context, r *request, timeout time.Duration) (*response, error) {
	directory, err := d.prepareProgram()
	if err == nil {
		err = d.writeRequest(directory, r)
	}
	if err != nil {
		return nil, d.Program.NewError(err.Error(), true)
	}
	d.Program.Timeout = timeout
	if d.Mode == Serve {
		_, err = d.Program.ExchangeLine(ctx, []byte{'\n'})
	} else {
		err = d.Program.RunAttached(ctx, d.Mode == Debug)
	}
	if err != nil {
		return nil, err
	}
	result, err := readResponse(directory)
	if err != nil {
		return nil, d.Program.NewError("the script's process gave no valid response: "+err.Error(), false)
	}
	for name, version := range result.Software {
		if d.RecordSoftware != nil {
			d.RecordSoftware(name, version)
		}
	}
	if e := result.LoadError; e != nil && r.Action != describeAction {
		return nil, d.Program.NewError(fmt.Sprintf("%s:%d: %s", filepath.Base(d.Path), e.Line, e.Message), true)
	}
	return result, nil
}

func readResponse(directory string) (*response, error) {
	result := &response{}
	header, headerErr := os.ReadFile(filepath.Join(directory, "response.json"))
	data, dataErr := os.ReadFile(filepath.Join(directory, "response.bin"))
	if err := errors.Join(headerErr, dataErr); err != nil {
		return nil, err
	}
	result.numbers = make([]float64, len(data)/doubleBytes)
	for i := range result.numbers {
		result.numbers[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[doubleBytes*i:]))
	}
	return result, json.Unmarshal(header, &result.responseHeader)
}

// callStatus is the error and the warning of one call.
type callStatus struct {
	err     error
	warning string
}

// listStatuses returns the status of each of the count calls of r.
func (d *Driver) listStatuses(r *response, count int) []callStatus {
	const maxMessageBytes = 4000
	shorten := func(message string) string {
		message = d.Program.RedactPaths(message)
		return strings.ToValidUTF8(message[:min(len(message), maxMessageBytes)], "")
	}
	statuses := make([]callStatus, count)
	for _, e := range r.Errors {
		statuses[e.Index].err = &external.Error{Cause: shorten(e.Message), Retryable: e.Retry}
	}
	for _, w := range r.Warnings {
		if w.Index < count && statuses[w.Index].warning == "" {
			statuses[w.Index].warning = shorten(w.Message)
		}
	}
	return statuses
}

// isProcessFailure reports whether err is a crash or a timeout, after which the calls of a batch are repeated one by one to
// find the one that caused it.
func isProcessFailure(ctx context.Context, err error) bool {
	_, isExternal := errors.AsType[*external.Error](err)
	return isExternal && ctx.Err() == nil
}

func convertSeconds(seconds float64) time.Duration {
	return time.Duration(seconds * float64(time.Second))
}
