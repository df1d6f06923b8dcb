package table

import (
	"cmp"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

func growthOf(k *result.Key) *result.Growth { return k.Growth }

// Growth is what each key holds at the horizon.
func Growth(r *result.Result) Table {
	largest := optionalColumn("Largest", "value", growthOf, func(g *result.Growth) Cell {
		if g.InLaterPeriod {
			return Cell{Text: "like " + prose.ValueText(g.LargestValue), Note: "in a later period"}
		}
		return Cell{Text: cmp.Or(prose.ValueText(g.LargestValue), Blank)}
	})
	obstacle := optionalColumn("", "Obstacle", result.NeedAtHorizon, func(n *result.Need) Cell {
		if n.RUNeeded != nil {
			return Cell{Text: Blank}
		}
		return Cell{Text: format.Sentence(prose.ObstacleText(n.Obstacle))}
	})
	columns := []keyColumn{
		largest.alignedLeft(),
		untilFullColumn(),
		optionalColumn("Container", "then", growthOf, func(g *result.Growth) Cell {
			return Cell{Text: format.Gigabytes(g.TotalGB),
				Note: "fills " + format.Quantity(g.StoragePartitions, "partition")}
		}),
		obstacle.alignedLeft(),
	}
	if result.HasDesigns(r) {
		return tableOf("Container", result.RankedContainers(r), columns)
	}
	return keyTable(r, columns)
}
