package graphfile

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/eigenlab/eigenlab/internal/humanize"
)

// Step is the rule that selects the unvisited contact to which the walk moves.
type Step string

// The step rules.
const (
	// OldestSent selects the recipient of the oldest message that the node sent. It follows the paper's description.
	OldestSent Step = "oldest-sent"
	// OldestContact selects the other endpoint of the oldest message, whether the node sent or received it.
	OldestContact Step = "oldest-contact"
	// LongestSilent selects the contact whose last message is the oldest. It follows the authors' notebook.
	LongestSilent Step = "longest-silent"
)

// DefaultMinExcursionLength is the node count of the shortest excursion that De Castro and Duchemin retain.
const DefaultMinExcursionLength = 20

// Walk configures the self-avoiding walk with which De Castro and Duchemin order the users of the UC Irvine messages.
// An excursion starts at the unvisited node with the earliest sent message, and moves by the Step rule until the
// current node has no unvisited contact. Ties are resolved by the smaller ID or, unless all names are integers, by
// first appearance. The zero value is the walk that the paper describes.
type Walk struct {
	Step               Step // OldestSent by default
	SkipsLoops         bool // a self loop does not count as a sent message
	MinExcursionLength int  // excursions with fewer nodes are dropped; DefaultMinExcursionLength by default
}

// applyDefaults returns w with its zero fields replaced by their defaults.
func (w Walk) applyDefaults() Walk {
	w.Step = cmp.Or(w.Step, OldestSent)
	w.MinExcursionLength = cmp.Or(w.MinExcursionLength, DefaultMinExcursionLength)
	return w
}

// contact is a node with the time of one message that it sent or received.
type contact struct {
	node int32
	time float64
}

// orderByWalk sets network.order to the concatenation of the retained excursions, and sets network.ExcursionLengths. It
// returns a description of the order.
func (b *graphBuilder) orderByWalk(network *Network) (string, error) {
	walk := b.options.Walk.applyDefaults()
	contacts, senders := b.listContacts(walk)
	rank := newIndexRange(b.nodes.countNodes())
	if byID, _ := b.nodes.sortByID(); byID != nil {
		rank = invertPermutation(byID, len(byID))
	}
	compareContacts := func(a, b contact) int {
		return cmp.Or(cmp.Compare(a.time, b.time), cmp.Compare(rank[a.node], rank[b.node]))
	}
	slices.SortFunc(senders, compareContacts)

	visited := newOrderedNodeSet(b.nodes.countNodes())
	maxLength := 0
	for _, sender := range senders {
		start := len(visited.order)
		for node := sender.node; !visited.isMember[node]; {
			visited.addNode(node)
			unvisited := slices.DeleteFunc(contacts[node], func(c contact) bool { return visited.isMember[c.node] })
			if walk.Step == LongestSilent {
				unvisited = filterLastMessages(unvisited)
			}
			if len(unvisited) > 0 {
				node = slices.MinFunc(unvisited, compareContacts).node
			}
		}
		excursion := visited.order[start:]
		maxLength = max(maxLength, len(excursion))
		if len(excursion) >= walk.MinExcursionLength {
			network.order = append(network.order, excursion...)
			network.ExcursionLengths = append(network.ExcursionLengths, len(excursion))
		}
	}
	if network.order == nil {
		return "", b.file.Errorf(0, "the walk's longest excursion has %s, but the minimum is %d; lower --walk-minimum",
			humanize.FormatCount(maxLength, "node"), walk.MinExcursionLength)
	}
	return fmt.Sprintf("by the self-avoiding walk (%s) over the times in %s, keeping %s of at least %s", walk.Step,
		cmp.Or(b.timeColumnLabel, "the order of the rows"),
		humanize.FormatCount(len(network.ExcursionLengths), "excursion"),
		humanize.FormatCount(walk.MinExcursionLength, "node")), nil
}

// listContacts returns, for each node, the messages that the walk may follow from it, and lists each sender with the
// time of its first message. Without a time column, the time of a link is its index.
func (b *graphBuilder) listContacts(walk Walk) (contacts [][]contact, senders []contact) {
	contacts = make([][]contact, b.nodes.countNodes())
	hasSent := make([]bool, b.nodes.countNodes())
	for _, i := range b.sortLinksByTime() {
		link := b.links.getLink(int(i))
		time := float64(i)
		if b.times != nil {
			time = b.times[i]
		}
		from, to := link[0], link[1]
		if from == to && walk.SkipsLoops {
			continue
		}
		if !hasSent[from] {
			hasSent[from] = true
			senders = append(senders, contact{from, time})
		}
		contacts[from] = append(contacts[from], contact{to, time})
		if walk.Step != OldestSent {
			contacts[to] = append(contacts[to], contact{from, time})
		}
	}
	return contacts, senders
}

// filterLastMessages returns the latest message of each contact. It overwrites messages.
func filterLastMessages(messages []contact) []contact {
	slices.SortFunc(messages, func(a, b contact) int {
		return cmp.Or(cmp.Compare(a.node, b.node), cmp.Compare(b.time, a.time))
	})
	return slices.CompactFunc(messages, func(a, b contact) bool { return a.node == b.node })
}
