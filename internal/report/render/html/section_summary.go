package html

import (
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/table"
	"cosmos-loadgen/internal/result"
)

func summaryView(r *result.Result) tableView {
	const roomyRows = 6
	t := table.Summary(r)
	view := viewOf(r, t)
	view.Dense = len(t.Rows) > roomyRows
	for i, row := range t.Rows {
		k, v := row.Key, &view.Rows[i]
		v.Expression, v.Roles = k.Expression, prose.Roles(r, k)
		v.Outcome, v.Why = prose.KeyOutcome(r, k), prose.WhyNot(r, k)
	}
	view.Groups = []columnGroup{{"", 2}}
	for _, column := range t.Columns {
		if view.Groups[len(view.Groups)-1].Title != column.Group {
			view.Groups = append(view.Groups, columnGroup{Title: column.Group})
		}
		view.Groups[len(view.Groups)-1].Span++
	}
	return view
}

func summaryNote(r *result.Result) string {
	if r.Target.Kind == result.TargetProxy {
		return "A query counts as a request at each partition that it visits, and so does each retry."
	}
	limits := r.Scenario.Limits
	text := "Limits: " + format.Percent(limits.Throttled) + " of a partition's requests throttled, " +
		format.Percent(limits.Failed) + " of an operation failed"
	if limits.P99Millis != nil {
		text += ", p99 of " + format.Millis(*limits.P99Millis)
	}
	text += ", unless an operation has its own"
	if limits.LagSeconds != nil {
		text += "; a copy at most " + prose.LagText(*limits.LagSeconds) + " behind"
	}
	text += ". Each is judged phase by phase, " +
		"so a " + prose.Noun(r) + " can fail with a low overall figure."
	if !result.AnyKey(r, func(k result.Key) bool { return k.Plan != nil }) {
		return text
	}
	return text + " A plan is the new container that it needs, raised each month as it grows. " +
		"The cheapest plan wins, unless it has little room. Past the max load no throughput is enough."
}
