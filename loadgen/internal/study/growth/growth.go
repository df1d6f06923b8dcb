// Package growth follows a design's largest logical partition toward the 20 GB that it may hold.
package growth

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// Projection is the largest logical partition from today to the horizon, which is today without growth.
type Projection struct {
	// Largest is the value that fills first or, where none does, the largest in the end.
	Largest []cosmos.Value
	// InLaterPeriod marks a dated Largest that stands for the value which has taken its place by then.
	InLaterPeriod bool
	// DaysToLimit may lie beyond the horizon, and is +Inf if no value ever fills.
	DaysToLimit float64
	HorizonDays float64
	// Curve is the size of whichever value is the largest. Straight lines join its points.
	Curve []result.GrowthPoint
	// TotalBytes is the whole container at the horizon.
	TotalBytes float64

	near []result.Reason
}

// Project returns nil for a container that has no items.
func Project(c *design.Container) *Projection {
	partitions := c.LargePartitions()
	if len(partitions) == 0 {
		return nil
	}
	p := &Projection{TotalBytes: c.Stored().Bytes}
	if c.Scenario.Growth.ProjectsData() {
		p.HorizonDays = c.Scenario.Growth.HorizonDays
		p.TotalBytes = c.AtHorizon().Stored().Bytes
	}
	largest, days := firstToFill(partitions, p.HorizonDays)
	p.Largest = largest.Value
	p.DaysToLimit = days
	p.InLaterPeriod = largest.SucceededBy(min(days, p.HorizonDays))
	p.near = nearLimit(partitions, p.HorizonDays)
	for _, day := range largest.TurnsUntil(p.HorizonDays) {
		most := list.Most(partitions, func(large design.LogicalPartition) float64 { return large.BytesOn(day) })
		p.Curve = append(p.Curve, result.GrowthPoint{Day: outcome.Round(day, 4), GB: outcome.Round(most/cosmos.GB, 6)})
	}
	return p
}

// Sum is the projection of the container that fills first, with the bytes of all. Any of them may be nil.
func Sum(containers []*Projection) *Projection {
	containers = list.Where(containers, func(p *Projection) bool { return p != nil })
	if len(containers) == 0 {
		return nil
	}
	sum := *slices.MinFunc(containers, func(a, b *Projection) int { return cmp.Compare(a.DaysToLimit, b.DaysToLimit) })
	sum.TotalBytes = list.Sum(containers, func(p *Projection) float64 { return p.TotalBytes })
	return &sum
}

// Reasons holds one reason if a value fills within the horizon. p may be nil.
func (p *Projection) Reasons() []result.Reason {
	if p == nil || p.DaysToLimit > p.HorizonDays {
		return nil
	}
	return []result.Reason{{
		Code: result.ReasonStorage, HotValue: result.ValuesOf(p.Largest...), Value: outcome.Round(p.DaysToLimit, 2),
		Limit: p.HorizonDays, InLaterPeriod: p.InLaterPeriod,
	}}
}
