package graphfile

import (
	"slices"

	"github.com/eigenlab/eigenlab/internal/graph"
	"github.com/eigenlab/eigenlab/internal/parallel"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// linkChunkLength is the capacity of one chunk of a linkList. Chunks have a fixed capacity so that no link is copied
// when the list grows.
const linkChunkLength = 1 << 15

// linkList stores the links in file order, including their direction, duplicates and self loops.
type linkList struct {
	chunks [][]graph.Edge
	count  int
}

func (l *linkList) addLink(from, to int32) {
	if l.count%linkChunkLength == 0 {
		l.chunks = append(l.chunks, make([]graph.Edge, 0, linkChunkLength))
	}
	last := &l.chunks[len(l.chunks)-1]
	*last = append(*last, graph.Edge{from, to})
	l.count++
}

func (l *linkList) getLink(i int) graph.Edge { return l.chunks[i/linkChunkLength][i%linkChunkLength] }

// droppedLinkCounts describes the links that do not become edges.
type droppedLinkCounts struct {
	excludedCount int // the number of links with an endpoint that is not in the order
	selfLoopCount int
	selfLoopNodes []int32 // the new indices of the nodes with a self loop
}

// relabelNodes replaces each node by newIndex[node], and removes the self loops and the links with an excluded
// endpoint. In the result, selfLoopNodes is sorted and has no duplicates. addLink and getLink must not be called
// afterwards.
func (l *linkList) relabelNodes(newIndex []int32, threads int) droppedLinkCounts {
	countsByChunk := make([]droppedLinkCounts, len(l.chunks))
	parallel.RunTasks(threads, len(l.chunks), func(_, i int) {
		retained := l.chunks[i][:0]
		counts := &countsByChunk[i]
		for _, link := range l.chunks[i] {
			switch from, to := newIndex[link[0]], newIndex[link[1]]; {
			case from == excludedIndex || to == excludedIndex:
				counts.excludedCount++
			case from == to:
				counts.selfLoopNodes = append(counts.selfLoopNodes, from)
			default:
				retained = append(retained, graph.Edge{from, to})
			}
		}
		l.chunks[i] = retained
	})
	var sum droppedLinkCounts
	for _, counts := range countsByChunk {
		sum.excludedCount += counts.excludedCount
		sum.selfLoopNodes = append(sum.selfLoopNodes, counts.selfLoopNodes...)
	}
	sum.selfLoopCount = len(sum.selfLoopNodes)
	slices.Sort(sum.selfLoopNodes)
	sum.selfLoopNodes = slices.Compact(sum.selfLoopNodes)
	return sum
}

// checkLimits returns an error at line of file if recordCount exceeds MaxRecords or the node count exceeds MaxNodes.
func (b *graphBuilder) checkLimits(file *textfile.File, line, recordCount int) error {
	if recordCount > MaxRecords {
		return newRecordLimitError(file, line, int64(recordCount))
	}
	if b.nodes.countNodes() > MaxNodes {
		return newNodeLimitError(file, line, int64(b.nodes.countNodes()))
	}
	return nil
}

// checkDeclaredNodeCount returns an error at line if nodeCount exceeds MaxNodes or Options.MaxNodesInMemory.
func (b *graphBuilder) checkDeclaredNodeCount(line int, nodeCount int64) error {
	if nodeCount > MaxNodes || nodeCount < 0 {
		return newNodeLimitError(b.file, line, nodeCount)
	}
	if limit := b.options.MaxNodesInMemory; limit > 0 && nodeCount > limit {
		return b.file.Errorf(line, "node count %d exceeds the %d nodes for which this command has enough memory", nodeCount, limit)
	}
	return nil
}

func newNodeLimitError(file *textfile.File, line int, nodeCount int64) error {
	return file.Errorf(line, "node count %d exceeds the limit of %d", nodeCount, MaxNodes)
}

func newRecordLimitError(file *textfile.File, line int, recordCount int64) error {
	return file.Errorf(line, "record count %d exceeds the limit of %d", recordCount, MaxRecords)
}
