package graphfile

import "github.com/eigenlab/eigenlab/internal/graph"

// Network is the result of [ReadGraph].
type Network struct {
	// Graph contains the nodes of the file, in the selected order. With an events file, its nodes are the users who
	// have an event, in the order of their first events.
	Graph graph.Graph
	// SelfLoopNodes lists the nodes that have a self loop in the file, in increasing order. Graph has no self loops.
	SelfLoopNodes []int32
	// Events contains, for each event in time order, its user's node in Graph. It is nil without an events file.
	Events []int32
	// ExcursionLengths contains the lengths of the retained excursions if the order is [ByWalk], and is nil otherwise.
	ExcursionLengths []int
	// InputNotes contains sentences that describe what was read, merged and dropped, and how the nodes were ordered.
	InputNotes []string

	nodes *nodeTable
	order []int32 // order[i] is the index in nodes of node i of Graph
}

// ListNodeNames returns the name of each node of Graph.
func (n *Network) ListNodeNames() []string {
	names := make([]string, len(n.order))
	for i, node := range n.order {
		names[i] = n.nodes.formatName(node)
	}
	return names
}

// BuildObservedGraph returns the graph to analyse. Without an events file, that is Graph. With one, it is the blow-up
// of Graph that has one node for each event.
func (n *Network) BuildObservedGraph(threads int) graph.Graph {
	if n.Events == nil {
		return n.Graph
	}
	return graph.NewBlowUp(n.Graph, n.Events, threads)
}

// ListObservedNames returns the node names of [Network.BuildObservedGraph]. An event has the name of its user.
func (n *Network) ListObservedNames() []string {
	users := n.ListNodeNames()
	if n.Events == nil {
		return users
	}
	names := make([]string, len(n.Events))
	for i, user := range n.Events {
		names[i] = users[user]
	}
	return names
}
