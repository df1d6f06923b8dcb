package html

import (
	"strings"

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
		v.Outcome, v.Why = prose.KeyOutcome(r, k), briefReason(k, view.Dense)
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

// briefReason is the few words beside a key's pass or fail.
func briefReason(k *result.Key, dense bool) string {
	breaches, room := prose.BreachLabels(k), 2
	if dense {
		room = 1
	}
	switch {
	case k.Pass && result.FailsSomePlacements(k):
		return strings.TrimPrefix(prose.PlacementsText(k.Luck), "passes ")
	case len(breaches) > room:
		return strings.Join(breaches[:room], ", ") + " +" + format.Count(len(breaches)-room)
	}
	return strings.Join(breaches, ", ")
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
	mode := format.ShortName(r.Scenario.Container.Mode)
	switch {
	case !result.AnyKey(r, func(k result.Key) bool { return k.Sizing != nil }):
		return text
	case result.HasDesigns(r):
		return text + " Designs are ranked by the cost of new containers, each billed in its own mode" +
			prose.IfAllMonth(r) + ". Needs and costs are sums over a design's containers; headroom and max load " +
			"are those of the tightest. Past the max load no throughput is enough."
	case result.AnyKey(r, func(k result.Key) bool { return k.Life != nil }):
		text += " Keys are ranked by the cost of a new container, billed as " + mode + prose.IfAllMonth(r) +
			". Past the max load no throughput is enough."
	default:
		text += " Cost is that of the RU/s needed, billed as " + mode + "."
	}
	if !r.Scenario.Container.Unstated {
		text += " Headroom is the largest multiple of the load that passes on this container."
	}
	return text
}
