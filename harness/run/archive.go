package run

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/eigenlab/eigenlab/harness/internal/archive"
	"github.com/eigenlab/eigenlab/harness/internal/plan"
	"github.com/eigenlab/eigenlab/internal/atomicfile"
	"github.com/eigenlab/eigenlab/internal/inputerr"
)

// WriteArchive writes the complete sweep or paper in directory, with its inputs and a README, as the zip file at path. The same directory always
// gives the same bytes. It returns an error if an input or an output is missing or has changed.
func (e *Engine) WriteArchive(directory, path string) error {
	if !strings.EqualFold(filepath.Ext(path), ".zip") {
		return inputerr.Newf("--out must name a file that ends in .zip, not %q", path)
	}
	indices, err := e.readIndices(directory)
	if err == nil && len(indices) == 0 {
		err = inputerr.NewAt(directory, 0, 0, "contains no study")
	}
	if err != nil {
		return err
	}
	e, paperErr := e.openStoredPaper(directory)
	if paperErr != nil {
		return paperErr
	}
	a, err := archive.NewArchive(directory, e.listDatasets())
	if err != nil {
		return err
	}
	for _, sweepDirectory := range e.listVerifiedDirectories(directory) {
		index, err := readIndex(sweepDirectory)
		if err != nil {
			return err
		}
		experiment, _ := plan.FindCurrentExperiment(index.Plan, e.ListExperiments()) // another revision is archived without descriptions
		if err := a.AddSweep(sweepDirectory, index, experiment); err != nil {
			return err
		}
	}
	switch {
	case e.userPaper != nil:
		spec, _ := json.MarshalIndent(e.userPaper.PaperSpec, "", "  ") // it has only strings and integers, and JSON is YAML
		a.AddFile(archive.ProjectDirectory+"/paper.yaml", append(spec, '\n'))
		a.AddReadme(e.userPaper.Title, "eigenlab paper --from "+archive.ProjectDirectory+" --out .")
	case isPaperDirectory(directory):
		a.AddReadme("The studies of eigenlab's papers", "eigenlab paper --out .")
	default:
		a.AddReadme(cmp.Or(indices[""].Plan.Title, indices[""].Plan.Name), "eigenlab run .")
	}
	if home, err := os.UserHomeDir(); err == nil && filepath.Dir(home) != home {
		if name := a.FindIdentifyingFile([]string{home + string(filepath.Separator)}); name != "" {
			fmt.Fprintf(e.Log, "%s contains the path of your home directory, which can identify you. Make the path relative, and run the config again.\n", name)
		}
	}
	return atomicfile.WriteStream(path, func(w io.Writer) error { return a.WriteZip(w) })
}
