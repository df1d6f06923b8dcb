package compare

import (
	"math"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// metric is a figure to compare. It has changed only once it moves by both of its tolerances.
type metric struct {
	name               string
	text               func(float64) string
	absolute, relative float64
	moreIsBetter       bool
	chance             chance
	// atHorizon marks a figure that means another thing under another horizon.
	atHorizon bool
	of        reading
}

// reading gives one run's figure, or nil where it has none.
type reading func(*result.Result, *result.Key) *float64

const (
	chargeFigure  = "RU an operation"
	serviceFigure = "service p50"
)

// runMetrics are the figures that a run counts, on the model or live. run picks that run, or nil where there is none.
func runMetrics(run func(*result.Result, *result.Key) *result.Figures) []metric {
	counted := func(of func(*result.Figures) float64) reading {
		return func(r *result.Result, k *result.Key) *float64 {
			if f := run(r, k); f != nil {
				return new(of(f))
			}
			return nil
		}
	}
	p50 := counted(func(f *result.Figures) float64 { return f.Latency.P50 })
	p99 := counted(func(f *result.Figures) float64 { return f.Latency.P99 })
	service := counted(func(f *result.Figures) float64 { return f.ServiceTime.P50 })
	return []metric{
		{name: "429 rate", text: format.Percent, absolute: 0.03, of: counted((*result.Figures).ThrottledShare)},
		{name: "failed", text: format.Percent, absolute: 0.02, of: counted((*result.Figures).FailedShare)},
		{name: "p50", text: format.Millis, absolute: 1, relative: 0.5, of: p50},
		{name: "p99", text: format.Millis, absolute: 50, relative: 0.75, of: p99},
		// Retry waits can drown a slower server in the figures above.
		{name: serviceFigure, text: format.Millis, absolute: 1, relative: 0.5, of: service},
		{name: chargeFigure, text: format.Number, relative: 0.05, of: counted((*result.Figures).RUPerOperation)},
	}
}

func ownRun(_ *result.Result, k *result.Key) *result.Figures { return &k.Figures }

// governedRun is a key's live run, if that is valid and complete.
func governedRun(r *result.Result, k *result.Key) *result.Figures {
	if !r.Valid || !r.Complete {
		return nil
	}
	return k.Live
}

// billMetrics are in the currency of the result, and the last is over its horizon.
func billMetrics(like *result.Result) []metric {
	bill := func(name string, by chance, of reading) metric {
		money := func(amount float64) string { return prose.Money(like, amount) }
		return metric{name: name, text: money, relative: 0.05, chance: by,
			of: func(r *result.Result, k *result.Key) *float64 {
				if k.Sizing == nil || r.Scenario.Prices.Currency != like.Scenario.Prices.Currency {
					return nil
				}
				return of(r, k)
			}}
	}
	metrics := []metric{
		bill("bill as provisioned", atMedian, func(_ *result.Result, k *result.Key) *float64 {
			return k.Sizing.PresentCost
		}),
		bill("bill at its need", atMedian, func(r *result.Result, k *result.Key) *float64 {
			return result.MonthlyCost(r, k, result.StatedNeed)
		}),
		bill("cost to the horizon", asPlaced, func(r *result.Result, k *result.Key) *float64 {
			horizon := r.Scenario.HorizonDays
			if horizon == 0 || horizon != like.Scenario.HorizonDays || k.Plan == nil {
				return nil
			}
			return k.Plan.Cost
		}),
	}
	metrics[len(metrics)-1].atHorizon = true
	return metrics
}

var capacityMetrics = []metric{
	{name: "RU/s needed", text: neededText, relative: 0.05, chance: atMedian, of: throughputOf(result.StatedNeed)},
	{name: "RU/s at the horizon", text: neededText, relative: 0.05, chance: asPlaced, atHorizon: true,
		of: throughputOf(result.NeedAtHorizon)},
	{name: "headroom", text: format.Multiple, relative: 0.1, moreIsBetter: true, chance: atMedian, of: headroomOf},
	{name: "max load", text: maxLoadText, relative: 0.1, moreIsBetter: true, of: maxLoadOf},
	{name: "time to 20 GB", text: prose.UntilFullText, relative: 0.1, moreIsBetter: true, of: untilFullOf},
}

func throughputOf(need func(*result.Key) *result.Need) reading {
	return func(_ *result.Result, k *result.Key) *float64 {
		if need(k) == nil {
			return nil
		}
		return new(result.OrInfinity(need(k).RUNeeded))
	}
}

func neededText(ru float64) string {
	if math.IsInf(ru, 1) {
		return "none is enough"
	}
	return format.Count(ru)
}

func headroomOf(r *result.Result, k *result.Key) *float64 {
	switch {
	case k.Sizing == nil || result.Unstated(r, k):
		return nil
	case k.Sizing.Headroom == nil:
		return new(0.0)
	}
	return k.Sizing.Headroom
}

// mostLoad is where the search for a max load ends. As a figure, it keeps a step across it from seeming endless.
const mostLoad = 1000

func maxLoadOf(_ *result.Result, k *result.Key) *float64 {
	if result.NewNeed(k) == nil {
		return nil
	}
	return new(min(result.OrInfinity(k.Sizing.MaxLoad), mostLoad))
}

func maxLoadText(multiple float64) string {
	if multiple >= mostLoad {
		multiple = math.Inf(1)
	}
	return prose.MaxLoadText(multiple)
}

// untilFullOf takes anything beyond a century for never.
func untilFullOf(_ *result.Result, k *result.Key) *float64 {
	switch {
	case k.Growth == nil:
		return nil
	case result.OrInfinity(k.Growth.DaysToLimit) > prose.Century:
		return new(math.Inf(1))
	}
	return k.Growth.DaysToLimit
}
