//go:build unix

package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const modelConfig = `experiment: pca
metrics: [excess_risk]
replicates: 4
sweep: {n: 20, p: 2, d: 1, spectrum: {kind: exponential, alpha: 1}}
methods: [plain, {kind: command, name: mine, run: [sh, method.sh]}]
`

// modelMethod responds with a fixed basis, whose weight it reads from helper.sh.
const modelMethod = `. ./helper.sh
while read -r request; do
  path=${request#*\"answer\":\"}
  echo "{\"basis\": [[1], [$weight]]}" >"${path%%\"*}"
  echo EIGENLAB_DONE
done
`

// projectDirectory is a working directory with a config and its scripts.
type projectDirectory struct {
	t    *testing.T
	path string
}

func newProjectDirectory(t *testing.T) projectDirectory {
	p := projectDirectory{t, t.TempDir()}
	p.writeFile("c.yaml", modelConfig)
	p.writeFile("method.sh", modelMethod)
	p.writeFile("helper.sh", "weight=0\n")
	return p
}

func (p projectDirectory) writeFile(name, text string) {
	p.t.Helper()
	if err := os.WriteFile(filepath.Join(p.path, name), []byte(text), 0o600); err != nil {
		p.t.Fatal(err)
	}
}

func (p projectDirectory) newCommand(arguments ...string) *exec.Cmd {
	cmd := exec.Command("eigenlab", arguments...)
	cmd.Dir = p.path
	return cmd
}

func (p projectDirectory) runCommand(arguments ...string) string {
	p.t.Helper()
	output, err := p.newCommand(arguments...).CombinedOutput()
	if err != nil {
		p.t.Fatalf("eigenlab %q: %v\n%s", arguments, err, output)
	}
	return string(output)
}

// readDerivedFiles returns the content of every file of an output directory that a run must reproduce, by name.
func (p projectDirectory) readDerivedFiles(directory string) map[string][]byte {
	files := os.DirFS(filepath.Join(p.path, directory))
	contents := map[string][]byte{}
	_ = fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, _ error) error {
		if slices.Contains([]string{"chunks", "timing", "history"}, name) {
			return fs.SkipDir
		}
		if !entry.IsDir() && name != "manifest.sha256" && !strings.HasPrefix(name, ".lock-") {
			contents[name], _ = fs.ReadFile(files, name)
		}
		return nil
	})
	return contents
}

func TestRandomCommandsLeaveOnlyCurrentFiles(t *testing.T) {
	const seedCount, stepCount = 2, 12
	for seed := range uint64(seedCount) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			p := newProjectDirectory(t)
			p.runCommand("run", "c.yaml", "--out", "o")
			userFiles := map[string]string{}
			for step := range stepCount {
				settings := []string{"replicates=4", "replicates=7", "n=[20, 30]", "seed=2", "methods=plain"}
				runInto := func(directory string, flags ...string) []string {
					return append([]string{"run", "c.yaml", "--out", directory, "--set", settings[0]}, flags...)
				}
				random.Shuffle(len(settings), func(i, j int) { settings[i], settings[j] = settings[j], settings[i] })
				switch random.IntN(5) {
				case 0:
					p.writeFile("helper.sh", fmt.Sprintf("weight=%d\n", step))
				case 1:
					p.writeFile("method.sh", fmt.Sprintf("%s# version %d\n", modelMethod, step))
				case 2:
					name := []string{"curves.csv", "notes.txt", "failures.csv"}[random.IntN(3)]
					userFiles[name] = fmt.Sprint("step ", step)
					p.writeFile("o/"+name, userFiles[name])
				case 3:
					killed := p.newCommand(runInto("o", "--set", "replicates=50")...)
					if err := killed.Start(); err != nil {
						t.Fatal(err)
					}
					time.Sleep(time.Duration(random.IntN(300)) * time.Millisecond)
					_ = killed.Process.Kill()
					_ = killed.Wait()
				}
				switch random.IntN(4) {
				case 0:
					p.runCommand(runInto("o")...)
				case 1:
					p.runCommand(runInto("o", "--no-figures")...)
				case 2:
					p.runCommand(runInto("o", "--no-figures")...)
					p.runCommand("report", "o")
				case 3:
					p.runCommand(runInto("o", "--shard", "0/2")...)
					p.runCommand(runInto("shard", "--shard", "1/2")...)
					p.runCommand("merge", "o", "shard", "--out", "o")
				}
				fresh := fmt.Sprint("fresh-", step)
				p.runCommand(runInto(fresh)...)
				expected := p.readDerivedFiles(fresh)
				for name, text := range userFiles {
					expected[name] = []byte(text)
				}
				actual := p.readDerivedFiles("o")
				for name, content := range expected {
					if _, isUserFile := userFiles[name]; (isUserFile || name == "summary.csv") && !bytes.Equal(actual[name], content) {
						t.Fatalf("step %d: %s is missing or differs", step, name)
					}
				}
				for name, content := range actual {
					if expectedContent, isExpected := expected[name]; !isExpected || !bytes.Equal(content, expectedContent) {
						t.Fatalf("step %d: %s differs from the file of a fresh directory", step, name)
					}
				}
				p.runCommand("verify", "o")
			}
		})
	}
}

func TestInterruptionSavesEachResponseAndEndsChildren(t *testing.T) {
	p := newProjectDirectory(t)
	// The fourth request interrupts the run.
	p.writeFile("method.sh", "sleep 60 &\necho $! >child\n"+strings.Replace(modelMethod, "  path=",
		"  count=$((count + 1))\n  [ $count = 4 ] && kill -INT $PPID && sleep 60\n  path=", 1))
	arguments := []string{"run", "c.yaml", "--out", "o", "--workers", "1", "--set", "replicates=40", "--set", "methods={kind: command, name: mine, run: [sh, method.sh]}"}
	if output, err := p.newCommand(arguments...).CombinedOutput(); err == nil {
		t.Fatalf("the interrupted run succeeded:\n%s", output)
	}
	if status := p.runCommand("status", "o"); !strings.Contains(status, "3 of 40 replicates are done") {
		t.Errorf("expected 3 saved replicates:\n%s", status)
	}
	text, _ := os.ReadFile(filepath.Join(p.path, "child"))
	childID, _ := strconv.Atoi(strings.TrimSpace(string(text)))
	state, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", childID))
	if isZombie := bytes.Contains(state, []byte(") Z ")); syscall.Kill(childID, 0) == nil && !isZombie {
		t.Errorf("the method's child %d is still running", childID)
	}
}

func TestChunkCountDoesNotGrowWithTheNumberOfSaves(t *testing.T) {
	const runCount, maxChunkCount = 20, 8
	p := newProjectDirectory(t)
	for i := range runCount {
		p.runCommand("run", "c.yaml", "--out", "o", "--no-figures", "--set", "methods=plain", "--set", fmt.Sprint("replicates=", i+1))
	}
	if chunks, _ := filepath.Glob(filepath.Join(p.path, "o/chunks/*")); len(chunks) > maxChunkCount {
		t.Errorf("%d chunks, expected at most %d", len(chunks), maxChunkCount)
	}
	p.runCommand("verify", "o", "--all")
}

// testdata/format-1 was written by commit b69aabc, and is never regenerated.
func TestFormat1DirectoryOpensReportsAndGrows(t *testing.T) {
	p := newProjectDirectory(t)
	if err := os.CopyFS(filepath.Join(p.path, "o"), os.DirFS("testdata/format-1")); err != nil {
		t.Fatal(err)
	}
	p.writeFile("o/curves.csv", "mine")
	p.runCommand("verify", "o", "--all")
	p.runCommand("report", "o")
	p.runCommand("verify", "o", "--all")
	output := p.runCommand("run", "c.yaml", "--out", "o", "--set", "methods=plain", "--set", "replicates=6")
	if files := p.readDerivedFiles("o"); !strings.Contains(output, "Computed 2 replicates; 4 were") || string(files["curves.csv"]) != "mine" {
		t.Errorf("expected 2 new replicates and the user's curves.csv:\n%s", output)
	}
}
