// Package cli is the eigenlab command line for a list of papers. Its commands parse flags, call package run, and print
// the results. A program with its own papers needs only
//
//	func main() { cli.Main(mrggpaper.NewPaper(), pcapaper.NewPaper(), newMyPaper()) }
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/kernel"
)

// Paper is a [run.Paper] with its additions to the command line.
type Paper struct {
	run.Paper
	// Topics are further sections of `eigenlab list`.
	Topics []Topic
	// NewCommands returns the paper's own commands. It may be nil.
	NewCommands func(engine *run.Engine) []*cobra.Command
}

// Topic is a section of `eigenlab list` that shows the variants of a parameter.
type Topic struct {
	Name  string // such as "spectra"
	Param string // such as "spectrum"
}

// The exit statuses other than 0.
const (
	exitFailure      = 1 // a run or a check failed
	exitInvalidInput = 2
)

// Main runs the command that os.Args specifies, and exits.
func Main(papers ...Paper) {
	root := NewRootCommand(papers...)
	// Cobra returns usage errors and the errors of commands alike. Only the latter occur after this hook has passed.
	isUsageValid := false
	prepare := root.PersistentPreRunE
	root.PersistentPreRunE = func(cmd *cobra.Command, args []string) error {
		if err := errors.Join(cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups()); err != nil {
			return err
		}
		isUsageValid = true
		return prepare(cmd, args)
	}
	stdout := &checkedWriter{writer: os.Stdout}
	root.SetOut(stdout)
	ctx := handleStopSignals()
	cmd, err := root.ExecuteContextC(ctx)
	err = cmp.Or(err, stdout.err, context.Cause(ctx))
	if err == nil {
		os.Exit(0)
	}
	fmt.Fprintln(os.Stderr, "eigenlab:", err)
	if !isUsageValid {
		fmt.Fprintf(os.Stderr, "See '%s --help'.\n", cmd.CommandPath())
	}
	if !isUsageValid || run.IsInputError(err) {
		os.Exit(exitInvalidInput)
	}
	os.Exit(exitFailure)
}

// NewRootCommand returns the command tree that [Main] executes.
func NewRootCommand(papers ...Paper) *cobra.Command {
	engine := run.NewEngine()
	var topics []Topic
	description := "Eigenlab runs reproducible simulation studies, tests claims about their results, and draws their figures.\n" +
		"This program contains the experiments of these papers:\n"
	for _, paper := range papers {
		engine.Papers = append(engine.Papers, paper.Paper)
		topics = append(topics, paper.Topics...)
		description += "\n  " + paper.Citation
	}
	root := &cobra.Command{
		Use:           "eigenlab",
		Long:          description,
		Version:       run.GetVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			engine.Log = cmd.ErrOrStderr()
			configureGarbageCollector(engine.MemoryBytes)
			return kernel.CheckRequestedLevel()
		},
	}
	root.AddCommand(
		newPaperCommand(engine), newRunCommand(engine), newMergeCommand(engine), newSubmitCommand(engine),
		newTaskCommand(engine), newStatusCommand(engine), newReportCommand(engine), newVerifyCommand(engine),
		newReplayCommand(engine), newCheckCommand(engine), newInitCommand(engine), newListCommand(engine, topics),
		newDiffCommand(engine), newArchiveCommand(engine), newSchemaCommand(engine),
	)
	for _, paper := range papers {
		if paper.NewCommands != nil {
			root.AddCommand(paper.NewCommands(engine)...)
		}
	}
	return root
}
