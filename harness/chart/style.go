package chart

import (
	"encoding/hex"
	"fmt"
	"image/color"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/image/colornames"

	"github.com/eigenlab/eigenlab/harness"
)

// ShareMethodStyles sets the StyleNumber of the series of charts, so that each method looks the same in all of them. methods lists the
// names in order of priority. If there are more names than colours, those that never share a chart may share a style.
func ShareMethodStyles(charts []Chart, methods []string) {
	const colorCount = 9
	var groups [][]*Series // of the charts in which colours identify methods
	for _, c := range charts {
		for _, group := range c.listMethodSeries() {
			hasOneMethod := !slices.ContainsFunc(group, func(s *Series) bool { return s.Method != group[0].Method })
			hasOneLabel := !slices.ContainsFunc(group, func(s *Series) bool { return s.Label != group[0].Label && s.StyleFrom == "" && !s.IsLocal })
			if !hasOneMethod || hasOneLabel {
				groups = append(groups, group)
			}
		}
	}
	for _, s := range slices.Concat(groups...) {
		methods = append(slices.Clip(methods), s.Method)
	}
	numbers := map[string]int{}
	for _, method := range methods {
		numbers[method] = 0
	}
	for _, method := range methods {
		isTaken := map[int]bool{}
		for number := range maps.Values(numbers) {
			isTaken[number] = len(numbers) <= colorCount
		}
		for _, group := range groups {
			if numbers[method] == 0 && slices.ContainsFunc(group, func(s *Series) bool { return s.Method == method }) {
				for _, s := range group {
					isTaken[numbers[s.Method]] = true
				}
			}
		}
		for number := 1; numbers[method] == 0; number++ {
			if !isTaken[number] {
				numbers[method] = number
			}
		}
	}
	for _, s := range slices.Concat(groups...) {
		s.StyleNumber = numbers[s.Method]
	}
}

// listMethodSeries returns the series that show a method, for each part of c.
func (c Chart) listMethodSeries() [][]*Series {
	var parts [][]*Series
	for _, panel := range c.Panels {
		for len(parts) <= panel.Part {
			parts = append(parts, nil)
		}
		for i := range panel.Series {
			if panel.Series[i].Method != "" {
				parts[panel.Part] = append(parts[panel.Part], &panel.Series[i])
			}
		}
	}
	return parts
}

// parseColor returns the colour that is written #rgb, #rrggbb or as a name of SVG, or the zero value for an empty text.
func parseColor(text string) (color.NRGBA, error) {
	digits := strings.TrimPrefix(text, "#")
	if len(digits) == 3 {
		digits = string([]byte{digits[0], digits[0], digits[1], digits[1], digits[2], digits[2]})
	}
	if named, isNamed := colornames.Map[strings.ToLower(text)]; isNamed || text == "" {
		return color.NRGBA(named), nil
	}
	if rgb, err := hex.DecodeString(digits); err == nil && len(rgb) == 3 {
		return color.NRGBA{R: rgb[0], G: rgb[1], B: rgb[2], A: 0xff}, nil
	}
	return color.NRGBA{}, fmt.Errorf(`%q is neither a colour's name nor of the form "#0072b2"`, text)
}

// parseLength returns the points of a length such as 8.4cm, or 0 for an empty text. field identifies it in an error.
func parseLength(field, text string) (float64, error) {
	const pointsPerInch, minPoints, maxPoints = 72, 72, 20 * 72
	if text == "" {
		return 0, nil
	}
	for unit, points := range map[string]float64{"cm": pointsPerInch / 2.54, "mm": pointsPerInch / 25.4, "in": pointsPerInch, "pt": 1} {
		number, hasUnit := strings.CutSuffix(strings.ToLower(text), unit)
		if x, err := strconv.ParseFloat(strings.TrimSpace(number), 64); hasUnit && err == nil && x*points >= minPoints && x*points <= maxPoints {
			return x * points, nil
		}
	}
	return 0, harness.Invalid(field, "must be a length from 1in to 20in with the unit cm, mm, in or pt, such as 8.4cm, not %q", text)
}

// ValidateLayout returns an error if the sizes in spec are invalid, or leave too little room for a panel.
func ValidateLayout(spec harness.LayoutSpec) error {
	const minPanelWidth, defaultWidth = 85, 510 // points
	width, err := parseLength("width", spec.Width)
	if err != nil {
		return err
	}
	if width == 0 {
		width = defaultWidth
	}
	if spec.Columns < 0 || width < minPanelWidth*float64(max(spec.Columns, 1)) {
		return harness.Invalid("columns", "each of at least 1 column of panels needs a width of 3cm")
	}
	_, err = parseLength("height", spec.Height)
	return err
}

// ApplyLayout sets the sizes of c from spec, which must have passed [ValidateLayout].
func (c *Chart) ApplyLayout(spec harness.LayoutSpec) {
	c.Width, _ = parseLength("width", spec.Width)
	c.Height, _ = parseLength("height", spec.Height)
	c.ColumnCount = spec.Columns
	c.NotesInCaption = spec.NotesInCaption
}

// JoinCharts returns a chart with the panels of parts, each with a letter before its title. A note of only some parts gets their letters.
func JoinCharts(parts []Chart) Chart {
	var joined Chart
	var notes []string
	lettersByNote := map[string][]string{}
	for partIndex, part := range parts {
		for _, panel := range part.Panels {
			letter := string(rune('a' + len(joined.Panels)))
			panel.Part = partIndex
			panel.Title = strings.TrimSpace("(" + letter + ") " + JoinLabels(part.Title, panel.Title))
			panel.Series = slices.Clone(panel.Series)
			joined.Panels = append(joined.Panels, panel)
			for _, note := range part.Notes {
				if lettersByNote[note] == nil {
					notes = append(notes, note)
				}
				lettersByNote[note] = append(lettersByNote[note], letter)
			}
		}
	}
	for _, note := range notes {
		if letters := lettersByNote[note]; len(letters) < len(joined.Panels) {
			note = "(" + strings.Join(letters, ", ") + ") " + note
		}
		joined.Notes = append(joined.Notes, note)
	}
	return joined
}
