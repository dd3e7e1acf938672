package graphfile

import (
	"fmt"
	"slices"

	"github.com/eigenlab/eigenlab/internal/humanize"
	"github.com/eigenlab/eigenlab/internal/textfile"
)

// orderByEvents reads the events file into network.Events, and sets network.order to the users who have an event, in
// the order of their first events. It returns a description of the order.
func (b *graphBuilder) orderByEvents(network *Network) (string, error) {
	namesOnly := b.options.EventTime == NoTime && b.options.EventUser == ""
	file, reader, err := b.openAuxiliaryFile(b.options.Events, namesOnly)
	if err != nil {
		return "", err
	}
	defer file.Close()
	userColumn, timeColumn, err := b.findEventColumns(reader)
	if err != nil {
		return "", err
	}
	graphNodeCount := b.nodes.countNodes()
	if network.Events, err = b.readEvents(reader, userColumn, timeColumn); err != nil {
		return "", err
	}
	appearances := newOrderedNodeSet(b.nodes.countNodes())
	for _, node := range network.Events {
		appearances.addNode(node)
	}
	network.order = appearances.order
	unknownUserCount := b.nodes.countNodes() - graphNodeCount
	if unknownUserCount == len(appearances.order) {
		return "", file.Errorf(0, "no user in %s is a node of the graph: this file has %s, and the graph has %s; "+
			"specify the column of users with --event-user", reader.DescribeColumn(userColumn),
			textfile.QuoteText(b.nodes.formatName(appearances.order[0])), textfile.QuoteText(b.nodes.formatName(0)))
	}
	b.addNote("Read %s of those nodes, named in %s. Each event is a node, linked to the events of its user's neighbours.",
		humanize.FormatCount(len(network.Events), "event"), reader.DescribeColumn(userColumn))
	if unknownUserCount > 0 {
		b.addNote("Added %s who have events but are not in the graph, without links, such as %s.",
			humanize.FormatCount(unknownUserCount, "user"), textfile.QuoteText(b.nodes.formatName(int32(graphNodeCount))))
	}
	if timeColumn == noColumn {
		return "by the rows of the events", nil
	}
	return "by the events' times, in " + reader.DescribeColumn(timeColumn), nil
}

// readEvents returns the user of each event, sorted by time, or in row order if timeColumn is noColumn. It adds the
// users who are not in the graph to b.nodes.
func (b *graphBuilder) readEvents(
	reader *textfile.DelimitedReader, userColumn, timeColumn int,
) (users []int32, err error) {
	var times *textfile.TimeParser
	if timeColumn != noColumn {
		if times, err = reader.NewTimeParser(timeColumn); err != nil {
			return nil, err
		}
	}
	for row, err := range reader.IterateRows() {
		if err != nil {
			return nil, err
		}
		node, err := b.parseNodeField(reader, row, userColumn)
		if err != nil {
			return nil, err
		}
		users = textfile.AppendDoubling(users, node)
		if times != nil {
			if err := times.ParseRow(row); err != nil {
				return nil, err
			}
		}
		if err := b.checkLimits(reader.File, row.Line, len(users)); err != nil {
			return nil, err
		}
	}
	if times == nil {
		return users, nil
	}
	values, err := times.GetTimes()
	if err != nil {
		return nil, err
	}
	return sortByTime(users, values), nil
}

// findEventColumns returns the user column and the time column of an events file. In order of precedence, it uses the
// options, known column names, the values in the sample, and the first two columns.
func (b *graphBuilder) findEventColumns(reader *textfile.DelimitedReader) (userColumn, timeColumn int, err error) {
	c := columnChooser{DelimitedReader: reader, nodeColumnCount: 1}
	if userColumn, err = c.resolveColumnFlag("--event-user", b.options.EventUser); err != nil {
		return 0, 0, err
	}
	if b.options.EventTime != "" {
		timeColumn, err = c.findTimeColumn("--event-time", b.options.EventTime)
	} else {
		timeColumn, err = c.findEventTimeColumn(userColumn)
	}
	if err != nil {
		return 0, 0, err
	}
	if userColumn == noColumn {
		userColumn = c.findEventUserColumn(b.nodes, timeColumn)
	}
	if userColumn == noColumn || userColumn == timeColumn {
		return 0, 0, c.newAmbiguityError("which column contains the users", "--event-user")
	}
	return userColumn, timeColumn, nil
}

// findEventTimeColumn infers the time column of an events file, which by convention is the second column. userColumn
// may be noColumn.
func (c columnChooser) findEventTimeColumn(userColumn int) (int, error) {
	const defaultColumn = 1
	isDefaultAvailable := c.ColumnCount > defaultColumn && userColumn != defaultColumn &&
		c.inferRole(defaultColumn) == textfile.NoRole
	if isDefaultAvailable && c.Header == nil {
		if c.Kinds[defaultColumn] == textfile.Date || len(c.filterUnixTimeColumns([]int{defaultColumn})) > 0 {
			return defaultColumn, nil
		}
	}
	timeColumn, err := c.findTimeColumn("--event-time", "", userColumn)
	isDefaultNumeric := isDefaultAvailable && c.Kinds[defaultColumn] == textfile.Number
	isAmbiguous := timeColumn > defaultColumn && isDefaultNumeric && c.Header == nil
	switch {
	case err != nil:
		return 0, err
	case timeColumn == noColumn && isDefaultNumeric:
		return defaultColumn, nil
	case timeColumn == noColumn || isAmbiguous:
		flags := fmt.Sprintf("--event-time, or --event-time %s to use the row order", NoTime)
		return 0, c.newAmbiguityError("which column contains the times", flags)
	}
	return timeColumn, nil
}

// findEventUserColumn returns the only column whose name denotes a user. Otherwise it returns the first candidate if
// the file has the conventional layout, or else the only column that contains names in nodes. It returns noColumn if
// there is no such column.
func (c columnChooser) findEventUserColumn(nodes *nodeTable, timeColumn int) int {
	if named := c.listColumnsWithRole(textfile.Actor, timeColumn); len(named) == 1 {
		return named[0]
	}
	candidates := c.listOtherColumns(timeColumn)
	hasConventionalLayout := timeColumn == 1 || timeColumn == noColumn && c.Header == nil
	if !hasConventionalLayout && len(candidates) > 1 {
		candidates = filterColumns(candidates, func(column int) bool {
			return slices.ContainsFunc(c.ListSampleValues(column), nodes.hasName)
		})
		if len(candidates) > 1 {
			return noColumn
		}
	}
	return getFirstColumn(candidates)
}
