package config

import (
	"cmp"
	"reflect"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// PaperSpec is the content of paper.yaml.
type PaperSpec struct {
	Title    string          `doc:"The title of the report."                      json:"title"`
	Citation string          `doc:"The authors, a comma, and the paper's title."  json:"citation,omitempty"`
	Version  string          `doc:"The version of the text that claims refer to." json:"version,omitempty"`
	Caveat   string          `doc:"A sentence that limits all findings."          json:"caveat,omitempty"`
	Figures  []CompositeSpec `json:"figures,omitempty"`
}

// CompositeSpec is a figure that joins figures of the paper's studies.
type CompositeSpec struct {
	Name    string   `json:"name"`
	Parts   []string `doc:"The figures, each as STUDY/FIGURE." json:"parts"`
	Title   string   `json:"title,omitempty"`
	Caption string   `json:"caption,omitempty"`
	harness.LayoutSpec
}

// LoadPaperSpec reads the paper.yaml at path. It passes each figure to validate, whose error may be a [harness.ParamError].
func LoadPaperSpec(path string, validate func(CompositeSpec) error) (spec PaperSpec, err error) {
	data, err := ReadFile(path)
	if err != nil {
		return spec, err
	}
	root, err := parseDocument(path, data, "the keys `title`, `citation` and `version`")
	if err != nil {
		return spec, err
	}
	if err := root.decodeValue("paper.yaml", reflect.ValueOf(&spec).Elem()); err != nil {
		return spec, err
	}
	spec.Citation = cmp.Or(spec.Citation, spec.Title)
	getName := func(figure CompositeSpec) string { return figure.Name }
	return spec, new(loader).readSpecs("figures", root.getValue("figures"), &spec.Figures, getName, func(figure CompositeSpec, _ *summary.Plan) error {
		return validate(figure)
	})
}
