package run

import (
	"io/fs"
	"path"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
)

// Paper is everything that is needed to regenerate the figures of one paper and to test its claims. The names of its
// experiments, studies, claims and figures must differ from those of the other registered papers.
type Paper struct {
	Citation string // authors and title
	Version  string // the version of the text that the claims refer to
	// Caveat limits all findings, for example by saying which other versions were not checked.
	Caveat      string
	Experiments []harness.Experiment
	// Claims are evaluated together with those that the configs of Studies declare. They share one false-alarm budget,
	// [claim.FalseAlarmRate], which does not depend on the other papers.
	Claims []claim.Claim
	// Studies are the configs that `eigenlab paper` runs. A claim refers to one by its file name without the extension.
	Studies []File
	// Diagrams are figures that do not depend on a study.
	Diagrams []chart.Chart
	// Datasets lists the editions of the paper's public data, in order of preference.
	Datasets []harness.Dataset
	// Reference contains the reference results of Studies, as index.json and studies/NAME, or is nil. `eigenlab verify`
	// compares with them, and `eigenlab paper` redraws a study from them if its data set is not available.
	Reference fs.FS
	// Benchmarks are further configs that `eigenlab run` accepts by name.
	Benchmarks []File
	// Checks are the configs of `eigenlab check -- PROGRAM`. Each has one small cell and no methods, and is named after
	// its experiment.
	Checks []File
	// Examples are the files that `eigenlab init` writes.
	Examples []File
}

// File is a config or a script that is embedded in the program.
type File struct {
	Path string // slash-separated; shown in error messages
	Data []byte
}

// GetName returns the base name of the file without its extension.
func (f File) GetName() string { return strings.TrimSuffix(path.Base(f.Path), path.Ext(f.Path)) }

// collectFromPapers concatenates the lists that selectList returns for the registered papers.
func (e *Engine) collectFromPapers[T any](selectList func(Paper) []T) []T {
	var items []T
	for _, paper := range e.Papers {
		items = append(items, selectList(paper)...)
	}
	return items
}
