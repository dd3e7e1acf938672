package external

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// FindScripts returns the files that command, run in directory, names: its arguments that are files, and the
// executable if it is the user's program. missingIndex is the index in command of a
// script or executable that does not exist, or −1.
func FindScripts(directory string, command []string) (files []string, missingIndex int) {
	for i, argument := range command[1:] {
		path := resolvePath(directory, argument)
		switch {
		case slices.Contains(files, path):
		case isRegularFile(path):
			files = append(files, path)
		case isScriptName(argument):
			return nil, i + 1
		}
	}
	// An installed interpreter is given by its name, by an absolute path followed by a script, or by a symbolic link.
	program := resolvePath(directory, command[0])
	isInterpreter := filepath.Base(command[0]) == command[0] || files != nil && (filepath.IsAbs(command[0]) || isSymlink(program))
	switch {
	case isInterpreter || slices.Contains(files, program):
		return files, -1
	case !isRegularFile(program):
		return nil, 0
	}
	return append(files, program), -1
}

// resolvePath returns path if it is absolute, and otherwise path joined to directory.
func resolvePath(directory, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(directory, path)
}

func isRegularFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// isSymlink reports whether path is a symbolic link, as the interpreter in a Python virtual environment is.
func isSymlink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// isScriptName reports whether argument has the extension of a script, and is not inline code or an option with a
// value.
func isScriptName(argument string) bool {
	return slices.Contains([]string{".py", ".r", ".jl", ".sh"}, strings.ToLower(filepath.Ext(argument))) &&
		!strings.ContainsAny(argument, " =\n")
}
