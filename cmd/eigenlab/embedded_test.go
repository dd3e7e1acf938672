package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"gopkg.in/yaml.v3"

	"github.com/eigenlab/eigenlab/cli"
	"github.com/eigenlab/eigenlab/configs"
	mrggpaper "github.com/eigenlab/eigenlab/experiments/mrgg/paper"
	pcapaper "github.com/eigenlab/eigenlab/experiments/pca/paper"
	"github.com/eigenlab/eigenlab/harness/run"
	"github.com/eigenlab/eigenlab/internal/sharedtest"
	"github.com/eigenlab/eigenlab/results"
)

func listPapers() []cli.Paper { return []cli.Paper{mrggpaper.NewPaper(), pcapaper.NewPaper()} }

func newEngine() *run.Engine {
	engine := &run.Engine{Workers: 2, Log: io.Discard}
	for _, paper := range listPapers() {
		engine.Papers = append(engine.Papers, paper.Paper)
	}
	return engine
}

func TestEveryEmbeddedFileBelongsToOnePaper(t *testing.T) {
	ownerCounts := map[string]int{}
	for _, paper := range listPapers() {
		for _, file := range slices.Concat(paper.Studies, paper.Benchmarks, paper.Checks, paper.Examples) {
			ownerCounts[file.Path]++
		}
	}
	for _, file := range configs.ReadFiles("*/*") {
		if ownerCounts[file.Path] != 1 {
			t.Errorf("%s belongs to %d papers, expected 1", file.Path, ownerCounts[file.Path])
		}
	}
}

func TestEmbeddedConfigsLoad(t *testing.T) {
	engine := newEngine()
	for _, file := range configs.ReadFiles("*/*.yaml") {
		for _, full := range []bool{false, true} {
			_, err := engine.LoadConfig(filepath.Join(sharedtest.FindRepositoryRoot(t), file.Path), run.ConfigOptions{Full: full, DataDirectory: t.TempDir()})
			if err != nil && !errors.Is(err, run.ErrDatasetNotFound) && !errors.Is(err, fs.ErrNotExist) {
				t.Error(err)
			}
		}
	}
}

// A study whose config or revision changes needs new reference results: see docs/architecture.md.
func TestReferenceResultsAreCurrent(t *testing.T) {
	engine := newEngine()
	referenceIndex, err := fs.ReadFile(results.OpenReference(), "index.json")
	if err != nil {
		t.Fatal(err)
	}
	checkStudies := func(t *testing.T, dataDirectory string, isDataAvailable bool) {
		for _, file := range configs.ReadFiles("paper/*") {
			sweep, err := engine.ParseConfig(file, run.ConfigOptions{DataDirectory: dataDirectory})
			if errors.Is(err, run.ErrDatasetNotFound) && !isDataAvailable {
				continue
			}
			if err != nil {
				t.Fatal(err)
			}
			if !bytes.Contains(referenceIndex, []byte(sweep.ComputeHash())) {
				t.Errorf("results/reference has no results for the current %s", file.Path)
			}
		}
	}
	t.Run("simulated", func(t *testing.T) { checkStudies(t, t.TempDir(), false) })
	t.Run("with data", func(t *testing.T) { checkStudies(t, sharedtest.FindFile(t, "data"), true) })
}

func TestSchemaAcceptsEmbeddedConfigsAndRejectsMistakes(t *testing.T) {
	asJSON := func(value any) any {
		text, err := json.Marshal(value)
		if err == nil {
			value, err = jsonschema.UnmarshalJSON(bytes.NewReader(text))
		}
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("schema.json", asJSON(newEngine().BuildSchema())); err != nil {
		t.Fatal(err)
	}
	schema := compiler.MustCompile("schema.json")
	validate := func(text []byte) error {
		var value any
		if err := yaml.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		return schema.Validate(asJSON(value))
	}
	for _, file := range configs.ReadFiles("*/*.yaml") {
		if err := validate(file.Data); err != nil {
			t.Errorf("%s: %v", file.Path, err)
		}
	}
	const good = "{experiment: pca, sweep: {n: 9, p: 4, d: 2, spectrum: {kind: spiked, gap: 1}}, metrics: [excess_risk], methods: plain}"
	if err := validate([]byte(good)); err != nil {
		t.Error(err)
	}
	for right, wrong := range map[string]string{"n: 9": "n: 2.5", "d: 2": "d: 0", "gap": "alpha", "excess_risk": "envelope_l2", "plain": "paper", "metrics": "metric"} {
		if validate([]byte(strings.Replace(good, right, wrong, 1))) == nil {
			t.Errorf("%s is accepted", wrong)
		}
	}
}
