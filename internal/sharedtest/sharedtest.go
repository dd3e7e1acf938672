// Package sharedtest locates test dependencies outside the repository: files in the ../shared directory, and external
// programs. If a dependency is missing, the test is skipped, or fails if the environment variable CI is "true".
package sharedtest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// FindRepositoryRoot returns the nearest directory at or above the working directory that contains go.mod.
func FindRepositoryRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			t.Fatal("no go.mod in the working directory or any parent directory")
		}
		dir = filepath.Dir(dir)
	}
}

// FindFile returns the path of the file name in ../shared. name is slash-separated, such as "data/facts.json".
func FindFile(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(FindRepositoryRoot(t), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		ReportMissingDependency(t, "../shared/"+name)
	}
	return path
}

// ReadJSON decodes the JSON file name in ../shared into target.
func ReadJSON(t testing.TB, name string, target any) {
	t.Helper()
	data, err := os.ReadFile(FindFile(t, name))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, target); err != nil {
		t.Fatalf("%s: %v", name, err)
	}
}

// FindProgram returns the path of the executable name in PATH.
func FindProgram(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		ReportMissingDependency(t, name)
	}
	return path
}

// ReportMissingDependency skips the test because dependency is unavailable, or fails it if CI is "true".
func ReportMissingDependency(t testing.TB, dependency string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("missing test dependency, which is required when CI=true: %s", dependency)
	}
	t.Skipf("missing test dependency: %s", dependency)
}
