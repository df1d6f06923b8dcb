package reports

import (
	"io"

	"cosmos-loadgen/internal/report/compare"
	"cosmos-loadgen/internal/report/render/html"
	"cosmos-loadgen/internal/report/render/markdown"
	"cosmos-loadgen/internal/report/render/terminal"
)

// Comparison is how the results of some scenarios changed.
type Comparison struct {
	changes *compare.Comparison
	// Undecided is set when a scenario's old or new runs are all incomplete or not valid.
	Undecided bool
}

// Compare pairs results by scenario. Several of one scenario on a side are repeated runs. tolerance multiplies what a
// figure may move by.
func Compare(before, after []*Result, tolerance float64) (*Comparison, error) {
	changes, err := compare.Results(before, after, tolerance)
	if err != nil {
		return nil, err
	}
	return &Comparison{changes: changes, Undecided: changes.Undecided}, nil
}

// Regressions counts the changes for the worse that gate.
func (c *Comparison) Regressions() int { return c.changes.Regressions() }

// Missing names the scenarios that only the old side has.
func (c *Comparison) Missing() []string { return c.changes.Missing }

// WriteText writes the comparison for the terminal.
func (c *Comparison) WriteText(w io.Writer) error { return terminal.WriteComparison(w, c.changes) }

// WriteMarkdown writes the comparison for a job summary or a pull request.
func (c *Comparison) WriteMarkdown(w io.Writer) error { return markdown.WriteComparison(w, c.changes) }

// WriteHTML writes the comparison as one page.
func (c *Comparison) WriteHTML(w io.Writer) error { return html.WriteComparison(w, c.changes) }
