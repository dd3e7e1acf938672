package store

import (
	"cmp"
	"slices"
)

// Dependency is the state of a file at the time that an external method accessed it.
type Dependency struct {
	Path  string // encoded so that it is never absolute
	State string // the SHA-256 of the content, or a word such as "absent"
}

// DependencyRecord lists what the processes of one family of external methods accessed.
type DependencyRecord struct {
	Methods []string     // IDs
	Files   []Dependency // sorted; a file that changed during the run occurs once for each state
}

// MergeDependencies adds the files of record to the element of records with the same methods, or appends record.
func MergeDependencies(records []DependencyRecord, record DependencyRecord) []DependencyRecord {
	i := slices.IndexFunc(records, func(other DependencyRecord) bool { return slices.Equal(other.Methods, record.Methods) })
	if i < 0 {
		i = len(records)
		records = append(records, DependencyRecord{Methods: record.Methods})
	}
	if !slices.Equal(records[i].Files, record.Files) {
		files := slices.Concat(records[i].Files, record.Files)
		slices.SortFunc(files, func(a, b Dependency) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.State, b.State)) })
		records[i].Files = slices.Compact(files)
	}
	return records
}

// AppendChunk adds the blocks and dependencies of other to c.
func (c *Chunk) AppendChunk(other *Chunk) {
	c.Blocks = append(c.Blocks, other.Blocks...)
	for _, record := range other.Dependencies {
		c.Dependencies = MergeDependencies(c.Dependencies, record)
	}
}

// SelectMethods returns a chunk with the blocks and dependencies of the methods whose IDs isSelected accepts.
func (c *Chunk) SelectMethods(isSelected func(methodID string) bool) *Chunk {
	selected := &Chunk{Origin: c.Origin}
	selected.Blocks = slices.DeleteFunc(slices.Clone(c.Blocks), func(b Block) bool { return !isSelected(b.Method) })
	for _, record := range c.Dependencies {
		record.Methods = slices.DeleteFunc(slices.Clone(record.Methods), func(method string) bool { return !isSelected(method) })
		if len(record.Methods) > 0 {
			selected.Dependencies = append(selected.Dependencies, record)
		}
	}
	return selected
}

// SoftwarePrefix starts the Path of a [Dependency] that names an interpreter or a package, whose State is its version.
const SoftwarePrefix = "software:"
