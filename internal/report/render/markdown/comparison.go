package markdown

import (
	"fmt"
	"io"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/compare"
)

// WriteComparison writes the comparison for a job summary or a pull request.
func WriteComparison(w io.Writer, c *compare.Comparison) error {
	var out strings.Builder
	_, headline := c.Headline()
	fmt.Fprintf(&out, "## %s\n\n**%s.** %s\n", c.Title(), headline, escape(strings.Join(c.Lead(), " ")))
	for _, s := range c.Scenarios {
		fmt.Fprintf(&out, "\n### %s\n\n%s\n", escape(s.Name), escape(strings.Join(s.Remarks(), " ")))
		for i, change := range s.Shown() {
			if i == 0 {
				fmt.Fprintf(&out, "\n| %s |\n| :-- | :-- | --: | --: | :-- | :-- |\n",
					strings.Join(s.Headings(), " | "))
			}
			cells := list.Map(change.Cells(), escape)
			if change.Regression() {
				last := len(cells) - 1
				cells[last] = "**" + cells[last] + "**"
			}
			fmt.Fprintf(&out, "| %s |\n", strings.Join(cells, " | "))
		}
	}
	_, err := io.WriteString(w, out.String()+"\n"+compare.Method+"\n")
	return err
}
