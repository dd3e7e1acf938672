package slurm

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// completionMessage starts the line that a task logs when it has computed its shard.
const completionMessage = "Computed "

// DescribeTaskFailure quotes the end of the log of a task that did not finish, from the latest submission for the sweep in
// directory. It returns "" if there is no such log.
func DescribeTaskFailure(directory string) string {
	const maxQuotedLineCount = 5
	var snapshotDirectory string
	for number := 1; ; number++ {
		next := filepath.Join(directory, submissionsDirectory, strconv.Itoa(number))
		if _, err := os.Stat(next); err != nil {
			break
		}
		snapshotDirectory = next
	}
	logNames, _ := fs.Glob(os.DirFS(snapshotDirectory), "task-*.log") // none without a submission
	var failedNames, firstLines []string
	for _, name := range logNames {
		text, _ := os.ReadFile(filepath.Join(snapshotDirectory, name)) // an unreadable log counts as a failure
		if strings.Contains(string(text), completionMessage) {
			continue
		}
		if failedNames = append(failedNames, name); len(failedNames) == 1 {
			firstLines = strings.Split(strings.TrimSpace(string(text)), "\n")
		}
	}
	if failedNames == nil {
		return ""
	}
	return fmt.Sprintf("%d of %d tasks with a log did not finish. %s ends with:\n%s", len(failedNames), len(logNames),
		filepath.Join(snapshotDirectory, failedNames[0]), strings.Join(firstLines[max(len(firstLines)-maxQuotedLineCount, 0):], "\n"))
}
