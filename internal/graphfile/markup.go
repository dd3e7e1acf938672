package graphfile

import (
	"bufio"
	"cmp"
	"encoding/xml"
	"errors"
	"html"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/scanner"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/eigenlab/eigenlab/internal/textfile"
)

// maxNestingDepth is the limit on nested elements of XML and lists of GML.
const maxNestingDepth = 100

// selectMarkupReader returns the reader of the self-describing format with which the file starts, and its name. It returns nil if there is none.
func (b *graphBuilder) selectMarkupReader() (read func() error, format string) {
	for _, candidate := range []struct {
		format, pattern string
		read            func() error
	}{
		{"a GraphML or GEXF file", `^\s*<(\?xml|!--|!doctype g|graphml|gexf)`, b.readXML},
		{"a GML file", `^(\s*(#.*|(creator|version)\s.*))*\s*graph\s*\[`, b.readGML},
		{"a Pajek network", `^(\s*%.*)*\s*\*(vertices|network)`, b.readPajek},
	} {
		if regexp.MustCompile("(?i)" + candidate.pattern).Match(b.file.GetTextPrefix()) {
			return candidate.read, candidate.format
		}
	}
	return nil, ""
}

// addNamedLink adds a link between the nodes with two names, which the given line of the file contains.
func (b *graphBuilder) addNamedLink(line int, source, target string) error {
	if source == "" || target == "" {
		return b.file.Errorf(line, "an edge has no source or no target")
	}
	b.links.addLink(b.nodes.internName(source), b.nodes.internName(target))
	return b.checkLimits(b.file, line, b.links.count)
}

// readXML reads GraphML and GEXF, whose nodes and edges have the same elements and attributes.
func (b *graphBuilder) readXML() error {
	decoder := xml.NewDecoder(b.file.OpenText())
	decoder.CharsetReader = func(name string, input io.Reader) (io.Reader, error) {
		encoding, err := htmlindex.Get(name)
		if err != nil || strings.HasPrefix(strings.ToLower(name), "utf") { // OpenText has decoded UTF-16
			return input, err
		}
		return encoding.NewDecoder().Reader(input), nil
	}
	var parents []string
	for graphCount := 0; ; {
		token, err := decoder.Token()
		line, _ := decoder.InputPos()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return b.file.WrapInputError(err)
		}
		if _, isEnd := token.(xml.EndElement); isEnd {
			parents = parents[:len(parents)-1]
		}
		element, isStart := token.(xml.StartElement)
		if !isStart {
			continue
		}
		attributes := map[string]string{}
		for _, attribute := range element.Attr {
			attributes[attribute.Name.Local] = attribute.Value
		}
		name := element.Name.Local
		if name == "graph" && len(parents) == 1 {
			graphCount++
		}
		isStructure := len(parents) > 0 && slices.Contains([]string{"graph", "nodes", "edges"}, parents[len(parents)-1])
		switch parents = append(parents, name); {
		case parents[0] != "graphml" && parents[0] != "gexf":
			return b.file.Errorf(line, "this is XML or HTML with the root %s, and not GraphML or GEXF", textfile.QuoteText(name))
		case len(parents) > maxNestingDepth:
			return b.file.Errorf(line, "the nesting of elements exceeds the limit of %d", maxNestingDepth)
		case graphCount > 1 || name == "hyperedge":
			return b.file.Errorf(line, "the file has several graphs or a hyperedge; save one graph with ordinary edges")
		case name == "node" && isStructure && attributes["id"] != "":
			b.nodes.internName(attributes["id"])
		case name == "edge" && isStructure:
			err = b.addNamedLink(line, attributes["source"], attributes["target"])
		}
		if err := cmp.Or(err, b.checkLimits(b.file, line, 0)); err != nil {
			return err
		}
	}
}

// labelledGraph is a graph whose edges refer to IDs, and whose nodes may have labels.
type labelledGraph struct {
	ids, labels []string
	edges       []labelledEdge
}

type labelledEdge struct {
	source, target string
	line           int
}

// addLabelledGraph adds g. Its nodes are named by their labels if all have distinct ones, and otherwise by their IDs.
func (b *graphBuilder) addLabelledGraph(g labelledGraph) error {
	var distinct nodeTable
	for _, label := range g.labels {
		if label != "" {
			distinct.internName(label)
		}
	}
	if distinct.countNodes() < len(g.ids) {
		g.labels = g.ids
	}
	namesByID := map[string]string{}
	for i, id := range g.ids {
		namesByID[id] = g.labels[i]
		b.nodes.internName(g.labels[i])
	}
	for _, edge := range g.edges {
		source, target := namesByID[edge.source], namesByID[edge.target]
		if source == "" || target == "" {
			return b.file.Errorf(edge.line, "the edge from %s to %s has a node that the file does not declare", textfile.QuoteText(edge.source), textfile.QuoteText(edge.target))
		}
		if err := b.addNamedLink(edge.line, source, target); err != nil {
			return err
		}
	}
	return nil
}

func (b *graphBuilder) readGML() error {
	var tokens scanner.Scanner
	var firstErr error
	tokens.Init(b.file.OpenText())
	tokens.Mode = scanner.ScanIdents
	tokens.IsIdentRune = func(r rune, _ int) bool { return r > ' ' && !strings.ContainsRune(`[]"#`, r) }
	tokens.Error = func(_ *scanner.Scanner, message string) {
		if !strings.Contains(message, "UTF-8") { // GML's own encoding is Latin-1
			firstErr = cmp.Or(firstErr, b.file.Errorf(tokens.Pos().Line, "%s", message))
		}
	}
	readUntil := func(ends string) string {
		var text strings.Builder
		for r := tokens.Next(); !strings.ContainsRune(ends, r) && r != scanner.EOF; r = tokens.Next() {
			text.WriteRune(r)
		}
		return text.String()
	}
	var g labelledGraph
	var path []string
	var key string
	fields := map[string]string{}
	for token := tokens.Scan(); token != scanner.EOF && firstErr == nil && len(path) <= maxNestingDepth; token = tokens.Scan() {
		text := tokens.TokenText()
		switch {
		case token == '#':
			readUntil("\r\n")
		case token == '[':
			path, key = append(path, key), ""
		case token == ']' && len(path) == 0:
			return b.file.Errorf(tokens.Line, "a bracket closes no list")
		case token == ']':
			if len(path) == 2 && path[1] == "node" {
				g.ids, g.labels = append(g.ids, fields["id"]), append(g.labels, cmp.Or(fields["label"], fields["name"]))
			} else if len(path) == 2 && path[1] == "edge" {
				g.edges = append(g.edges, labelledEdge{fields["source"], fields["target"], tokens.Line})
			}
			if path = path[:len(path)-1]; len(path) < 2 {
				clear(fields)
			}
		case key == "":
			key = strings.ToLower(text)
		default:
			if token == '"' {
				text = html.UnescapeString(readUntil(`"`))
			}
			if len(path) == 2 {
				fields[key] = text
			}
			key = ""
		}
	}
	if firstErr == nil && len(path) > 0 {
		return b.file.Errorf(tokens.Line, "a list is not closed, or the nesting exceeds the limit of %d; the file may be truncated", maxNestingDepth)
	} else if firstErr != nil {
		return firstErr
	}
	return b.addLabelledGraph(g)
}

var pajekFieldPattern = regexp.MustCompile(`"[^"]*"|\S+`)

// scanLines calls visit with the number and the text of each line that is neither empty nor a comment.
func (b *graphBuilder) scanLines(commentPrefix string, visit func(line int, text string) error) error {
	lines := bufio.NewScanner(b.file.OpenText())
	lines.Buffer(nil, textfile.MaxLineBytes)
	for line := 1; lines.Scan(); line++ {
		for i, text := range strings.Split(lines.Text(), "\r") { // a file with such line ends is one line for the scanner
			if text = strings.TrimSpace(text); text != "" && !strings.HasPrefix(text, commentPrefix) {
				if err := visit(line+i, text); err != nil {
					return err
				}
			}
		}
	}
	return b.file.WrapInputError(lines.Err())
}

func (b *graphBuilder) readPajek() error {
	var g labelledGraph
	var section string
	var nodeCount, matrixRow int
	labelsByID := map[string]string{}
	err := b.scanLines("%", func(line int, text string) error {
		fields := pajekFieldPattern.FindAllString(text, -1)
		var targets []string
		switch {
		case text[0] == '*':
			section, matrixRow = strings.ToLower(fields[0]), 0
			if section != "*vertices" {
				return nil
			}
			count, err := strconv.Atoi(append(fields, "")[1])
			if err != nil || nodeCount > 0 {
				return b.file.Errorf(line, "the file must have one line *Vertices, with the node count")
			}
			nodeCount = count
			return b.checkDeclaredNodeCount(line, int64(count))
		case section == "*vertices":
			labelsByID[fields[0]] = strings.Trim(append(fields, "")[1], `"`)
		case section == "*edges" || section == "*arcs":
			targets = append(fields, "")[1:2]
		case section == "*edgeslist" || section == "*arcslist":
			targets = fields[1:]
		case section == "*matrix":
			for column, field := range fields {
				if !isZero(field) {
					targets = append(targets, strconv.Itoa(column+1))
				}
			}
			matrixRow++
			fields[0] = strconv.Itoa(matrixRow)
		default:
			return b.file.Errorf(line, "cannot read the Pajek section %s", textfile.QuoteText(section))
		}
		for _, target := range targets {
			g.edges = append(g.edges, labelledEdge{fields[0], target, line})
		}
		return nil
	})
	for i := 1; i <= nodeCount && err == nil; i++ {
		id := strconv.Itoa(i)
		g.ids, g.labels = append(g.ids, id), append(g.labels, labelsByID[id])
	}
	if err != nil {
		return err
	}
	return b.addLabelledGraph(g)
}

// isAdjacencyList reports whether the file is one by its flag, by its extension, or by the comments that NetworkX writes above it.
func (b *graphBuilder) isAdjacencyList() bool {
	if b.options.Format != "" || b.options.hasColumnFlags() {
		return b.options.Format == AdjacencyList
	}
	return strings.HasSuffix(strings.TrimSuffix(b.file.Path, ".gz"), ".adjlist") || regexp.MustCompile(`^#.*\n# GMT `).Match(b.file.GetTextPrefix())
}

// readAdjacencyList reads rows that each have a node, followed by its neighbours.
func (b *graphBuilder) readAdjacencyList() error {
	b.format = "an adjacency list"
	skippedCount := b.options.SkippedLineCount
	hasHeader := b.options.Header == textfile.HeaderPresent
	return b.scanLines("#", func(line int, text string) error {
		if line <= skippedCount || hasHeader {
			hasHeader = hasHeader && line <= skippedCount
			return nil
		}
		if strings.ContainsAny(text, `{("`) {
			return b.file.Errorf(line, "the row %s has attributes, tuples or quotes, which an adjacency list cannot separate; save the graph as GraphML", textfile.QuoteText(text))
		}
		names := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \t,;|", r) })
		for i, name := range names {
			b.nodes.internName(name)
			if i > 0 {
				if err := b.addNamedLink(line, names[0], name); err != nil {
					return err
				}
			}
		}
		return b.checkLimits(b.file, line, 0)
	})
}
