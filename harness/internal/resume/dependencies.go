package resume

import (
	"cmp"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/harness/store"
	"github.com/eigenlab/eigenlab/harness/summary"
)

// provenance is what the stored replicates of one external method were computed from.
type provenance struct {
	records       []store.DependencyRecord // a single one
	hasUnrecorded bool                     // a block is of format 1, which records no dependencies
	chunkNames    []string
}

// addProvenance notes the dependencies of the plan's external methods in the chunk with the given name.
func (index *ReplicateIndex) addProvenance(name string, chunk *store.Chunk) {
	getProvenance := func(methodID string) *provenance {
		method, isKnown := index.methodIndices[methodID]
		if !isKnown || index.Plan.Methods[method].Command == nil && !index.hasSharedScripts {
			return nil
		}
		p := &index.provenances[method]
		if !slices.Contains(p.chunkNames, name) {
			p.chunkNames = append(p.chunkNames, name)
		}
		return p
	}
	for _, block := range chunk.Blocks {
		if p := getProvenance(block.Method); p != nil && !block.HasDependencies && index.Plan.Methods[index.methodIndices[block.Method]].Command != nil {
			p.hasUnrecorded = true
		}
	}
	for _, record := range chunk.Dependencies {
		for _, methodID := range record.Methods {
			if p := getProvenance(methodID); p != nil {
				p.records = store.MergeDependencies(p.records, store.DependencyRecord{Files: record.Files})
			}
		}
	}
}

// GetDependencies returns the files that the stored replicates of an external method read, in sorted order. isComplete is
// false if some replicates have no record.
func (index *ReplicateIndex) GetDependencies(method int) (files []store.Dependency, isComplete bool) {
	p := index.provenances[index.FindFirstEquivalent(method)]
	if p.records != nil {
		files = p.records[0].Files
	}
	return files, !p.hasUnrecorded
}

// DiscardMethod removes all replicates of an external method from the index, and returns the chunks that contain them.
func (index *ReplicateIndex) DiscardMethod(method int) (chunkNames []string) {
	method = index.FindFirstEquivalent(method)
	for cell := range index.Plan.Cells {
		*index.getSeries(cell, method) = series{}
	}
	clear(index.reachedCounts)
	index.Conflicts = slices.DeleteFunc(index.Conflicts, func(c Conflict) bool { return c.Method == method })
	chunkNames = index.provenances[method].chunkNames
	index.provenances[method] = provenance{}
	return chunkNames
}

// listSoftware returns the interpreters and packages that the stored replicates used.
func (index *ReplicateIndex) listSoftware() []summary.Software {
	var software []summary.Software
	for method := range index.Plan.Methods {
		files, _ := index.GetDependencies(method)
		for _, file := range files {
			if name, isSoftware := strings.CutPrefix(file.Path, store.SoftwarePrefix); isSoftware {
				software = append(software, summary.Software{Name: name, Version: file.State})
			}
		}
	}
	slices.SortFunc(software, func(a, b summary.Software) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.Version, b.Version))
	})
	return slices.Compact(software)
}
