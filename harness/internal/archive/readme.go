package archive

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/internal/script"
	"github.com/eigenlab/eigenlab/harness/summary"
	"github.com/eigenlab/eigenlab/internal/humanize"
)

// AddReadme adds README.md, which describes the studies in the order of Morris, White and Crowther (2019). runCommand resumes or extends them.
func (a *Archive) AddReadme(title, runCommand string) {
	var b strings.Builder
	fmt.Fprintf(&b, "# %s\n\nThis directory is a result directory of eigenlab. `inputs` has the configs, scripts and data, and each `replicates.csv` "+
		"has every replicate.\n\n## Reproducing the results\n\nInstall eigenlab and the software that is listed below, and run these commands in this "+
		"directory.\n\n```sh\neigenlab verify . --all   # recomputes every replicate, and compares it with the stored one\n"+
		"eigenlab report .         # draws the figures and report.html\n%s --set replicates=%d   # extends the results\n```\n",
		formatLine(title), runCommand, 2*a.studies[0].index.Plan.Replicates.Max)
	for _, s := range a.studies {
		heading := "##"
		if s.name != "." {
			fmt.Fprintf(&b, "\n## The study in `%s`\n", s.name)
			heading = "###"
		}
		for _, section := range []struct {
			title string
			items []string
		}{
			{"Aims", s.listAims()}, {"Data-generating model", s.describeModel()}, {"Methods", s.describeMethods()}, {"Metrics", s.describeMetrics()},
			{"Inputs", s.inputs}, {"Software, hardware and running time", s.describeEnvironment()},
		} {
			if section.items != nil {
				fmt.Fprintf(&b, "\n%s %s\n\n", heading, section.title)
			}
			for _, item := range section.items {
				b.WriteString("- " + formatLine(item) + "\n")
			}
		}
	}
	a.AddFile("README.md", []byte(b.String()))
}

// formatLine returns label as one line of Markdown, in which it cannot start HTML.
func formatLine(label string) string {
	return strings.ReplaceAll(strings.Join(strings.Fields(chart.FormatPlainText(label)), " "), "<", "&lt;")
}

func (s study) listAims() []string {
	p := s.index.Plan
	aims := []string{cmp.Or(p.Description, p.Title, "The study measures "+strings.Join(p.ListMetricNames(), ", ")+" for the methods below.")}
	for _, claim := range p.Claims {
		aims = append(aims, fmt.Sprintf("It tests the claim `%s`; its verdict is in `claims.json`. %s", claim.ID, claim.Title))
	}
	return aims
}

func (s study) describeModel() []string {
	p := s.index.Plan
	items := []string{fmt.Sprintf("The experiment is `%s`, in revision %d. %s", p.Experiment, p.Revision, s.experiment.Doc)}
	if p.Experiment == script.ExperimentName {
		items[0] = fmt.Sprintf("The function `%s` of `%s` draws each observation and its truth.", script.GenerateFunction, p.Methods[0].Command.Scripts[0])
	}
	for _, key := range p.ListKeyNames() {
		var values []string
		for _, part := range summary.SplitBy(s.results.Groups, key) {
			values = append(values, part[0].Cell.Text(key))
		}
		item := fmt.Sprintf("`%s` is %s.", key, strings.Join(slices.DeleteFunc(values, func(value string) bool { return value == "" }), ", "))
		if i := slices.IndexFunc(s.experiment.Params, func(param harness.Param) bool { return param.Name == key }); i >= 0 {
			item += " " + s.experiment.Params[i].Doc
		}
		items = append(items, item)
	}
	count := humanize.FormatCount(p.Replicates.Max, "replicate")
	if p.Replicates.Min < p.Replicates.Max {
		count = fmt.Sprintf("%d to %s, until the relative standard error of `%s` is %v", p.Replicates.Min, count, p.Replicates.Metric, p.Replicates.TargetRelativeSE)
	}
	return append(items, fmt.Sprintf("The sweep has %s, each with %s. The seed is %d, and all methods receive the same draws.",
		humanize.FormatCount(len(p.Cells), "cell"), count, p.Seed))
}

func (s study) describeMethods() (items []string) {
	for _, method := range s.index.Plan.Methods {
		var doc string
		switch i := slices.IndexFunc(s.experiment.Methods, func(m harness.MethodInfo) bool { return m.Name == method.Kind }); {
		case method.Command != nil && method.Command.Function != "":
			doc = fmt.Sprintf("The function `%s` of `%s`.", method.Command.Function, method.Command.Scripts[0])
		case method.Command != nil:
			doc = fmt.Sprintf("The program `%s`.", strings.Join(method.Command.Run, " "))
		case i >= 0:
			doc = s.experiment.Methods[i].Doc
		}
		items = append(items, fmt.Sprintf("`%s`: %s", method.Name, doc))
	}
	return items
}

func (s study) describeMetrics() (items []string) {
	for _, metric := range s.index.Plan.Metrics {
		doc := cmp.Or(metric.Doc, fmt.Sprintf("A result of the function `%s`.", script.MetricsFunction))
		if metric.Formula != "" {
			doc = fmt.Sprintf("The formula `%s`.", metric.Formula)
		}
		if metric.Goal != harness.NoGoal {
			doc += fmt.Sprintf(" A %s value is better.", metric.Goal)
		}
		items = append(items, fmt.Sprintf("`%s`: %s", metric.Name, doc))
	}
	return items
}

func (s study) describeEnvironment() []string {
	platforms, hardware := s.index.DescribeOrigins()
	items := []string{fmt.Sprintf("The program is eigenlab %s, on the platform %s.", s.index.Plan.Version, platforms)}
	for _, software := range s.results.Software {
		items = append(items, fmt.Sprintf("The scripts used %s %s.", software.Name, software.Version))
	}
	var seconds float64
	for _, g := range s.results.Groups {
		for _, replicateSeconds := range g.Seconds {
			seconds += replicateSeconds
		}
	}
	return append(items, "The hardware was "+hardware+".",
		"The running time of the methods, summed over all cores and without drawing and scoring, was "+humanize.FormatDuration(seconds)+".")
}
