package html

import (
	"io"

	"cosmos-loadgen/internal/report/compare"
)

// WriteComparison writes the comparison as one page.
func WriteComparison(w io.Writer, c *compare.Comparison) error {
	view := struct {
		Tone, Headline, Method string
		Notes                  []string
		Scenarios              []compare.ScenarioChange
	}{Method: compare.Method, Notes: c.Lead(), Scenarios: c.Scenarios}
	view.Tone, view.Headline = c.Headline()
	return writePage(w, c.Title(), "compare.html", view)
}
