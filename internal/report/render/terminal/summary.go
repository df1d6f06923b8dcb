// Package terminal writes what the commands print.
package terminal

import (
	"io"
	"strings"

	"cosmos-loadgen/internal/console"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/table"
	"cosmos-loadgen/internal/result"
)

// WriteSummary writes the answer, the table, why each other key loses, and where the figures came from.
func WriteSummary(w io.Writer, r *result.Result) error {
	out := console.New(w)
	out.Wrap("", format.Printable(r.Name())+" ("+prose.SetupText(r)+")")
	printWarning(out, r)
	out.Wrap("", prose.Headline(r))
	for _, line := range prose.Brief(r) {
		out.Wrap("", line)
	}
	printKeyTable(out, r, table.Summary(r), true)
	printKeyNotes(out, r)
	printWhatIfs(out, r)
	printBlock(out, "", prose.NoteLines(r)...)
	printBlock(out, "", prose.Provenance(r))
	if len(table.Live(r).Columns) > 0 {
		out.Line("")
		printLive(out, r)
	}
	return out.Flush()
}

// WriteLine writes the verdict of one of several scenarios, and how much there is to check in its report.
func WriteLine(w io.Writer, r *result.Result) error {
	out, line := console.New(w), format.Printable(r.Name())+": "+prose.Line(r)
	if cautions := len(prose.Cautions(r)); cautions > 0 {
		line += " " + format.Quantity(cautions, "caution") + "."
	}
	out.Wrap("", line)
	printWarning(out, r)
	return out.Flush()
}

// WriteLiveLine writes what a live run adds to such a line.
func WriteLiveLine(w io.Writer, r *result.Result) error {
	out := console.New(w)
	out.Wrap("", format.Printable(r.Name())+": "+prose.LiveLine(r))
	printWarning(out, r)
	return out.Flush()
}

func printWhatIfs(out *console.Printer, r *result.Result) {
	t := table.WhatIfsOf(r)
	if len(t.Rows) == 0 {
		return
	}
	names := list.Map(t.Keys, func(k *result.Key) string { return format.ShortName(k.Name) })
	rows := [][]string{append([]string{"What if (modelled; * is best)"}, names...)}
	for _, row := range t.Rows {
		rows = append(rows, append([]string{row.Title}, list.Map(row.Cells, func(c table.WhatIfCell) string {
			if c.Best {
				return "*" + c.Text
			}
			return c.Text
		})...))
	}
	out.Line("")
	out.Table(console.Table{Rows: rows, Figures: len(t.Keys)})
	if text := prose.DearerBestText(r); text != "" {
		out.Wrap("", text)
	}
}

// WriteLive writes just what a live run adds to the model's summary.
func WriteLive(w io.Writer, r *result.Result) error {
	out := console.New(w)
	out.Wrap("", format.Printable(r.Name()))
	printWarning(out, r)
	for _, note := range prose.TargetNotes(r) {
		out.Wrap("", note)
	}
	printLive(out, r)
	return out.Flush()
}

// WriteContainers lists the containers of one design, each of which has a Role.
func WriteContainers(w io.Writer, containers []result.Key) {
	t := table.Containers(&result.Result{}, &result.Key{Containers: containers})
	headings := append([]string{t.Of}, list.Map(t.Columns, table.Column.Heading)...)
	rows := [][]string{list.Map(headings, strings.ToLower)}
	for _, row := range t.Rows {
		rows = append(rows, append([]string{row.Key.Name}, row.Texts()...))
	}
	console.WriteTable(w, rows)
}

func printWarning(out *console.Printer, r *result.Result) {
	if warning := prose.WarningOf(r); warning != nil {
		out.Wrap("! ", strings.ToUpper(warning.Title)+". "+warning.Meaning)
		for _, problem := range warning.Problems {
			out.Wrap("! ", problem)
		}
	}
}

// printBlock sets paragraphs, if there are any, apart from what came before.
func printBlock(out *console.Printer, indent string, paragraphs ...string) {
	if len(paragraphs) > 0 {
		out.Line("")
	}
	for _, paragraph := range paragraphs {
		out.Wrap(indent, paragraph)
	}
}

func printLive(out *console.Printer, r *result.Result) {
	out.Wrap("", prose.LiveTitle(r)+":")
	printKeyTable(out, r, table.Live(r), false)
	printBlock(out, "", list.NonEmpty(prose.LiveNote(r), prose.PaceText(r.Target.Pace))...)
}

func printKeyNotes(out *console.Printer, r *result.Result) {
	var notes []string
	for _, k := range result.RankedKeys(r) {
		if note := strings.Join(list.NonEmpty(keyLines(r, k)...), " "); note != "" {
			notes = append(notes, format.ShortName(k.Name)+": "+note)
		}
	}
	printBlock(out, "  ", notes...)
}

// keyLines say why a key loses.
func keyLines(r *result.Result, k *result.Key) []string {
	switch {
	case len(k.Reasons) > 0 && k.Sizing != nil && k.Sizing.RUNeeded == nil:
		return []string{prose.WhyItFails(k), prose.ObstacleOf(k)}
	case len(k.Reasons) > 0:
		return []string{prose.WhyItFails(k), prose.OfPools(k, prose.SharingText)}
	}
	return []string{format.Sentence(prose.WhyNot(r, k)), prose.KeyCautions(r, k)}
}

func printKeyTable(out *console.Printer, r *result.Result, figures table.Table, withOutcome bool) {
	if len(figures.Rows) == 0 {
		return
	}
	var rows [][]string
	addRow := func(name, outcome string, cells []string) {
		row := []string{name}
		if withOutcome {
			row = append(row, outcome)
		}
		rows = append(rows, append(row, cells...))
	}
	addRow("", "", list.Map(figures.Columns, func(c table.Column) string { return c.Top }))
	addRow(figures.Of, "", list.Map(figures.Columns, func(c table.Column) string { return c.Bottom }))
	for _, row := range figures.Rows {
		outcome := strings.Replace(prose.KeyOutcome(r, row.Key), "fail", "FAIL", 1)
		addRow(row.Key.Name, outcome, row.Texts())
	}
	out.Line("")
	out.Table(console.Table{Rows: rows, Figures: len(figures.Columns)})
	printBlock(out, "  ", figures.Notes...)
}
