package html

import (
	"slices"

	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/table"
	"cosmos-loadgen/internal/result"
)

// liveView is what a live run adds.
type liveView struct {
	Title, Note   string
	Table, Wire   tableView
	Pace, Charges string
	Latency       latencyView
}

func liveViewOf(r *result.Result) *liveView {
	live, model := decodedRuns(r, result.LiveFigures(r)), decodedRuns(r, result.ModelFigures(r))
	if len(live) == 0 {
		return nil
	}
	view := &liveView{
		Title: prose.LiveTitle(r), Table: viewOf(r, table.Live(r)), Wire: viewOf(r, table.Wire(r)),
		Pace: prose.PaceText(r.Target.Pace), Charges: prose.MeasuredCharges(r),
		Note: prose.LiveNote(r),
	}
	counted, timed, forecast := "measured", "measured", "modelled"
	if !result.ServerThrottles(r) {
		counted, timed, forecast = "counted live, modelled rules", "live, with imposed waits", "modelled at that scale"
		if r.ServerThrottling() != nil {
			counted = "counted live, the server's included"
		}
		if r.Target.Scale < 1 {
			view.Note += " Small budgets are noisier, so these rates should match the model's at the same scale, " +
				"not those of the verdict."
		}
	}
	both := slices.Concat(live, model)
	latency, throttle := latencyAxis(r, both), throttleAxis(r, both)
	view.Latency = latencyView{
		Plots: nonEmptyPlots(throttlePlot(r, result.LivePhases(r), live, throttle, counted),
			throttlePlot(r, result.LivePhases(r), model, throttle, forecast),
			percentilePlot(r, live, latency, timed), percentilePlot(r, model, latency, forecast)),
		Source: timed, Histograms: histograms(live, model, latency), Compared: len(model) > 0,
	}
	return view
}
