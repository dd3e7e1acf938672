package graphfile

import (
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// Order specifies how the nodes are ordered.
type Order string

// The node orders. The default is ByTime if there is a time column, else ByID if all names are integers, else
// ByAppearance.
const (
	ByTime       Order = "time"       // by the time of each node's first link, with ties in file order
	ByID         Order = "id"         // by increasing integer name
	ByAppearance Order = "appearance" // by first appearance in the file
	ByWalk       Order = "walk"       // by the self-avoiding walk; see [Walk]
)

// Format specifies how to read a file of numbers whose shape fits both an edge list and an adjacency matrix.
type Format string

// The formats that Options.Format can select.
const (
	EdgeList      Format = "edges"
	Matrix        Format = "matrix"
	AdjacencyList Format = "adjacency-list"
)

// NoTime is the value of Options.Time or Options.EventTime that specifies that there is no time column.
const NoTime = "none"

// Options contains the user's options for reading a graph. With the zero value, everything is detected from the file.
type Options struct {
	textfile.Layout
	Format               Format
	Source, Target, Time string // each a column name, or a column number from 1
	Weight               string // the column in which 0 marks a pair without a link, or NoTime for none

	// Events is the path of a file with one row for each event: a user, who is a node of the graph, and a time.
	Events               string
	EventUser, EventTime string // columns of the events file

	Order Order
	Walk  Walk
	// OrderFile is the path of a file that lists the nodes to retain, in order. OrderNames is such a list in memory.
	OrderFile  string
	OrderNames []string

	// AnyOrder specifies that the caller's result does not depend on the node order, so a column that may be a time is
	// not an error.
	AnyOrder bool
	Threads  int
	// MaxNodesInMemory, unless it is 0, limits the node count that a file may declare, before any node is allocated.
	MaxNodesInMemory int64
}

// ConflictError reports options that contradict each other.
type ConflictError struct {
	Key    string // the config key of the option to change, such as "order"
	Reason string
}

func (e *ConflictError) Error() string { return e.Key + ": " + e.Reason }

// CheckConflicts returns a [ConflictError] if options contradict each other. It reads no file.
func (o Options) CheckConflicts() error {
	hasOrderList := o.OrderFile != "" || o.OrderNames != nil
	switch {
	case o.Events != "" && (hasOrderList || o.Order != ""):
		return &ConflictError{Key: "events", Reason: "the events' times order the nodes, so no other order can be set"}
	case o.Events == "" && (o.EventUser != "" || o.EventTime != ""):
		return &ConflictError{Key: "events", Reason: "an event user or event time column is set, but no events file"}
	case hasOrderList && o.Order != "":
		return &ConflictError{Key: "order", Reason: "cannot be set together with an order file"}
	case o.Order != ByWalk && o.Walk.applyDefaults() != Walk{}.applyDefaults():
		return &ConflictError{Key: "order", Reason: `options of the walk are set, but the order is not "walk"`}
	case o.Format == Matrix && o.hasColumnFlags():
		return &ConflictError{Key: "format", Reason: "a matrix has no source, target or time column"}
	}
	return nil
}

// hasColumnFlags reports whether the options specify a source, target or time column.
func (o Options) hasColumnFlags() bool {
	return o.Source != "" || o.Target != "" || o.Time != "" && o.Time != NoTime
}

// usesTime reports whether the times of the links can affect the node order.
func (o Options) usesTime() bool {
	if o.AnyOrder && o.Order == "" && o.Time == "" {
		return false
	}
	return o.Events == "" && o.OrderFile == "" && o.OrderNames == nil && o.Order != ByID && o.Order != ByAppearance
}
