package html

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/render/chart"
	"cosmos-loadgen/internal/result"
)

const secondsADay = 86400

func moneyLabel(r *result.Result) func(float64) string {
	currency := r.Scenario.Prices.Currency
	return func(amount float64) string { return format.WithCurrency(moneyUnits.label(amount), currency) }
}

// lifePlot is each key's monthly cost up to the horizon, or to where it breaks or fills.
func lifePlot(r *result.Result) plot {
	p := plot{Title: "Cost by month", Source: "modelled",
		Caption: "A new container, set each month to what it needs. " +
			"A cross is where a key breaks or fills 20 GB. The legend gives the whole life's cost."}
	if result.HasDesigns(r) {
		p.Caption = "A design's new containers, set each month to what they need. " +
			"A cross is where one breaks or fills 20 GB. The legend gives the whole life's cost."
	}
	horizon := r.Scenario.HorizonDays
	if horizon == 0 {
		return p
	}
	for _, k := range result.RankedKeys(r) {
		if k.Life == nil {
			continue
		}
		end, figure := lifeEnd(r, k)
		p.add(labelOf(r, k), chart.Series{Points: monthsUntil(k.Life.Months, end), Crossed: end <= horizon}, figure)
	}
	points := slices.Concat(list.Map(p.Series, func(s chart.Series) []chart.Point { return s.Points })...)
	costs := list.Map(points, func(point chart.Point) float64 { return point.Y })
	p.Frame = chart.Frame{Description: p.Title, Height: plotHeight, X: timeAxis(horizon * secondsADay)}
	p.Y = chart.Linear(highest(points), moneyLabel(r))
	// A key's cost soars before it breaks, which would flatten the best key's line.
	if len(costs) > 0 && highest(points) > 4*highest(p.Series[0].Points) {
		p.Y = chart.Logarithmic(slices.Min(costs), slices.Max(costs), moneyLabel(r))
		p.Caption += " The scale is logarithmic."
	}
	return p
}

func highest(points []chart.Point) float64 {
	return list.Most(points, func(p chart.Point) float64 { return p.Y })
}

// lifeEnd is the day on which a key breaks or fills, which may be never, and the legend's words for its life.
func lifeEnd(r *result.Result, k *result.Key) (day float64, figure string) {
	breaks, fills := result.OrInfinity(k.Life.BreakDay), math.Inf(1)
	if k.Growth != nil && result.Breaks(k, result.ReasonStorage) {
		fills = result.OrInfinity(k.Growth.DaysToLimit)
	}
	switch {
	case fills < breaks:
		return fills, "full " + prose.DayText(fills)
	case k.Life.BreakDay != nil:
		return breaks, "breaks " + prose.DayText(breaks)
	case k.Life.StopDay != nil:
		return breaks, prose.Money(r, k.Life.Cost) + ", projected for " + format.Days(*k.Life.StopDay)
	}
	return breaks, prose.Money(r, k.Life.Cost)
}

// monthsUntil ends on the given day, if that ever comes, at the cost of the month before it.
func monthsUntil(months []result.Month, end float64) []chart.Point {
	var points []chart.Point
	for _, m := range months {
		if m.Day <= end {
			points = append(points, chart.Point{X: m.Day * secondsADay, Y: m.MonthlyCost})
		}
	}
	if len(points) == 0 || math.IsInf(end, 1) {
		return points
	}
	return append(points, chart.Point{X: end * secondsADay, Y: points[len(points)-1].Y})
}

// loadPlot is each key's monthly cost against the load, as far as any throughput is enough.
func loadPlot(r *result.Result) plot {
	const mostLoad = 100
	bought := "a new container"
	if result.HasDesigns(r) {
		bought = "a design's new containers"
	}
	p := plot{Title: "Cost against load", Source: "modelled",
		Caption: "A month of " + bought + ", at multiples of today's load; both scales are logarithmic. " +
			"A cross, and the legend, give the load past which no throughput is enough."}
	var loads, costs []float64
	for _, k := range result.RankedKeys(r) {
		if k.Sizing == nil || len(k.ByLoad) == 0 {
			continue
		}
		end := result.OrInfinity(k.Sizing.MaxLoad)
		series := chart.Series{Crossed: end <= mostLoad}
		for _, point := range k.ByLoad {
			series.Points = append(series.Points, chart.Point{X: point.Load, Y: point.MonthlyCost})
			loads, costs = append(loads, point.Load), append(costs, point.MonthlyCost)
		}
		if series.Crossed {
			series.Points = append(series.Points, chart.Point{X: end, Y: costs[len(costs)-1]})
		}
		p.add(labelOf(r, k), series, prose.MaxLoadText(end))
	}
	if len(loads) == 0 {
		return p
	}
	p.Frame = chart.Frame{Description: p.Title, Height: plotHeight,
		X: chart.Logarithmic(slices.Min(loads), max(slices.Max(loads), 1), format.Multiple)}
	p.Y = chart.Logarithmic(slices.Min(costs), slices.Max(costs), moneyLabel(r))
	return p
}
