package writeup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/input/recording"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/observed"
	"cosmos-loadgen/loadgen/internal/study"
)

// OfProxy returns a result for each container that the proxy saw in use.
func OfProxy(seen observed.Traffic, endpoint string, run result.Run) []*result.Result {
	var results []*result.Result
	stems := map[string]int{}
	for _, c := range seen.Containers {
		o := c.Outcome
		key := describeFindings(&study.Findings{}, o, nil)
		key.Name = cmp.Or(strings.TrimPrefix(strings.Join(c.Key, ""), "/"), "none")
		key.Paths, key.Expression = c.Key, strings.Join(c.Key, ", ")
		key.Reasons = listed(reasonsOf(&c))
		key.Engine = "" // the figures are the application's
		if len(c.Key) > 1 {
			key.Expression = "[" + key.Expression + "]"
		}
		slices.SortStableFunc(key.ByOperation, func(a, b result.OperationFigures) int {
			return cmp.Compare(b.RUPerOperation(), a.RUPerOperation())
		})
		r := &result.Result{
			Version: result.FormatVersion, ModelRevision: result.ModelRevision, Valid: true, Complete: true,
			Scenario: describeObserved(&c), Keys: []result.Key{key}, Run: run,
			Target: result.Target{
				Kind: result.TargetProxy, Throttle: result.ThrottleModel, Scale: 1, Endpoint: endpoint,
			},
			Verdict: noVerdict(result.ByLifeCost),
		}
		scans := listing(note.Scans, c.Scans)
		passed := recording.PassedOn(c.PassedOn).Notes(key.Operations)
		r.SetNotes(slices.Concat(passed, o.Scenario.Notes, sharing(&c), fanOuts(key.ByOperation), scans))
		r.Run.StartedAt = new(c.Began.UTC())
		// A container whose key or throughput changed has a result for each.
		stem := strings.ToLower(format.FileStem(r.Name()))
		stems[stem]++
		if stems[stem] > 1 {
			r.Run.Label = fmt.Sprint(stems[stem])
		}
		results = append(results, r)
	}
	return results
}

func describeObserved(c *observed.Container) result.Scenario {
	o := c.Outcome
	s := o.Scenario
	operations := document.BlockMap()
	for i, op := range s.Operations {
		settings := document.Map().Add("kind", document.Plain(op.Kind))
		if c.Queries[i] != "" {
			settings.Add("sql", document.Text(c.Queries[i]))
		}
		operations.Add(op.Name, settings)
	}
	root := document.BlockMap().Remark("Fitted to the requests that the proxy saw. A ? stands for a value.")
	root.Add("operations", operations)
	return result.Scenario{
		Name: "proxy-" + strings.ReplaceAll(c.Name, "/", "-"), Text: document.Layout{}.Write(root), Load: 1,
		Container: describeContainer(&scenario.Container{
			Offer: o.Layout.Offer, Ranges: o.Layout.Ranges, Consistency: s.Container.Consistency,
			Account: scenario.Account{Regions: 1}, Shared: c.Shared,
		}),
		Phases: describePhases(o.Schedule),
		Limits: result.Limits{Throttled: s.Limits.Throttled, Failed: s.Limits.Failed},
	}
}

// busiest is the container that had drawn most of a shared budget when c was throttled, if it was.
func busiest(c *observed.Container) (name string, share float64) {
	names := slices.Sorted(maps.Keys(c.ThrottledBy))
	if len(names) == 0 {
		return "", 0
	}
	blame := func(name string) float64 { return c.ThrottledBy[name] }
	name = list.Largest(names, 1, blame)[0]
	return name, blame(name) / list.Sum(names, blame)
}

// reasonsOf names a neighbour that used up the budget, or the report would blame the container's own key.
func reasonsOf(c *observed.Container) []result.Reason {
	reasons := judge.Load(c.Outcome.Tally)
	name, share := busiest(c)
	for i := range reasons {
		if reasons[i].Code == result.ReasonThrottled && name != c.Name {
			reasons[i].Busiest, reasons[i].BusiestShare = name, share
		}
	}
	return reasons
}

// sharing says whose work a container was throttled for, also where that broke no limit.
func sharing(c *observed.Container) []note.Note {
	switch name, share := busiest(c); {
	case name != "":
		return []note.Note{note.SharedAndThrottled.With(name, format.Percent(share))}
	case c.Shared:
		return []note.Note{note.SharesThroughput.With()}
	}
	return nil
}

// fanOuts names the queries that go to every partition, even where there is only one so far.
func fanOuts(operations []result.OperationFigures) []note.Note {
	wide := list.Where(operations, func(op result.OperationFigures) bool { return op.Route == result.RouteAll })
	return listing(note.FanOuts, list.Map(wide, func(op result.OperationFigures) string { return op.Name }))
}

// listing is a note that lists some names, if there are any.
func listing(code note.Code, names []string) []note.Note {
	if len(names) == 0 {
		return nil
	}
	return []note.Note{code.With(strings.Join(names, ", "))}
}

// Unseen says what went through the proxy and is in no report.
func Unseen(seen observed.Traffic) []note.Note {
	var notes []note.Note
	for _, name := range slices.Sorted(maps.Keys(seen.Unseen)) {
		for _, passed := range recording.PassedOn(seen.Unseen[name]).Notes(0) {
			passed.Where = name
			notes = append(notes, passed)
		}
	}
	if seen.Unreported > 0 {
		notes = append(notes, note.Unreported.With(format.Count(observed.MostReported), format.Count(seen.Unreported)))
	}
	return notes
}
