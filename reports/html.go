package reports

import (
	"io"
	"slices"
	"strings"
)

// reportPage is what report.html shows, in its order.
type reportPage struct {
	*Result
	Warning        *warning
	Answer, Reason string
	Tone           string
	Container      string
	Description    string
	Provenance     string
	Guessed        string
	Basis          source

	Summary     tableView
	SummaryNote string
	Demand      []demandPanel
	HeatLegend  []legendEntry
	Findings    []finding
	Live        *liveView
	Latency     latencyView
	Costs       tableView
	CostNote    string
	Operations  []operationTable
	Growth      *growthView
	Facts       []fact
	Assumptions []assumption
}

func writeHTML(w io.Writer, r *Result) error {
	const descriptionRoom = 320
	answer, reason := verdictParts(r)
	return writePage(w, r.Name()+": "+answer, "report.html", reportPage{
		Result: r, Warning: warningOf(r), Answer: answer, Reason: fullStop(reason), Tone: r.tone(),
		Container: containerText(r.Scenario.Container), Provenance: provenance(r), Guessed: guessedText(r), Basis: r.basis(),
		Description: shorten(paragraph(r.Scenario.Description), descriptionRoom),
		Summary:     summaryView(r), SummaryNote: summaryNote(r),
		Demand: demandPanels(r), HeatLegend: heatLegend(),
		Findings: findings(r),
		Live:     liveViewOf(r), Latency: latencyViewOf(r),
		Costs: viewOf(r, costTable(r)), CostNote: costNote(r), Operations: operationTables(r), Growth: growthViewOf(r),
		Facts: runFacts(r), Assumptions: assumptions,
	})
}

// tone is the gate's outcome in a word.
func (r *Result) tone() string {
	switch {
	case r.undecided():
		return "void"
	case r.Passed():
		return "pass"
	}
	return "fail"
}

// label colours a key by its place in the scenario, so that it looks the same from run to run.
func (r *Result) label(k *Key) keyLabel {
	return keyLabel{k.Name, seriesClass(max(0, slices.IndexFunc(r.Keys, func(other Key) bool { return other.Name == k.Name })))}
}

// guessedText names as many guesses as the first screen has room for. The last part lists them all.
func guessedText(r *Result) string {
	const room = 220
	text := ""
	for i, guess := range r.Scenario.Guesses {
		if i > 0 && len(text)+len(guess) > room {
			return text + "And " + Count(len(r.Scenario.Guesses)-i) + " more, listed at the end."
		}
		text += fullStop(paragraph(guess)) + " "
	}
	return text
}

// tableView is a table ready for the "table" template.
type tableView struct {
	// Groups span the columns, the key's own included, to say where their figures came from.
	Groups  []columnGroup
	Columns []column
	Rows    []rowView
	// Dense gives each key one line, so that a dozen fit the first screen.
	Dense bool
}

type columnGroup struct {
	Title string
	Span  int
}

type rowView struct {
	keyLabel
	Expression string
	Roles      []string
	// Outcome and Why are set in the summary only.
	Outcome, Why string
	Cells        []cell
}

func viewOf(r *Result, t table) tableView {
	return tableView{Columns: t.Columns, Rows: mapped(t.Rows, func(row row) rowView {
		return rowView{keyLabel: r.label(row.Key), Cells: row.Cells}
	})}
}

func summaryView(r *Result) tableView {
	const roomyRows = 6
	t := summaryTable(r)
	view := viewOf(r, t)
	view.Dense = len(t.Rows) > roomyRows
	for i, row := range t.Rows {
		k, v := row.Key, &view.Rows[i]
		v.Expression, v.Roles, v.Outcome, v.Why = k.Expression, r.roles(k), r.outcome(k), briefWhy(k, view.Dense)
	}
	ran := len(keyTable(r, runColumns()).Columns)
	view.Groups = []columnGroup{{"", 2}, {"On this container, " + string(r.basis()), ran}}
	if rest := len(t.Columns) - ran; rest > 0 {
		view.Groups = append(view.Groups, columnGroup{"What it needs, modelled", rest})
	}
	return view
}

// briefWhy is the few words beside a key's pass or fail.
func briefWhy(k *Key, dense bool) string {
	breaches, room := k.breaches(), 2
	if dense {
		room = 1
	}
	switch {
	case k.Pass && k.lucky():
		return strings.TrimPrefix(luckText(k.Luck), "passes ")
	case len(breaches) > room:
		return strings.Join(breaches[:room], ", ") + " +" + Count(len(breaches)-room)
	}
	return strings.Join(breaches, ", ")
}

func summaryNote(r *Result) string {
	limits := r.Scenario.Limits
	text := "Limits: " + Percent(limits.Throttled) + " of a partition's requests throttled, " + Percent(limits.Failed) + " of an operation failed"
	if limits.P99Millis != nil {
		text += ", p99 of " + Millis(*limits.P99Millis)
	}
	text += ", unless an operation has its own. Each is judged phase by phase, so a key can fail with a low overall figure."
	if r.anyKey(func(k Key) bool { return k.Sizing != nil }) {
		text += " Cost is that of the RU/s needed, billed as " + shortName(r.Scenario.Container.Mode) +
			". Headroom is the largest multiple of the load that passes on this container."
	}
	return text
}
