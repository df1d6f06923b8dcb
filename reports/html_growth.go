package reports

import (
	"cmp"
	"slices"

	"cosmos-loadgen/reports/internal/chart"
)

// growthView follows each key to the horizon.
type growthView struct {
	Horizon string
	Plots   []plot
	Table   tableView
}

func growthOf(k *Key) *Growth { return k.Growth }

func growthViewOf(r *Result) *growthView {
	if !r.anyKey(func(k Key) bool { return k.Growth != nil && len(k.Growth.Curve) > 0 }) {
		return nil
	}
	largest := partColumn("Largest", "value", growthOf, func(g *Growth) cell { return cell{Text: cmp.Or(valueText(g.LargestValue), blank)} })
	obstacle := partColumn("", "Obstacle", (*Key).horizon, func(n *Need) cell {
		if n.RUNeeded != nil {
			return cell{Text: blank}
		}
		return cell{Text: sentence(obstacleText(n.Obstacle))}
	})
	t := keyTable(r, []keyColumn{
		largest.inWords(),
		untilFullColumn(),
		partColumn("Container", "then", growthOf, func(g *Growth) cell {
			return cell{Text: gigabytes(g.TotalGB), Note: "fills " + quantity(g.StoragePartitions, "partition")}
		}),
		partColumn("RU/s needed", "then", (*Key).horizon, neededCell),
		partColumn("Monthly cost", "then", (*Key).horizon, func(n *Need) cell { return r.costCell(r.monthly(n)) }),
		obstacle.inWords(),
	})
	return &growthView{Days(r.Scenario.HorizonDays), drawn(growthPlot(r)), viewOf(r, t)}
}

func growthPlot(r *Result) plot {
	const limitGB, secondsADay, samples = 20, 86400, 120
	p := plot{Title: "The largest logical partition", Source: "modelled",
		Caption: "On a logarithmic scale. The legend gives its size at the horizon."}
	line := chart.Line{Limit: &chart.Tick{At: limitGB, Label: "20 GB limit"}}
	least, most, days := 1.0, 2.0*limitGB, 0.0
	for _, k := range r.rankedKeys() {
		if k.Growth == nil || len(k.Growth.Curve) == 0 {
			continue
		}
		curve := k.Growth.Curve
		last := curve[len(curve)-1]
		least, most, days = min(least, last.GB, max(curve[0].GB, last.GB/100)), max(most, last.GB), max(days, last.Day)
		series := chart.Series{Label: shortName(k.Name), Class: r.label(k).Class}
		// A straight line bends on this scale, so it is drawn in short pieces.
		for i := range samples + 1 {
			day := last.Day * float64(i) / samples
			series.Points = append(series.Points, chart.Point{X: day * secondsADay, Y: sizeOn(curve, day)})
		}
		line.Series = append(line.Series, series)
		p.Legend = append(p.Legend, legendEntry{r.label(k), gigabytes(last.GB)})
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
		return Number(gb/1e3) + " TB"
	case gb >= 0.999:
		return Number(gb) + " GB"
	case gb >= 0.000999:
		return Number(gb*1e3) + " MB"
	}
	return Number(gb*1e6) + " KB"
}

func sizeOn(curve []GrowthPoint, day float64) float64 {
	next := slices.IndexFunc(curve, func(p GrowthPoint) bool { return p.Day > day })
	switch next {
	case -1:
		return curve[len(curve)-1].GB
	case 0:
		return curve[0].GB
	}
	a, b := curve[next-1], curve[next]
	return a.GB + (b.GB-a.GB)*(day-a.Day)/(b.Day-a.Day)
}
