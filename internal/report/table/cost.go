package table

import (
	"cmp"
	"fmt"
	"slices"

	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// onlyNeed is the need on the scenario's container, where no new one was sized that could stand for it.
func onlyNeed(k *result.Key) *result.Need {
	if result.NewNeed(k) != nil {
		return nil
	}
	return result.StatedNeed(k)
}

// StatedCost is the bill of the scenario's container under each key, as it is set and at its need.
func StatedCost(r *result.Result) Table {
	if !result.AnyKey(r, func(k result.Key) bool { return !result.Unstated(r, &k) }) {
		return Table{}
	}
	return keyTable(r, slices.Concat([]keyColumn{presentColumn(r)}, billColumns(r, result.StatedNeed),
		[]keyColumn{placementsColumn(), provisioningColumn(onlyNeed)}))
}

func presentColumn(r *result.Result) keyColumn {
	return optionalColumn("As it is set,", "a month", sizingOf, func(s *result.Sizing) Cell {
		return costCell(r, s.PresentCost)
	})
}

// Cost is each key's bill in every mode on a new container, and how to get that from Azure.
func Cost(r *result.Result) Table {
	return keyTable(r, append(billColumns(r, result.NewNeed), provisioningColumn(result.NewNeed)))
}

func provisioningColumn(need func(*result.Key) *result.Need) keyColumn {
	return newColumn("How to get it", "from Azure", func(k *result.Key) Cell {
		return Cell{Text: cmp.Or(prose.OfContainers(k, func(c *result.Key) string {
			if need(c) == nil {
				return ""
			}
			return prose.ProvisioningText(need(c))
		}), Blank)}
	}).alignedLeft()
}

func placementsColumn() keyColumn {
	placements := func(k *result.Key) *result.Luck { return k.Luck }
	return optionalColumn("Placements", "that pass", placements, func(l *result.Luck) Cell {
		return Cell{Text: fmt.Sprintf("%d of %d", l.Passes, l.Placements)}
	})
}

func billColumns(r *result.Result, need func(*result.Key) *result.Need) []keyColumn {
	cost := func(k *result.Key) *result.Cost {
		if need(k) == nil {
			return nil
		}
		return need(k).Cost
	}
	return []keyColumn{
		optionalColumn("RU/s", "needed", need, neededCell),
		optionalColumn("Manual", "a month", cost, func(c *result.Cost) Cell {
			return Cell{Text: prose.Money(r, c.Manual)}
		}),
		optionalColumn("Autoscale", "a month", cost, func(c *result.Cost) Cell {
			return Cell{Text: prose.Money(r, c.Autoscale), Note: prose.Money(r, c.AutoscaleIdle) + " idle"}
		}),
		optionalColumn("Serverless", "a month", cost, func(c *result.Cost) Cell {
			if c.Serverless == nil {
				return Cell{Text: "cannot serve"}
			}
			return Cell{Text: prose.Money(r, *c.Serverless)}
		}),
	}
}
