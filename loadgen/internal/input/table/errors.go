package table

import (
	"fmt"
	"strings"

	"cosmos-loadgen/internal/list"
)

const (
	notText  = "this is not UTF-8 text; save the file as CSV or JSON in UTF-8"
	notTable = "this is no table of rows; save the rows as CSV with a header, or as JSON, in UTF-8"
	noHeader = "this line holds values, not names, so the header is missing; add a header that names the columns"
)

// Error is one thing wrong with a file.
type Error struct {
	File  string
	Line  int
	Cause string
}

func (e Error) Error() string {
	if e.Line == 0 {
		return e.File + ": " + e.Cause
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Cause)
}

// Errors is what is wrong with a file, in the order of its lines.
type Errors []Error

func (e Errors) Error() string { return strings.Join(list.Map(e, Error.Error), "\n") }

// Faults collects the first bad rows of a file.
type Faults struct{ errs Errors }

// Add notes a bad row, and reports whether to look for more.
func (f *Faults) Add(file string, line int, cause string) (more bool) {
	const most = 10
	more = len(f.errs) < most
	if !more {
		cause += " (the rest of the file was not checked)"
	}
	f.errs = append(f.errs, Error{file, line, cause})
	return more
}

// Err returns the bad rows as Errors, or nil.
func (f *Faults) Err() error {
	if len(f.errs) == 0 {
		return nil
	}
	return f.errs
}
