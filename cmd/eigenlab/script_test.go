package main

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"eigenlab": main})
}

// TestScripts runs the program as users do. Besides testscript's commands, `exits N COMMAND...` checks an exit status,
// and `replace FILE OLD NEW` edits the first OLD in a file. The conditions [python] and [r] always hold in CI.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:       "testdata/scripts",
		Cmds:      map[string]func(*testscript.TestScript, bool, []string){"exits": assertExitStatus, "replace": replaceInFile},
		Condition: func(name string) (bool, error) { return hasInterpreter(name) || os.Getenv("CI") != "", nil },
	})
}

// hasInterpreter reports whether the language, python or r, can run scripts.
func hasInterpreter(language string) bool {
	command := map[string][]string{"python": {"python3", "-c", "import numpy"}, "r": {"Rscript", "--version"}}[language]
	return exec.Command(command[0], command[1:]...).Run() == nil
}

func assertExitStatus(ts *testscript.TestScript, _ bool, args []string) {
	status := "0"
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		status = fmt.Sprint(err)
		if exit, ok := err.(*exec.ExitError); ok { //nolint:errorlint // Exec does not wrap it.
			status = strconv.Itoa(exit.ExitCode())
		}
	}
	if status != args[0] {
		ts.Fatalf("exit status %s, expected %s", status, args[0])
	}
}

func replaceInFile(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o600))
}
