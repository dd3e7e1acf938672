package textfile

import (
	"cmp"
	"fmt"
)

// TimeParser parses a column of times. The times are either all numbers, in any unit, or all dates, which it converts
// to seconds since 1970-01-01 UTC. The order of day and month in a date such as 01/02/2024 comes from Layout.DateOrder
// or, if that is not set, from the first date that is valid in only one order.
type TimeParser struct {
	reader          *DelimitedReader
	column          int
	timeOfDayColumn int // the column that contains the time of day of each date, or −1
	values          []float64
	dateOrder       DateOrder       // empty until the order is known
	ambiguousDates  []ambiguousDate // the dates that are stored as month-first until the order is known
	ambiguityErr    error           // the error to return if the order is never determined
}

// ambiguousDate is a date that is valid in both orders of day and month.
type ambiguousDate struct {
	index        int     // the index in TimeParser.values
	dayFirstTime float64 // the Unix time if the day comes first
}

// NewTimeParser returns a parser for column. A column of dates and an adjacent column of times of day are parsed
// together, whichever of them column is.
func (r *DelimitedReader) NewTimeParser(column int) (*TimeParser, error) {
	p := &TimeParser{reader: r, column: column, timeOfDayColumn: -1, dateOrder: r.layout.DateOrder}
	for _, adjacent := range []int{column - 1, column + 1} {
		switch {
		case adjacent < 0 || adjacent >= r.ColumnCount:
		case r.Kinds[column] == Date && r.Kinds[adjacent] == TimeOfDay:
			p.timeOfDayColumn = adjacent
		case r.Kinds[column] == TimeOfDay && r.Kinds[adjacent] == Date:
			p.column, p.timeOfDayColumn = adjacent, column
		}
	}
	return p, r.DetectDecimalSeparator([]int{column})
}

// ParseRow parses and stores the time in the current row of the block.
func (p *TimeParser) ParseRow(row *Block) error {
	field := row.Fields[p.column]
	var value float64
	var ok bool
	switch p.reader.Kinds[p.column] {
	case Number:
		value, ok = p.reader.Decimal.ParseNumber(field)
	case TimeOfDay:
		value, ok = parseTimeOfDay(field)
	default:
		var d date
		d, ok = parseDate(field)
		if ok && p.timeOfDayColumn >= 0 {
			field = row.Fields[p.timeOfDayColumn]
			d.seconds, ok = parseTimeOfDay(field)
		}
		if ok && (d.hasAmbiguousOrder || d.hasTwoDigitYear) {
			return p.addAmbiguousDate(d, row)
		}
		if ok {
			value, ok = d.computeUnixTime(MonthFirst)
		}
	}
	if !ok {
		return p.newFieldError(row, field, "which is not a time in the column's format; "+
			"times must be all numbers, or all dates such as 2024-01-31 or 2024-01-31T09:30:00Z")
	}
	p.values = AppendDoubling(p.values, value)
	return nil
}

// addAmbiguousDate stores a date whose order of day and month is not evident from its format. If d is valid in only one
// order and the order is still unknown, d determines the order for all rows. A two-digit year is an error.
func (p *TimeParser) addAmbiguousDate(d date, row *Block) error {
	field := row.Fields[p.column]
	if d.hasTwoDigitYear {
		return p.newFieldError(row, field, "whose century is not known; write years with four digits")
	}
	monthFirst, isMonthFirstValid := d.computeUnixTime(MonthFirst)
	dayFirst, isDayFirstValid := d.computeUnixTime(DayFirst)
	switch {
	case p.dateOrder != "":
	case isMonthFirstValid && isDayFirstValid:
		if p.ambiguityErr == nil && monthFirst != dayFirst {
			p.ambiguityErr = p.newFieldError(row, field, "and no row shows whether the day or the month comes first; "+
				fmt.Sprintf("pass --dates %s or --dates %s", DayFirst, MonthFirst))
		}
		p.ambiguousDates = append(p.ambiguousDates, ambiguousDate{len(p.values), dayFirst})
	case isDayFirstValid:
		p.dateOrder = DayFirst
		for _, earlier := range p.ambiguousDates {
			p.values[earlier.index] = earlier.dayFirstTime
		}
	case isMonthFirstValid:
		p.dateOrder = MonthFirst
	}
	value, ok := monthFirst, isMonthFirstValid
	if p.dateOrder == DayFirst {
		value, ok = dayFirst, isDayFirstValid
	}
	if !ok {
		return p.newFieldError(row, field, fmt.Sprintf("which is not a %s date", cmp.Or(string(p.dateOrder), "valid")))
	}
	p.values = AppendDoubling(p.values, value)
	return nil
}

// newFieldError returns the error for an invalid time in field. reason completes the message.
func (p *TimeParser) newFieldError(row *Block, field, reason string) error {
	return p.reader.Errorf(row.Line, "%s has %s, %s", p.reader.DescribeColumn(p.column), QuoteText(field), reason)
}

// GetTimes returns the times in the order in which their rows were parsed. It returns an error if the order of day and
// month affects a time and is still unknown.
func (p *TimeParser) GetTimes() ([]float64, error) {
	if p.dateOrder == "" && p.ambiguityErr != nil {
		return nil, p.ambiguityErr
	}
	return p.values, nil
}

// UsesColumn reports whether the parser reads column, as the time or as the time of day.
func (p *TimeParser) UsesColumn(column int) bool {
	return column == p.column || column == p.timeOfDayColumn
}
