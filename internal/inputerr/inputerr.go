// Package inputerr defines the type of errors that are caused by invalid user input. The program exits with status 2 on
// such an error.
package inputerr

import (
	"fmt"
	"strconv"
)

// Error is an error in user input, with its location. Line and Column are 1-based, and are 0 when unknown. File is
// empty if the input is not from a file.
type Error struct {
	File         string
	Line, Column int
	Cause        error
}

// Newf returns an [Error] without a location, for input such as the value of a flag. It formats the message as
// [fmt.Errorf] does.
func Newf(format string, args ...any) error {
	return NewAt("", 0, 0, format, args...)
}

// NewAt returns an [Error] located at line and column of file. It formats the message as [fmt.Errorf] does.
func NewAt(file string, line, column int, format string, args ...any) error {
	return &Error{File: file, Line: line, Column: column, Cause: fmt.Errorf(format, args...)}
}

// Error returns "file:line:column: cause", omitting the parts of the location that are unknown.
func (e *Error) Error() string {
	if e.File == "" {
		return e.Cause.Error()
	}
	location := e.File
	if e.Line > 0 {
		location += ":" + strconv.Itoa(e.Line)
		if e.Column > 0 {
			location += ":" + strconv.Itoa(e.Column)
		}
	}
	return location + ": " + e.Cause.Error()
}

// Unwrap returns e.Cause.
func (e *Error) Unwrap() error { return e.Cause }
