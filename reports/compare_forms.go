package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

const comparisonMethod = "Modelled figures are compared exactly. Measured ones count only past a tolerance and, with four or more " +
	"runs a side, a Mann-Whitney test. The figures that the verdict rests on gate: those of the chosen key, or else of every key."

var changeHeadings = []string{"Key", "Figure", "Old", "New", "Source", "Change"}

func (c change) cells() []string {
	return []string{shortName(c.Key), c.Figure, c.Before, c.After, c.Source, c.Outcome()}
}

// Shown leaves out the figures that are exactly as they were.
func (s scenarioChange) Shown() []change {
	return slices.DeleteFunc(slices.Clone(s.Changes), func(c change) bool { return c.Direction == same })
}

// Remarks are the notes, and a word on what is not shown.
func (s scenarioChange) Remarks() []string {
	switch shown := len(s.Shown()); {
	case len(s.Changes) == 0:
		return append(slices.Clone(s.Notes), "Nothing could be compared.")
	case shown < len(s.Changes):
		return append(slices.Clone(s.Notes), fmt.Sprintf("No change in %d of %s.", len(s.Changes)-shown, quantity(len(s.Changes), "figure")))
	}
	return s.Notes
}

func (c *Comparison) headline() (tone, words string) {
	switch {
	case c.Regressions() > 0:
		return "fail", quantity(c.Regressions(), "regression")
	case c.Undecided:
		return "void", "No verdict: a new run is incomplete or not valid"
	}
	return "pass", "No regression"
}

// WriteText writes the comparison for the terminal.
func (c *Comparison) WriteText(w io.Writer) error {
	var out terminal
	_, headline := c.headline()
	out.wrap("", strings.Join(append([]string{headline + "."}, c.notes...), " "))
	for _, s := range c.scenarios {
		out.WriteString("\n" + Printable(s.Name) + "\n")
		for _, remark := range s.Remarks() {
			out.wrap("  ", remark)
		}
		if shown := s.Shown(); len(shown) > 0 {
			out.columns(append([][]string{changeHeadings}, mapped(shown, change.cells)...))
		}
	}
	out.WriteString("\n")
	out.wrap("", comparisonMethod)
	_, err := io.WriteString(w, out.String())
	return err
}

// columns lines rows up on the left.
func (t *terminal) columns(rows [][]string) {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, text := range row {
			widths[i] = max(widths[i], uniseg.StringWidth(text))
		}
	}
	for _, row := range rows {
		line := ""
		for i, text := range row {
			line += "  " + text + padding(text, widths[i])
		}
		t.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}

// WriteMarkdown writes the comparison for a job summary or a pull request.
func (c *Comparison) WriteMarkdown(w io.Writer) error {
	var out strings.Builder
	_, headline := c.headline()
	fmt.Fprintf(&out, "## Partition keys, compared\n\n**%s.** %s\n", headline, markdownText(strings.Join(c.notes, " ")))
	for _, s := range c.scenarios {
		fmt.Fprintf(&out, "\n### %s\n\n%s\n", markdownText(s.Name), markdownText(strings.Join(s.Remarks(), " ")))
		for i, change := range s.Shown() {
			if i == 0 {
				fmt.Fprintf(&out, "\n| %s |\n| :-- | :-- | --: | --: | :-- | :-- |\n", strings.Join(changeHeadings, " | "))
			}
			cells := mapped(change.cells(), markdownText)
			if last := len(cells) - 1; change.Regression() {
				cells[last] = "**" + cells[last] + "**"
			}
			fmt.Fprintf(&out, "| %s |\n", strings.Join(cells, " | "))
		}
	}
	_, err := io.WriteString(w, out.String()+"\n"+comparisonMethod+"\n")
	return err
}

// WriteHTML writes the comparison as one page.
func (c *Comparison) WriteHTML(w io.Writer) error {
	view := struct {
		Tone, Headline, Method string
		Notes                  []string
		Scenarios              []scenarioChange
	}{Method: comparisonMethod, Notes: c.notes, Scenarios: c.scenarios}
	view.Tone, view.Headline = c.headline()
	return writePage(w, "Partition keys, compared", "compare.html", view)
}
