// Package interpreter finds the Python or R that runs a user's script.
package interpreter

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Language is the language of a script. Its value is the key of a config that names the interpreter.
type Language string

// The languages.
const (
	Python Language = "python"
	R      Language = "rscript"
)

// DetectLanguage returns the language that the extension of path denotes, or "" if it denotes none.
func DetectLanguage(path string) Language {
	return map[string]Language{".py": Python, ".r": R}[strings.ToLower(filepath.Ext(path))]
}

// FindExecutable returns the absolute path of the interpreter of language. If configured is not empty, it is a name in
// PATH or an absolute path. Otherwise the interpreter is that of the active virtualenv or conda environment, or the first in
// PATH.
func FindExecutable(language Language, configured string) (string, error) {
	if configured != "" {
		path, err := exec.LookPath(configured)
		if err != nil {
			return "", fmt.Errorf("cannot start %s: %w", configured, errors.Unwrap(err))
		}
		return filepath.Abs(path)
	}
	names := map[Language][]string{Python: {"python3", "python"}, R: {"Rscript"}}[language]
	var candidates []string
	for _, variable := range []string{"VIRTUAL_ENV", "CONDA_PREFIX"} {
		if prefix := os.Getenv(variable); prefix != "" {
			for _, subdirectory := range []string{"bin", "Scripts", "."} { // Windows uses the last two
				candidates = append(candidates, filepath.Join(prefix, subdirectory, names[len(names)-1]))
			}
		}
	}
	for _, candidate := range append(candidates, names...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return filepath.Abs(path)
		}
	}
	return "", fmt.Errorf("%s is not in PATH; install it, activate its environment, or name it with the config's key %q", names[0], language)
}
