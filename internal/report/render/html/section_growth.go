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
	if !result.AnyKey(r, func(k result.Key) bool { return k.Growth != nil && len(k.Growth.Curve) > 0 }) {
		return nil
	}
	return &growthView{format.Days(r.Scenario.HorizonDays), nonEmptyPlots(growthPlot(r)), viewOf(r, table.Growth(r))}
}

func growthPlot(r *result.Result) plot {
	const limitGB, samples = 20, 120
	p := plot{Title: "The largest logical partition", Source: "modelled",
		Caption: "On a logarithmic scale. The legend gives its size at the horizon."}
	line := chart.Line{Limit: &chart.Tick{At: limitGB, Label: "20 GB limit"}}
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
		series := chart.Series{Label: format.ShortName(k.Name), Class: labelOf(r, k).Class}
		// A straight line bends on this scale, so it is drawn in short pieces.
		for i := range samples + 1 {
			day := last.Day * float64(i) / samples
			series.Points = append(series.Points, chart.Point{X: day * secondsADay, Y: sizeOn(curve, day)})
		}
		line.Series = append(line.Series, series)
		p.Legend = append(p.Legend, legendEntry{labelOf(r, k), format.Gigabytes(last.GB)})
	}
	line.Frame = chart.Frame{Description: p.Title + " over time", Height: plotHeight, X: timeAxis(days * secondsADay)}
	line.Y = chart.Logarithmic(max(least, 1e-6), most, roundSize)
	p.Chart = line.HTML()
	return p
}

// roundSize labels a power of ten of gigabytes. On this axis the difference between 1,000 and 1,024 is under a pixel.
func roundSize(gb float64) string {
	switch {
	case gb >= 999:
		return format.Number(gb/1e3) + " TB"
	case gb >= 0.999:
		return format.Number(gb) + " GB"
	case gb >= 0.000999:
		return format.Number(gb*1e3) + " MB"
	}
	return format.Number(gb*1e6) + " KB"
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
