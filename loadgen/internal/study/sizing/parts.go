package sizing

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// parts divides the bill of the life's first and last month: storage, and then each operation.
func (life *Life) parts() []result.CostPart {
	if len(life.ends) == 0 {
		return nil
	}
	s := life.ends[0].data.Scenario
	parts := []result.CostPart{{}}
	for i := range s.Operations {
		parts = append(parts, result.CostPart{Operation: s.Operations[i].Name, FixedField: fixedField(s, i)})
	}
	for i, use := range life.ends[0].uses() {
		parts[i].Today = use
	}
	if len(life.ends) > 1 {
		for i, use := range life.ends[1].uses() {
			parts[i].AtHorizon = &use
		}
	}
	return parts
}

// uses shares the price of the throughput among the operations by the RU that they ask for.
func (on served) uses() []result.Use {
	storage := outcome.Round(on.storageCost(), 2)
	throughput := on.month(on.container).MonthlyCost - storage
	operations := on.billed(on.container).Uses()
	billed := list.Map(operations, func(use demand.Use) float64 { return use.RU })
	if on.billing == cosmos.Autoscale && on.data.Scenario.Container.Regions > 1 {
		clear(billed)
		for region, count := range on.scaledRegions(on.Placement) {
			for i, use := range region.Uses() {
				billed[i] += use.RU * float64(count)
			}
		}
	}
	uses := []result.Use{{MonthlyCost: storage}}
	for i, use := range operations {
		each := func(sum float64) float64 { return outcome.Round(result.Ratio(sum, use.Operations), 2) }
		uses = append(uses, result.Use{
			MonthlyCost: outcome.Round(throughput*result.Ratio(billed[i], list.Total(billed)), 2),
			RU:          each(use.RU), Results: each(use.Results), Visits: each(use.Visits),
		})
	}
	return uses
}

// fixedField is the finest of the fields that a query asks by, if none of them gains values as the data grows.
func fixedField(s *scenario.Scenario, operation int) string {
	op, fields := &s.Operations[operation], s.Items.Fields
	drawn := op.Knows & s.Items.FieldsWhere(func(f *scenario.Field) bool { return f.Kind == scenario.FieldIsDrawn })
	gaining := s.Items.FieldsWhere(func(f *scenario.Field) bool { return f.Grows > 1 || f.Lifetime > 0 })
	if op.Kind != scenario.Query || drawn == 0 || s.Items.WithParents(drawn)&gaining != 0 {
		return ""
	}
	finest := list.Largest(slices.Collect(drawn.All()), 1, func(f scenario.FieldID) float64 {
		values := 1.0
		for enclosing := range s.Items.Enclosing(f.Set()).All() {
			values *= float64(fields[enclosing].Skew.Distinct)
		}
		return values
	})
	return fields[finest[0]].Name
}

// addParts returns those of two containers together, or nil unless both have them.
func addParts(some, others []result.CostPart) []result.CostPart {
	if some == nil || others == nil {
		return nil
	}
	sum := slices.Clone(some)
	for i, other := range others {
		own := &sum[i]
		own.Today = addUses(own.Today, other.Today)
		if own.AtHorizon == nil || other.AtHorizon == nil {
			own.AtHorizon = nil
		} else {
			own.AtHorizon = new(addUses(*own.AtHorizon, *other.AtHorizon))
		}
	}
	return sum
}

func addUses(a, b result.Use) result.Use {
	add := func(x, y float64) float64 { return outcome.Round(x+y, 2) }
	return result.Use{
		MonthlyCost: add(a.MonthlyCost, b.MonthlyCost),
		RU:          add(a.RU, b.RU), Results: add(a.Results, b.Results), Visits: add(a.Visits, b.Visits),
	}
}
