package run

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/internal/config"
	"github.com/eigenlab/eigenlab/harness/internal/sweepdir"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/outdir"
)

// storedPaperFile is the file of an output directory that contains a [userPaper].
const storedPaperFile = "paper.json"

// userPaper describes a paper that consists of a directory of configs.
type userPaper struct {
	config.PaperSpec
	Directory string   `json:"directory"` // the base name
	Studies   []string `json:"studies"`
}

// loadUserPaper returns an engine whose only paper is the one in directory, or e itself if directory is empty.
func (e *Engine) loadUserPaper(directory string) (*Engine, error) {
	if directory == "" {
		return e, nil
	}
	entries, err := os.ReadDir(directory)
	absolute, absErr := filepath.Abs(directory)
	if err != nil || absErr != nil {
		return nil, inputerr.Newf("--from: %w", errors.Join(err, absErr))
	}
	paper := &userPaper{Directory: filepath.Base(absolute)}
	specPath := filepath.Join(directory, "paper.yaml")
	var studies []File
	studiesByName := map[string]string{}
	for _, entry := range entries {
		file := File{Path: filepath.ToSlash(filepath.Join(directory, entry.Name()))}
		extension, name := strings.ToLower(filepath.Ext(file.Path)), strings.ToLower(file.GetName())
		switch {
		case entry.IsDir() || extension != ".yaml" && extension != ".yml" || strings.HasPrefix(entry.Name(), "."):
		case name == "environment": // the file of conda
		case name == "paper":
			specPath = file.Path
		case studiesByName[name] != "":
			return nil, inputerr.NewAt(file.Path, 0, 0, "has the same name as %s; a study is named after its file", studiesByName[name])
		default:
			if file.Data, err = config.ReadFile(file.Path); err != nil {
				return nil, err
			}
			studiesByName[name] = file.Path
			studies = append(studies, file)
			paper.Studies = append(paper.Studies, file.GetName())
		}
	}
	if paper.PaperSpec, err = config.LoadPaperSpec(specPath, func(spec config.CompositeSpec) error { return validateComposite(spec, studies) }); err != nil {
		return nil, err
	}
	if studies == nil {
		return nil, inputerr.NewAt(directory, 0, 0, "has no config beside paper.yaml")
	}
	return e.withUserPaper(paper, studies), checkClaimIDs(studies)
}

func validateComposite(spec config.CompositeSpec, studies []File) error {
	const maxPartCount = 26 // one for each letter
	var names []string
	for _, file := range studies {
		for _, name := range config.ReadOutline(file.Data).Figures {
			names = append(names, file.GetName()+"/"+name)
			if strings.EqualFold(name, spec.Name) {
				return harness.Invalid("name", "%s also has a figure called %s", file.Path, name)
			}
		}
	}
	if len(spec.Parts) == 0 || len(spec.Parts) > maxPartCount {
		return harness.Invalid("parts", "must list from 1 to %d figures", maxPartCount)
	}
	err := cmp.Or(chart.ValidateName("name", spec.Name), chart.ValidateLayout(spec.LayoutSpec))
	for i, part := range spec.Parts {
		err = cmp.Or(err, chart.ValidateOneOf(fmt.Sprintf("parts[%d]", i), part, names...))
	}
	return err
}

// buildComposites returns those figures of paper.yaml whose studies all have results.
func (p *userPaper) buildComposites(studiesByName map[string]*summary.Results) (charts []chart.Chart) {
	for _, spec := range p.Figures {
		var parts []chart.Chart
		for _, part := range spec.Parts {
			studyName, figureName, _ := strings.Cut(part, "/")
			if study := studiesByName[studyName]; study != nil {
				if i := slices.IndexFunc(study.Plan.Figures, func(f harness.FigureSpec) bool { return f.Name == figureName }); i >= 0 {
					parts = append(parts, chart.BuildFromSpec(study.Plan.Figures[i], study))
				}
			}
		}
		if len(parts) == len(spec.Parts) {
			c := chart.JoinCharts(parts)
			c.Name, c.Title, c.Caption = spec.Name, spec.Title, spec.Caption
			c.ApplyLayout(spec.LayoutSpec)
			charts = append(charts, c)
		}
	}
	return charts
}

func checkClaimIDs(studies []File) error {
	pathsByID := map[string]string{}
	for _, file := range studies {
		for _, id := range config.ReadOutline(file.Data).Claims {
			if other := pathsByID[strings.ToLower(id)]; other != "" && other != file.Path {
				return inputerr.NewAt(file.Path, 0, 0, "the claim %q is also declared in %s; the IDs of a paper's claims must differ", id, other)
			}
			pathsByID[strings.ToLower(id)] = file.Path
		}
	}
	return nil
}

// openStoredPaper is like loadUserPaper for the paper whose results are in directory. Its configs are those of the stored plans.
func (e *Engine) openStoredPaper(directory string) (*Engine, error) {
	data, err := os.ReadFile(filepath.Join(directory, storedPaperFile))
	if errors.Is(err, fs.ErrNotExist) {
		return e, nil
	}
	paper := &userPaper{}
	if err := errors.Join(err, json.Unmarshal(data, paper)); err != nil {
		return nil, inputerr.NewAt(filepath.Join(directory, storedPaperFile), 0, 0, "cannot be read: %w", err)
	}
	var studies []File
	for _, name := range paper.Studies {
		if p, err := sweepdir.ReadPlan(os.DirFS(filepath.Join(directory, studiesDirectory, filepath.Base(name)))); err == nil { // a study may not have run
			studies = append(studies, File{Path: name + ".yaml", Data: []byte(p.Config)})
		}
	}
	return e.withUserPaper(paper, studies), nil
}

func (e *Engine) withUserPaper(paper *userPaper, studies []File) *Engine {
	engine := *e
	engine.userPaper = paper
	engine.Papers = []Paper{{
		Citation: paper.Citation, Version: paper.Version, Caveat: paper.Caveat,
		Experiments: e.ListExperiments(), Datasets: e.listDatasets(), Studies: studies,
	}}
	return &engine
}

func (e *Engine) writeUserPaper(update *outdir.Update) error {
	if e.userPaper == nil {
		return nil
	}
	return update.WriteStream(storedPaperFile, func(w io.Writer) error { return json.NewEncoder(w).Encode(e.userPaper) })
}
