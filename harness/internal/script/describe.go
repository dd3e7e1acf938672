package script

import (
	"context"
	"slices"
	"time"

	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// Function describes a function of a script.
type Function struct {
	Name       string      `json:"name"`
	Line       int         `json:"line"` // 0 if the function is defined in another file
	Parameters []Parameter `json:"parameters"`
	IsVariadic bool        `json:"variadic"` // it accepts any named argument
	// IsInstalled is true for a function that the script imports from an installed package.
	IsInstalled bool `json:"installed"`
	// LoadError is set if the function's body uses a package that is missing.
	LoadError *locatedError `json:"load_error"`
}

// Parameter is a named parameter of a function.
type Parameter struct {
	Name       string `json:"name"`
	IsRequired bool   `json:"required"`
}

// HasParameter reports whether the function has a parameter called name after its first positionalCount ones.
func (f Function) HasParameter(name string, positionalCount int) bool {
	return slices.IndexFunc(f.Parameters, func(p Parameter) bool { return p.Name == name }) >= positionalCount
}

// ListFunctions loads the script, and returns its functions in the order of their definitions. If the script cannot be
// loaded, the error names its line.
func (d *Driver) ListFunctions(ctx context.Context, timeout time.Duration) ([]Function, error) {
	result, err := d.sendRequest(ctx, &request{Action: describeAction}, timeout)
	if err != nil {
		return nil, inputerr.NewAt(d.Path, 0, 0, "cannot be loaded by %s: %w", d.Interpreter, err)
	}
	return result.Functions, d.convertLoadError(result.LoadError)
}

// CheckPackages returns an error if f uses a package that is missing.
func (d *Driver) CheckPackages(f Function) error { return d.convertLoadError(f.LoadError) }

func (d *Driver) convertLoadError(e *locatedError) error {
	if e == nil {
		return nil
	}
	return inputerr.NewAt(d.Path, e.Line, 0, "%s (the interpreter is %s)", e.Message, d.Interpreter)
}
