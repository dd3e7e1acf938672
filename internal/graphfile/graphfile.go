// Package graphfile reads a graph file as a simple undirected graph whose nodes are in time order.
//
// It supports edge lists, adjacency lists and matrices, GraphML, GEXF, GML, Pajek, Matrix Market and the arrays of NumPy and SciPy.
// Invalid or ambiguous input results in an [inputerr.Error]. For ambiguous input, the message names the flag that
// resolves the ambiguity.
//
// A link is one record of the file: a row of an edge list, or a nonzero entry of a matrix. Links are directed, and may
// be duplicates or self loops. An edge is an unordered pair of distinct nodes in the resulting graph.
package graphfile

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/inputerr"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// Limits on the size of a graph.
const (
	MaxNodes           = 50_000_000
	MaxRecords         = 500_000_000 // rows of an edge list or of an events file; nonzero entries of a matrix
	MaxDenseMatrixSize = 100_000     // rows or columns of a dense matrix
)

// graphBuilder accumulates the content of a file, and builds a [Network] from it. Until buildNetwork runs, nodes are
// indexed in order of first appearance.
type graphBuilder struct {
	options         Options
	file            *textfile.File
	nodes           *nodeTable
	links           linkList
	format          string    // the file format for notes and errors, such as "a Matrix Market file"
	times           []float64 // the time of each link; nil if no time column was read
	timeColumnLabel string    // the description of the time column for notes
	notes           []string
}

// addNote appends a formatted sentence to the notes that become Network.InputNotes.
func (b *graphBuilder) addNote(format string, args ...any) {
	b.notes = append(b.notes, fmt.Sprintf(format, args...))
}

// ReadGraph reads the graph file at path, and orders its nodes as options specifies.
func ReadGraph(path string, options Options) (*Network, error) {
	if err := options.CheckConflicts(); err != nil {
		return nil, &inputerr.Error{Cause: err}
	}
	file, err := textfile.OpenFile(path, options.Sheet)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	b := &graphBuilder{options: options, file: file, nodes: &nodeTable{}}
	if err := b.readLinks(); err != nil {
		return nil, err
	}
	if b.nodes.countNodes() == 0 {
		return nil, file.Errorf(0, "the graph has no nodes")
	}
	b.noteSimilarNames()
	return b.buildNetwork()
}

// readLinks detects the format of the file, and reads its nodes and links.
func (b *graphBuilder) readLinks() error {
	if b.file.IsNPY() {
		return b.readNPY()
	}
	if read, format := b.selectMarkupReader(); read != nil {
		b.format = format
		return cmp.Or(b.rejectColumnFlags(), read())
	}
	if b.isAdjacencyList() {
		return b.readAdjacencyList()
	}
	b.options.AllowsRaggedRows = b.options.Source != "" && b.options.Target != ""
	reader, err := b.file.ReadLeadingComments(b.options.Layout)
	if err != nil {
		return err
	}
	if header, err := reader.ReadMatrixMarketHeader(); err != nil {
		return err
	} else if header != nil {
		return b.readMatrixMarket(header)
	}
	declared, err := b.addDeclaredNodes(reader)
	if err != nil {
		return err
	}
	if err := reader.DetectLayout(false); err != nil {
		if declared && errors.Is(err, textfile.ErrNoRows) {
			b.format = "an edge list"
			return nil
		}
		return err
	}
	b.notes = append(b.notes, reader.Notes...)
	if !declared && b.isAdjacencyMatrix(reader) {
		return b.readAdjacencyMatrix(reader)
	}
	return b.readEdgeList(reader)
}

// buildNetwork orders the nodes, builds the graph and writes the input notes.
func (b *graphBuilder) buildNetwork() (*Network, error) {
	network := &Network{nodes: b.nodes}
	fileNodeCount := b.nodes.countNodes()
	orderDescription, err := b.orderNodes(network)
	if err != nil {
		return nil, err
	}
	newIndex := invertPermutation(network.order, b.nodes.countNodes())
	dropped := b.links.relabelNodes(newIndex, b.options.Threads)
	network.Graph = graph.NewFromEdges(len(network.order), b.options.Threads, b.links.chunks...)
	network.SelfLoopNodes = dropped.selfLoopNodes
	for i, user := range network.Events {
		network.Events[i] = newIndex[user]
	}

	edgeCount := int(network.Graph.GetEdgeCount())
	notes := []string{fmt.Sprintf("Read %s and %s from %s.",
		humanize.FormatCount(len(network.order), "node"), humanize.FormatCount(edgeCount, "edge"), b.format)}
	if duplicateCount := b.links.count - dropped.excludedCount - dropped.selfLoopCount - edgeCount; duplicateCount > 0 {
		notes = append(notes, fmt.Sprintf("Merged repeated and reversed links: %s of %s.",
			humanize.FormatInteger(duplicateCount), humanize.FormatInteger(b.links.count)))
	}
	if dropped.selfLoopCount > 0 {
		notes = append(notes, fmt.Sprintf("Dropped %s, on %s.",
			humanize.FormatCount(dropped.selfLoopCount, "self loop"),
			humanize.FormatCount(len(dropped.selfLoopNodes), "node")))
	}
	notes = append(notes, b.notes...)
	notes = append(notes, "Node order: "+orderDescription+".")
	if excludedCount := countExcluded(newIndex[:fileNodeCount]); excludedCount > 0 {
		notes = append(notes, fmt.Sprintf("The order excludes %s of the file's %s, and %s.",
			humanize.FormatInteger(excludedCount), humanize.FormatCount(fileNodeCount, "node"),
			humanize.FormatCount(dropped.excludedCount, "link")))
	}
	network.InputNotes = notes
	return network, nil
}

// excludedIndex is the new index of a node that is not in the order.
const excludedIndex = -1

// invertPermutation returns a slice newIndex of length nodeCount with newIndex[order[i]] = i. Nodes that are not in
// order have excludedIndex.
func invertPermutation(order []int32, nodeCount int) []int32 {
	newIndex := slices.Repeat([]int32{excludedIndex}, nodeCount)
	for i, node := range order {
		newIndex[node] = int32(i)
	}
	return newIndex
}

// countExcluded returns the number of elements of newIndex that equal excludedIndex.
func countExcluded(newIndex []int32) int {
	count := 0
	for _, index := range newIndex {
		if index == excludedIndex {
			count++
		}
	}
	return count
}

// noteSimilarNames adds a note on distinct node names that differ only in letter case, repeated spaces or trailing full
// stops, because they may denote the same node.
func (b *graphBuilder) noteSimilarNames() {
	const maxNameCount = 1_000_000 // A file with more names is assumed not to have been typed by hand.
	if len(b.nodes.names) > maxNameCount {
		return
	}
	firstNameByKey := make(map[string]string, len(b.nodes.names))
	var example string
	similarCount := 0
	for _, name := range b.nodes.names {
		key := strings.ToLower(strings.TrimRight(name, "."))
		if strings.Contains(key, "  ") {
			key = strings.Join(strings.Fields(key), " ")
		}
		other, seen := firstNameByKey[key]
		if !seen {
			firstNameByKey[key] = name
			continue
		}
		similarCount++
		if example == "" {
			example = textfile.QuoteText(other) + " and " + textfile.QuoteText(name)
		}
	}
	if similarCount > 0 {
		b.addNote("Treated %s as different nodes: they differ only in letter case, spaces or a final full stop "+
			"(%s like this).", example, humanize.FormatCount(similarCount, "name"))
	}
}
