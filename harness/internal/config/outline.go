package config

// Outline contains the fields of a config that a listing shows. Reading them requires neither expanding the sweep nor
// opening its data files.
type Outline struct {
	Title   string
	Figures []string // names of the declared figures
	Claims  []string // IDs of the declared claims
}

// ReadOutline returns the outline of the config text. It does not validate the config, and returns an empty outline
// for invalid YAML; [ParseSweep] reports such errors.
func ReadOutline(text []byte) Outline {
	var outline Outline
	root, _ := parseTree("", string(text))
	if root == nil {
		return outline
	}
	if title := root.getValue("title"); title != nil {
		outline.Title = title.text
	}
	listEntryNames := func(section, key string) []string {
		entries := root.getValue(section)
		if entries == nil {
			return nil
		}
		return listNames(entries.listItems(), func(entry *node) string { return entry.findDeepestNode(key).text })
	}
	outline.Figures = listEntryNames("figures", "name")
	outline.Claims = listEntryNames("claims", "id")
	return outline
}
