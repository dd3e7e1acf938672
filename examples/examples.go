// Package examples embeds the example papers that `eigenlab init` writes.
package examples

import "embed"

// Papers has one directory for each paper.
//
//go:embed stein/*.py stein/*.yaml binomial/*.R binomial/*.yaml manuscript/*.yaml manuscript/*.tex
var Papers embed.FS
