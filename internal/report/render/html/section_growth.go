package html

import (
	"slices"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/render/chart"
	"cosmos-loadgen/internal/report/table"
	"cosmos-loadgen/internal/result"
)

// growthView follows each key to the horizon.
type growthView struct {
	Horizon string
	Plots   []plot
	Table   tableView
}

func growthViewOf(r *result.Result) *growthView {
	plots := nonEmptyPlots(growthPlot(r))
	if len(plots) == 0 {
		return nil
	}
	return &growthView{format.Days(r.Scenario.HorizonDays), plots, viewOf(r, table.Growth(r))}
}

func growthPlot(r *result.Result) plot {
	const limitGB, samples = 20, 120
	p := plot{Title: "The largest logical partition", Source: "modelled",
		Caption: "On a logarithmic scale. The legend gives its size at the horizon."}
	p.Limit = &chart.Tick{At: limitGB, Label: "20 GB limit"}
	least, most, days := 1.0, 2.0*limitGB, 0.0
	for _, k := range result.RankedKeys(r) {
		if k.Growth == nil || len(k.Growth.Curve) == 0 {
			continue
		}
		curve := k.Growth.Curve
		last := curve[len(curve)-1]
		least = min(least, last.GB, max(curve[0].GB, last.GB/100))
		most = max(most, last.GB)
		days = max(days, last.Day)
		var series chart.Series
		// A straight line bends on this scale, so it is drawn in short pieces.
		for i := range samples + 1 {
			day := last.Day * float64(i) / samples
			series.Points = append(series.Points, chart.Point{X: day * secondsADay, Y: sizeOn(curve, day)})
		}
		p.add(labelOf(r, k), series, format.Gigabytes(last.GB))
	}
	p.Frame = chart.Frame{Description: p.Title + " over time", Height: plotHeight, X: timeAxis(days * secondsADay)}
	p.Y = chart.Logarithmic(max(least, 1e-6), most, sizeUnits.label)
	return p
}

func sizeOn(curve []result.GrowthPoint, day float64) float64 {
	next := slices.IndexFunc(curve, func(p result.GrowthPoint) bool { return p.Day > day })
	switch next {
	case -1:
		return curve[len(curve)-1].GB
	case 0:
		return curve[0].GB
	}
	a, b := curve[next-1], curve[next]
	return a.GB + (b.GB-a.GB)*(day-a.Day)/(b.Day-a.Day)
}
