package report

import (
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/figures"
	"github.com/eigenlab/eigenlab/harness/chart"
)

// Prefixes of the IDs of the sections that links refer to. The name of a claim, a figure or a study follows.
const (
	claimIDPrefix  = "claim-"
	figureIDPrefix = "figure-"
	studyIDPrefix  = "study-"
)

// chartNameSet is the set of the chart names that a report uses. The keys are in lower case, because the names become
// file names and some file systems are case-insensitive.
type chartNameSet map[string]bool

func (s chartNameSet) hasName(name string) bool { return s[strings.ToLower(name)] }

// removeDuplicateCharts returns the charts whose names are not yet in s, and adds those names to s.
func (s chartNameSet) removeDuplicateCharts(charts []chart.Chart) []chart.Chart {
	return slices.DeleteFunc(slices.Clone(charts), func(c chart.Chart) bool {
		isDuplicate := s.hasName(c.Name)
		s[strings.ToLower(c.Name)] = true
		return isDuplicate
	})
}

func buildFigureBlocks(charts []chart.Chart) []figures.Block {
	blocks := make([]figures.Block, len(charts))
	for i, c := range charts {
		blocks[i] = figures.NewFigure(c)
	}
	return blocks
}

func buildTableBlocks(tables []chart.Table) []figures.Block {
	blocks := make([]figures.Block, len(tables))
	for i, table := range tables {
		blocks[i] = figures.NewTable(table)
	}
	return blocks
}

// listLinks returns a link to each section whose ID is idPrefix followed by one of names.
func listLinks(idPrefix string, names ...string) []figures.Link {
	links := make([]figures.Link, len(names))
	for i, name := range names {
		links[i] = figures.Link{ID: idPrefix + name, Text: name}
	}
	return links
}
