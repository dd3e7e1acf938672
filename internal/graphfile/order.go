package graphfile

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// orderNodes sets network.order as the options specify, and returns a description of the order for the input notes.
func (b *graphBuilder) orderNodes(network *Network) (description string, err error) {
	options := b.options
	switch {
	case options.Events != "":
		return b.orderByEvents(network)
	case options.OrderFile != "":
		network.order, err = b.readOrderFile()
		return "as listed in the order file", err
	case options.OrderNames != nil:
		network.order, err = b.orderByNames("", options.OrderNames, make([]int, len(options.OrderNames)))
		return "as listed", err
	case options.Order == ByWalk:
		return b.orderByWalk(network)
	case options.Order == ByTime && b.times == nil:
		return "", b.file.Errorf(0, "no time column was found to order the nodes by; specify it with --time")
	case b.times != nil && options.usesTime():
		network.order = b.orderByFirstLink()
		return "by the time of each node's first link, in " + b.timeColumnLabel, nil
	}
	byID, nonIntegerName := b.nodes.sortByID()
	switch {
	case options.Order == ByID && byID == nil:
		return "", b.file.Errorf(0, "the nodes cannot be ordered by id, as %s is not an integer",
			textfile.QuoteText(nonIntegerName))
	case options.Order != ByAppearance && byID != nil:
		network.order = byID
		return "by increasing id", nil
	}
	network.order = newIndexRange(b.nodes.countNodes())
	areMostNamesIDs := 2*len(b.nodes.names) < b.nodes.countNodes()
	if options.Order == "" && areMostNamesIDs {
		return fmt.Sprintf("by first appearance in the file, as the name %s is not an integer",
			textfile.QuoteText(nonIntegerName)), nil
	}
	return "by first appearance in the file", nil
}

// sortLinksByTime returns the indices of the links, stably sorted by time, or in file order if there are no times.
func (b *graphBuilder) sortLinksByTime() []int32 {
	if b.times == nil {
		return newIndexRange(b.links.count)
	}
	return sortByTime(newIndexRange(b.links.count), b.times)
}

// orderByFirstLink returns the nodes sorted by the time of their first links, with a link's source before its target.
// Nodes without links come last.
func (b *graphBuilder) orderByFirstLink() []int32 {
	appearances := newOrderedNodeSet(b.nodes.countNodes())
	for _, i := range b.sortLinksByTime() {
		link := b.links.getLink(int(i))
		appearances.addNode(link[0])
		appearances.addNode(link[1])
	}
	for node := range int32(b.nodes.countNodes()) {
		appearances.addNode(node)
	}
	return appearances.order
}

// readOrderFile returns the nodes that Options.OrderFile lists: one name on each line, one column of a table, or all
// names on a single line.
func (b *graphBuilder) readOrderFile() ([]int32, error) {
	file, reader, err := b.openAuxiliaryFile(b.options.OrderFile, true)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	column := b.findNameColumn(reader)
	var names []string
	var lines []int
	for row, err := range reader.IterateRows() {
		if err != nil {
			return nil, err
		}
		if len(names) == MaxNodes {
			return nil, newNodeLimitError(file, row.Line, MaxNodes+1)
		}
		names = append(names, row.Fields[column])
		lines = append(lines, row.Line)
	}
	if reader.Header != nil && b.nodes.hasName(reader.Header[column]) { // The detected header is a node's name.
		names = slices.Insert(names, 0, reader.Header[column])
		lines = slices.Insert(lines, 0, 1)
	}
	if reader.ColumnCount > 1 && reader.Header == nil && len(reader.Sample) == 1 { // All names are on one line.
		names = reader.Sample[0].Fields[:reader.ColumnCount]
		lines = slices.Repeat(lines, reader.ColumnCount)
	}
	if _, isID := parseIntegerName(names[0]); reader.Header == nil && !isID && !b.nodes.hasName(names[0]) {
		return nil, file.Errorf(lines[0], "%s is not in the graph; delete it if it is a header or, if it is a node "+
			"without links, put the header \"name\" above it", textfile.QuoteText(names[0]))
	}
	return b.orderByNames(file.Path, names, lines)
}

// findNameColumn returns the column with the most node names in the sample, the first one in a tie. It skips columns
// with an empty name, which are row numbers, and columns with duplicates, which are attributes.
func (b *graphBuilder) findNameColumn(reader *textfile.DelimitedReader) int {
	bestColumn, bestKnownCount := 0, 0
	for column := range reader.ColumnCount {
		values := reader.ListSampleValues(column)
		if reader.Header != nil && reader.Header[column] == "" || !textfile.AreDistinct(values) {
			continue
		}
		knownCount := len(slices.DeleteFunc(values, func(name string) bool { return !b.nodes.hasName(name) }))
		if knownCount > bestKnownCount {
			bestColumn, bestKnownCount = column, knownCount
		}
	}
	return bestColumn
}

// openAuxiliaryFile opens an events file or an order file, which the caller must close. The options for the header, the
// separator and the decimal separator apply only to the graph file, so they are detected again.
func (b *graphBuilder) openAuxiliaryFile(path string, isNameList bool) (*textfile.File, *textfile.DelimitedReader, error) {
	file, err := textfile.OpenFile(path, "")
	if err != nil {
		return nil, nil, err
	}
	layout := textfile.Layout{DateOrder: b.options.DateOrder, NoComments: b.options.NoComments}
	reader, err := file.NewDelimitedReader(layout, isNameList)
	if err != nil {
		file.Close()
		return nil, nil, err
	}
	for _, note := range reader.Notes {
		b.addNote("In %s: %s", filepath.Base(path), note)
	}
	return file, reader, nil
}

// orderByNames returns the node of each of names. The list may omit nodes of the graph, or add nodes without links. A
// list that does both probably has a misspelt name, and is an error. Errors are located at lines[i] of path.
func (b *graphBuilder) orderByNames(path string, names []string, lines []int) ([]int32, error) {
	graphNodeCount := b.nodes.countNodes()
	listed := newOrderedNodeSet(graphNodeCount + len(names))
	firstNewIndex := -1
	for i, name := range names {
		if name == "" {
			return nil, inputerr.NewAt(path, lines[i], 0, "the node's name is empty")
		}
		node := b.nodes.internName(name)
		if listed.isMember[node] {
			return nil, inputerr.NewAt(path, lines[i], 0, "the node %s is listed twice", textfile.QuoteText(name))
		}
		listed.addNode(node)
		if firstNewIndex < 0 && int(node) >= graphNodeCount {
			firstNewIndex = i
		}
	}
	if firstNewIndex < 0 {
		return listed.order, nil
	}
	if unlisted := slices.Index(listed.isMember[:graphNodeCount], false); unlisted >= 0 {
		return nil, inputerr.NewAt(path, lines[firstNewIndex], 0,
			"%s is not in the graph, while the graph's %s is not listed; "+
				"check the spelling (a list may add nodes only if it omits none)",
			textfile.QuoteText(names[firstNewIndex]), textfile.QuoteText(b.nodes.formatName(int32(unlisted))))
	}
	b.addNote("Added %s without links from the order file, such as %s.",
		humanize.FormatCount(b.nodes.countNodes()-graphNodeCount, "node"), textfile.QuoteText(names[firstNewIndex]))
	return listed.order, nil
}
