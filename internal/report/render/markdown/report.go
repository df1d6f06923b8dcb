// Package markdown writes reports and comparisons for a job summary or a pull request.
package markdown

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/table"
	"cosmos-loadgen/internal/result"
)

// escaper disarms GitHub's markup. A zero-width space keeps "@name" from notifying anyone, "#1" from
// referring to anything, and an address from becoming a link.
var escaper = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`,
	"<", "&lt;", ">", "&gt;", "&", "&amp;", "@", "@&#8203;", "#", `\#&#8203;`, "://", ":&#8203;//", "www.",
	"www&#8203;.",
)

// escape must follow markup of ours on its line, where "-" or "1." cannot start a list.
func escape(text string) string { return escaper.Replace(format.Printable(text)) }

// escapeStart is escape for a list's item, which a name that starts with "-" or "1." would nest a list in.
func escapeStart(text string) string {
	if first, _ := utf8.DecodeRuneInString(text); !unicode.IsLetter(first) {
		return "&#8203;" + escape(text)
	}
	return escape(text)
}

// WriteReport writes the report of one result.
func WriteReport(w io.Writer, r *result.Result) error {
	var out strings.Builder
	title := "Partition keys"
	if result.HasDesigns(r) {
		title = "Designs"
	}
	fmt.Fprintf(&out, "## %s: %s\n\n", title, escape(r.Name()))
	if warning := prose.WarningOf(r); warning != nil {
		fmt.Fprintf(&out, "> [!WARNING]\n> **%s.** %s %s\n\n", warning.Title, warning.Meaning,
			escape(strings.Join(list.Map(warning.Problems, format.Sentence), " ")))
	}
	answer, reason := prose.VerdictParts(r)
	fmt.Fprintf(&out, "**%s:** %s\n\n", escape(strings.TrimSpace(answer)), escape(format.FullStop(reason)))
	for _, line := range prose.Brief(r) {
		fmt.Fprintf(&out, "- %s\n", escapeStart(line))
	}
	fmt.Fprintln(&out)
	writeTable(&out, r, table.Summary(r), true)
	for _, k := range result.RankedKeys(r) {
		notes := list.NonEmpty(append([]string{format.Sentence(prose.WhyNot(r, k))}, prose.Caveats(r, k)...)...)
		if len(k.Reasons) > 0 {
			why := []string{prose.WhyItFails(k), prose.CauseText(k), prose.FixText(r, k)}
			notes = list.NonEmpty(slices.Concat(why, prose.Caveats(r, k), []string{prose.MigrationText(r, k)})...)
		}
		if len(notes) > 0 {
			fmt.Fprintf(&out, "- **%s:** %s\n", escape(strings.TrimSpace(k.Name)), escape(strings.Join(notes, " ")))
		}
	}
	writeNotes(&out, r)
	writeWhatIfs(&out, r)
	if result.HasDesigns(r) {
		writeDesigns(&out, r)
	}
	if live := table.Live(r); len(live.Columns) > 0 {
		fmt.Fprintf(&out, "\n### %s\n\n", escape(prose.LiveTitle(r)))
		writeTable(&out, r, live, false)
		fmt.Fprintf(&out, "%s\n\n", prose.LiveNote(r))
	}
	if charges := prose.MeasuredCharges(r); charges != "" {
		fmt.Fprintf(&out, "Measured charges, to add to the scenario:\n\n```yaml\n%s\n```\n", charges)
	}
	fmt.Fprintf(&out, "\nContainer: %s. %s\n", escape(containersText(r)), escape(prose.Provenance(r)))
	if next := prose.NextStepOf(r); next != nil {
		fmt.Fprintf(&out, "\n**Next step:** %s\n\n```sh\n%s\n```\n", escape(next.Text),
			strings.Join(next.Commands, "\n"))
	}
	_, err := io.WriteString(w, strings.ReplaceAll(out.String(), "\n\n\n", "\n\n"))
	return err
}

func writeNotes(out io.Writer, r *result.Result) {
	for _, fact := range prose.Notes(r) {
		fmt.Fprintf(out, "\n**%s:** %s\n", fact.Term, escape(fact.Text))
	}
	for i, caution := range prose.Cautions(r) {
		if i == 0 {
			fmt.Fprint(out, "\n**Cautions**\n\n")
		}
		fmt.Fprintf(out, "- %s\n", escapeStart(caution))
	}
}

func writeWhatIfs(out io.Writer, r *result.Result) {
	if t := table.WhatIfsOf(r); len(t.Rows) > 0 {
		names := list.Map(t.Keys, func(k *result.Key) string { return escape(k.Name) })
		fmt.Fprintf(out, "\n### What if (modelled)\n\n%s The best is in bold.\n\n| What if | %s |\n| :-- |%s\n",
			prose.WhatIfsNote(r), strings.Join(names, " | "), strings.Repeat(" --: |", len(names)))
		for _, row := range t.Rows {
			cells := list.Map(row.Cells, func(c table.WhatIfCell) string {
				if c.Best {
					return "**" + escape(c.Text) + "**"
				}
				return escape(c.Text)
			})
			title := strings.Join(list.NonEmpty(row.Title, row.Detail), ": ")
			fmt.Fprintf(out, "| %s | %s |\n", escape(title), strings.Join(cells, " | "))
		}
	}
	if flips := prose.FlipTexts(r); len(flips) > 0 {
		fmt.Fprintf(out, "\n**What would change the answer:** %s\n", escape(strings.Join(flips, " ")))
	}
}

func writeTable(out io.Writer, r *result.Result, t table.Table, withOutcome bool) {
	if len(t.Rows) == 0 {
		return
	}
	line := func(name, outcome string, figures []string) {
		cells := []string{name}
		if withOutcome {
			cells = append(cells, outcome)
		}
		fmt.Fprintf(out, "| %s |\n", strings.Join(append(cells, figures...), " | "))
	}
	line(t.Of, "Result", list.Map(t.Columns, func(c table.Column) string { return escape(c.Heading()) }))
	line(":--", ":--", list.Map(t.Columns, func(c table.Column) string {
		if c.Words {
			return ":--"
		}
		return "--:"
	}))
	for _, row := range t.Rows {
		outcome := append([]string{strings.Replace(prose.KeyOutcome(r, row.Key), "fail", "**fail**", 1)},
			prose.Roles(r, row.Key)...)
		line(escape(row.Key.Name), strings.Join(outcome, ", "), list.Map(row.Texts(), escape))
	}
	fmt.Fprintln(out)
	for _, note := range t.Notes {
		fmt.Fprintf(out, "%s\n\n", escape(note))
	}
}
