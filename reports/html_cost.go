package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"cosmos-loadgen/reports/internal/chart"
)

func costTable(r *Result) table {
	cost := func(k *Key) *Cost {
		if k.Sizing == nil {
			return nil
		}
		return k.Sizing.Cost
	}
	how := partColumn("How to get it", "from Azure", needOf, func(n *Need) cell { return cell{Text: provisioning(n)} })
	return keyTable(r, []keyColumn{
		partColumn("RU/s", "needed", needOf, neededCell),
		partColumn("Manual", "a month", cost, func(c *Cost) cell { return cell{Text: r.money(c.Manual)} }),
		partColumn("Autoscale", "a month", cost, func(c *Cost) cell {
			return cell{Text: r.money(c.Autoscale), Note: r.money(c.AutoscaleIdle) + " idle"}
		}),
		partColumn("Serverless", "a month", cost, func(c *Cost) cell {
			if c.Serverless == nil {
				return cell{Text: "too busy"}
			}
			return cell{Text: r.money(*c.Serverless)}
		}),
		partColumn("Placements", "that pass", func(k *Key) *Luck { return k.Luck }, func(l *Luck) cell {
			return cell{Text: fmt.Sprintf("%d of %d", l.Passes, l.Placements)}
		}),
		how.inWords(),
	})
}

func costNote(r *Result) string {
	p := r.Scenario.Prices
	price := func(amount float64) string { return withCurrency(strconv.FormatFloat(amount, 'f', -1, 64), p.Currency) }
	return fmt.Sprintf("A month is 730 hours in %s, with storage at %s a GB. Manual is %s an hour for 100 RU/s. "+
		"Autoscale is %s, if every hour reaches the scenario's peak; idle is the bill if none passes a tenth of the maximum. "+
		"Serverless is %s a million RU, at the scenario's mean rate all month, where it can serve the load.",
		quantity(max(r.Scenario.Container.Regions, 1), "region"), price(p.StoragePerGBMonth), price(p.ManualPer100RUHour),
		price(p.AutoscalePer100RU), price(p.ServerlessPerMillion))
}

// operationTable has a row for each operation and a column for each of a few keys.
type operationTable struct {
	Keys []keyLabel
	Rows []operationRow
}

type operationRow struct {
	Name, Kind string
	Cells      []operationCell
}

type operationCell struct {
	Charge, Route, Trouble string
	// Wide marks a route that costs more than the operation has to.
	Wide bool
}

// operationTables splits the keys evenly over tables that fit a printed page.
func operationTables(r *Result) []operationTable {
	const mostKeys = 6
	var operations []OperationFigures
	for i := range r.Keys {
		for _, op := range r.Keys[i].ByOperation {
			if operationNamed(operations, op.Name) == nil {
				operations = append(operations, op)
			}
		}
	}
	if len(operations) == 0 {
		return nil
	}
	var tables []operationTable
	for keys := range slices.Chunk(r.rankedKeys(), chart.GroupSize(len(r.Keys), chart.GroupSize(len(r.Keys), mostKeys))) {
		tables = append(tables, operationTable{mapped(keys, r.label), mapped(operations, func(op OperationFigures) operationRow {
			return operationRow{op.Name, op.Kind, mapped(keys, func(k *Key) operationCell {
				return operationCellOf(operationNamed(k.ByOperation, op.Name))
			})}
		})})
	}
	return tables
}

func operationNamed(operations []OperationFigures, name string) *OperationFigures {
	if i := slices.IndexFunc(operations, func(op OperationFigures) bool { return op.Name == name }); i >= 0 {
		return &operations[i]
	}
	return nil
}

var routeWords = map[Route]string{
	RoutePoint: "one item", RouteSingle: "one key value", RouteValues: "a few key values", RoutePrefix: "a key prefix",
	RouteAll: "every partition", RouteLookup: "a query first", RouteBatch: "one batch", RouteSplit: "split, not atomic",
}

func operationCellOf(op *OperationFigures) operationCell {
	if op == nil || op.Operations == 0 {
		return operationCell{Charge: blank}
	}
	c := operationCell{
		Charge: RU(op.DemandRU / float64(op.Operations)),
		Route:  cmp.Or(routeWords[op.Route], shortName(string(op.Route))),
		Wide:   op.Route == RouteAll || op.Route == RouteLookup || op.Route == RouteSplit,
	}
	if op.Visits > 1.005 {
		c.Route += ", " + Number(op.Visits) + " visits"
	}
	if op.FailedOperations > 0 {
		c.Trouble = Percent(float64(op.FailedOperations)/float64(op.Operations)) + " failed"
	}
	return c
}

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
		least, most, days = min(least, last.GB/2), max(most, last.GB), max(days, last.Day)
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
