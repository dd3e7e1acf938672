package plan

import (
	"slices"

	"github.com/eigenlab/eigenlab/harness/internal/interpreter"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// Program is a process that a sweep starts in each worker: a family of commands, or the driver of one script.
type Program struct {
	Key       string   // unique in the sweep
	Command   []string // nil for a script
	Script    string   // the path of the script; empty for a command
	Inputs    []string // the names of the plan's inputs that the config names for it
	MethodIDs []string // the methods whose results depend on it
}

// scriptKeyPrefix distinguishes the key of a script from that of a family of commands.
const scriptKeyPrefix = "\x00"

// GetMethodKey returns the key of the program of an external method.
func GetMethodKey(method *summary.Method) string {
	if method.Command.Function != "" {
		return GetScriptKey(method.Command.Scripts[0])
	}
	return method.Family
}

// GetScriptKey returns the key of the program of the script that is the input called name.
func GetScriptKey(name string) string { return scriptKeyPrefix + name }

// ListPrograms returns the programs of the sweep, by key.
func (s *Sweep) ListPrograms() map[string]*Program {
	programs := map[string]*Program{}
	addProgram := func(p Program, methods ...summary.Method) {
		if programs[p.Key] == nil {
			programs[p.Key] = &p
		}
		for _, method := range methods {
			if program := programs[p.Key]; !slices.Contains(program.MethodIDs, method.ID) {
				program.MethodIDs = append(program.MethodIDs, method.ID)
			}
		}
	}
	addScript := func(name string, methods ...summary.Method) {
		addProgram(Program{Key: GetScriptKey(name), Script: s.Sources.Files[name], Inputs: []string{name}}, methods...)
	}
	for _, method := range s.Methods {
		switch {
		case method.Command == nil:
		case method.Command.Function != "":
			addScript(method.Command.Scripts[0], method)
		default:
			addProgram(Program{Key: method.Family, Command: s.Sources.Commands[method.ID], Inputs: method.Command.Scripts}, method)
		}
	}
	for _, name := range s.ListSharedScripts() {
		addScript(name, s.Methods...)
	}
	return programs
}

// FindInterpreter returns the path of the interpreter of language, which the config may name.
func (s Sources) FindInterpreter(language interpreter.Language) (string, error) {
	var configured string
	if command := s.Commands[string(language)]; command != nil {
		configured = command[0]
	}
	return interpreter.FindExecutable(language, configured)
}
