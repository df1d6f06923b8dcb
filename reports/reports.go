// Package reports reads loadgen's result files, and writes their HTML, Markdown, JUnit, histogram-log and terminal
// forms. Every form is a function of the [Result] alone, so any later release can render a stored file again.
//
// Later releases keep [Read], [Write], [WriteTerminal], [Compare] and [Anonymize], and [Result] with its fields and the
// methods that the example calls.
package reports

import (
	"io"

	"cosmos-loadgen/internal/report/anonymize"
	"cosmos-loadgen/internal/report/render/terminal"
	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
)

// Result is one scenario's run under all its keys. Its Keys hold the figures, and its Verdict the answer.
//
// Shares are fractions of 1. A nil pointer means none: no key passes, no throughput is enough, the limit is never
// reached. This lists the fields:
//
//	go doc cosmos-loadgen/internal/result Result
type Result = result.Result

// Key is one of a Result's Keys.
type Key = result.Key

// Read reads a result file of any release, and checks that it hangs together.
func Read(path string) (*Result, error) { return store.Read(path) }

// Write writes every form of the result into dir and returns the path of the HTML report. It replaces only files that
// loadgen wrote, and never leaves those of two runs under one name.
func Write(dir string, r *Result) (htmlPath string, err error) { return store.Write(dir, r) }

// WriteTerminal writes the verdict, where its figures came from, the table, and why each failing key fails.
func WriteTerminal(w io.Writer, r *Result) error { return terminal.WriteSummary(w, r) }

// Anonymize returns a copy of the result in which each real value is replaced by the same alias wherever it occurs.
// The figures are untouched. Text that is not known to be harmless is left out.
func Anonymize(r *Result) *Result { return anonymize.Result(r) }
