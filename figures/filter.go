package figures

import (
	"fmt"
	"html/template"
	"slices"
	"strings"
)

// Filter is a choice among options. While the reader selects one, the page hides the rows and sections that have a [Tag] of
// this filter, but none with that option.
type Filter struct {
	Label   string
	Options []string
}

// Tag assigns a row or a section to an option. Its fields are indices into Page.Filters and Filter.Options.
type Tag struct{ Filter, Option int }

// NewFilterForm returns the controls of the page's filters. A page may have only one.
func NewFilterForm() Block { return Block{"filters", nil} }

// formatTagClasses returns the class attribute for an element with tags.
func formatTagClasses(tags []Tag) string {
	var classes []string
	for _, tag := range tags {
		classes = append(classes, fmt.Sprintf("f%d", tag.Filter), fmt.Sprintf("f%d-%d", tag.Filter, tag.Option))
	}
	slices.Sort(classes)
	return strings.Join(slices.Compact(classes), " ")
}

// buildFilterStyle returns the style rules that implement filters, without a script.
func buildFilterStyle(filters []Filter) template.CSS {
	var style strings.Builder
	for i, filter := range filters {
		for j := range filter.Options {
			fmt.Fprintf(&style, "body:has(#f%[1]d-%[2]d:checked) .f%[1]d:not(.f%[1]d-%[2]d) { display: none; }\n", i, j)
		}
	}
	return template.CSS(style.String())
}
