package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/eigenlab/eigenlab/harness"
	"github.com/eigenlab/eigenlab/harness/chart"
	"github.com/eigenlab/eigenlab/harness/claim"
	"github.com/eigenlab/eigenlab/harness/run"
)

// listSection is one section of `eigenlab list`.
type listSection struct {
	name      string
	buildRows func(harness.Experiment) [][]string
}

func newListCommand(engine *run.Engine, topics []Topic) *cobra.Command {
	sections := []listSection{{"keys", func(e harness.Experiment) [][]string { return buildParamRows("", e.Params) }}}
	for _, topic := range topics {
		sections = append(sections, listSection{topic.Name, func(e harness.Experiment) [][]string { return buildChoiceRows(e, topic.Param) }})
	}
	sections = append(sections, listSection{"methods", buildMethodRows}, listSection{"metrics", buildMetricRows})
	names := []string{"configs", "claims"}
	for _, section := range sections {
		names = append(names, section.name)
	}
	return &cobra.Command{
		Use:       "list [" + strings.Join(names, "|") + "]",
		Short:     "List the experiments' parameters, methods and metrics, and the embedded configs and claims",
		Example:   "  eigenlab list\n  eigenlab list methods",
		ValidArgs: names,
		Args:      cobra.OnlyValidArgs,
		Run: func(cmd *cobra.Command, args []string) {
			isSelected := func(name string) bool { return len(args) == 0 || slices.Contains(args, name) }
			for _, section := range sections {
				if isSelected(section.name) {
					section.printForExperiments(cmd.OutOrStdout(), engine.ListExperiments())
				}
			}
			if isSelected("configs") {
				var rows [][]string
				for _, config := range engine.ListConfigs() {
					rows = append(rows, []string{config.Name, chart.FormatPlainText(config.Title)})
				}
				printSection(cmd.OutOrStdout(), "configs, for 'eigenlab run NAME'", rows)
			}
			if slices.Contains(args, "claims") {
				printClaims(cmd.OutOrStdout(), engine.ListClaims())
			}
		},
	}
}

// printForExperiments prints the section for each experiment, skipping those whose rows were already printed.
func (s listSection) printForExperiments(w io.Writer, experiments []harness.Experiment) {
	isPrinted := map[string]bool{}
	for _, experiment := range experiments {
		rows := s.buildRows(experiment)
		if key := fmt.Sprint(rows); !isPrinted[key] {
			isPrinted[key] = true
			printSection(w, experiment.Name+" "+s.name, rows)
		}
	}
}

// printClaims prints a section for each paper.
func printClaims(w io.Writer, claims []claim.Claim) {
	var rows [][]string
	for i, c := range claims {
		rows = append(rows, []string{c.ID, string(c.Kind), chart.FormatPlainText(c.Title)})
		if i+1 == len(claims) || claims[i+1].Paper != c.Paper {
			printSection(w, "claims of "+chart.FormatPlainText(c.FormatSource())+", for 'eigenlab paper ID'", rows)
			rows = nil
		}
	}
}

func printSection(w io.Writer, title string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintln(w, title+":")
	for i := range rows {
		rows[i][0] = "  " + rows[i][0]
	}
	PrintRows(w, rows)
	fmt.Fprintln(w)
}

func buildParamRows(indent string, params []harness.Param) [][]string {
	var rows [][]string
	for _, param := range params {
		var constraints []string
		if param.Type == harness.Choice {
			var names []string
			for _, variant := range param.Variants {
				names = append(names, variant.Name)
			}
			constraints = append(constraints, strings.Join(names, " | "))
		}
		if param.Range != nil {
			constraints = append(constraints, param.Range.String())
		}
		if param.Default != "" {
			constraints = append(constraints, "default "+string(param.Default))
		} else if !param.Optional {
			constraints = append(constraints, "required")
		}
		doc := strings.ReplaceAll(param.Doc, "`", "") // backquotes mark the value's name in the help of a flag
		if constraints != nil {
			doc = strings.TrimSpace(doc + " [" + strings.Join(constraints, "; ") + "]")
		}
		rows = append(rows, []string{indent + param.Name, doc})
	}
	return rows
}

func buildVariantRows(variant harness.Variant) [][]string {
	return append([][]string{{variant.Name, variant.Doc}}, buildParamRows("  ", variant.Params)...)
}

// buildChoiceRows describes the variants of the experiment's parameter with the given name.
func buildChoiceRows(e harness.Experiment, name string) (rows [][]string) {
	for _, param := range e.Params {
		if param.Name != name {
			continue
		}
		for _, variant := range param.Variants {
			rows = append(rows, buildVariantRows(variant)...)
		}
	}
	return rows
}

func buildMethodRows(e harness.Experiment) (rows [][]string) {
	for _, method := range e.Methods {
		if method.Oracle {
			method.Doc += " [oracle]"
		}
		rows = append(rows, buildVariantRows(method.Variant)...)
	}
	return append(rows,
		[]string{"script", "Your own function in Python or R: {script: mine.py, name: mine}."},
		[]string{"command", "Your own program: {kind: command, name: mine, run: [python3, mine.py]}."})
}

func buildMetricRows(e harness.Experiment) (rows [][]string) {
	for _, metric := range e.Metrics {
		doc := metric.Doc
		if metric.Curve {
			doc += " [curve]"
		}
		if !metric.Optional {
			doc += " [default]"
		}
		rows = append(rows, []string{metric.Name, doc})
	}
	return rows
}

func newSchemaCommand(engine *run.Engine) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema of configs, for editors",
		Example: `  eigenlab schema > eigenlab.schema.json
  # and as a config's first line:  # yaml-language-server: $schema=eigenlab.schema.json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return WriteJSON(cmd.OutOrStdout(), engine.BuildSchema())
		},
	}
}
