package growth

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/rank"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
)

const (
	// moreInserts is the error in new items a day that a fragile key is tried with.
	moreInserts = 1.2
	// cautionDays is the furthest that a rate which nobody stated is worth following.
	cautionDays = 10 * 365
)

// nearLimit returns one reason if some value comes close to 20 GB by the horizon.
func nearLimit(partitions []design.LogicalPartition, horizonDays float64) []result.Reason {
	var fullest *design.LogicalPartition
	var fullestDay float64
	most := rank.SoundShare * cosmos.MaxLogicalBytes
	for i := range partitions {
		for _, day := range partitions[i].TurnsUntil(horizonDays) {
			if bytes := partitions[i].BytesOn(day); bytes > most {
				fullest, fullestDay, most = &partitions[i], day, bytes
			}
		}
	}
	if fullest == nil {
		return nil
	}
	reason := result.Reason{
		Code: result.ReasonNearStorage, HotValue: result.ValuesOf(fullest.Value...), Limit: rank.SoundShare,
		Value: outcome.Round(most/cosmos.MaxLogicalBytes, 4), InLaterPeriod: fullest.SucceededBy(fullestDay),
	}
	if day := fullest.WithInserts(moreInserts).DaysToLimit(); day <= horizonDays {
		reason.Day = new(outcome.Round(day, 2))
	}
	return []result.Reason{reason}
}

// Fragilities holds one reason if a value comes close to 20 GB without filling it. p may be nil.
func (p *Projection) Fragilities() []result.Reason {
	if p == nil || len(p.Reasons()) > 0 {
		return nil
	}
	return slices.Clone(p.near)
}

// Fullness is the most of 20 GB that one value holds up to the horizon, in whole per cent. p may be nil.
func (p *Projection) Fullness() float64 {
	if p == nil {
		return 0
	}
	most := list.Most(p.Curve, func(point result.GrowthPoint) float64 { return point.GB })
	return outcome.Round(most*cosmos.GB/cosmos.MaxLogicalBytes, 2)
}

// AtItsOwnRate says, of a scenario that does not project its data, how soon a multiple of its load would fill a value.
// That fails the key if it comes before the load's own end, and is otherwise a caution.
func AtItsOwnRate(c *design.Container, load float64) (reasons, cautions []result.Reason) {
	perDay := c.Stored().NetPerDay() * load
	if c.Scenario.Growth.ProjectsData() || perDay == 0 {
		return nil, nil
	}
	fillsWithin := func(horizon float64) (result.Reason, bool) {
		repeated := &scenario.Growth{
			Basis: scenario.FromLoad, Load: load, PerDay: perDay, HorizonDays: horizon, Traffic: 1,
		}
		partitions := c.Supposing(repeated).LargePartitions()
		if len(partitions) == 0 {
			return result.Reason{}, false
		}
		first, days := firstToFill(partitions, horizon)
		reason := result.Reason{HotValue: result.ValuesOf(first.Value...), Value: outcome.Round(days, 2)}
		reason.InLaterPeriod = first.SucceededBy(days)
		// A value that is full today fails the key already.
		return reason, 0 < days && days <= horizon
	}
	caution, fills := fillsWithin(cautionDays)
	if !fills {
		return nil, nil
	}
	// Steps may write far more in ten years' time than they do within the load.
	if length := c.Scenario.MeasuredDays(); caution.Value <= outcome.Round(length, 2) && c.Scenario.Trace == nil {
		if reason, fills := fillsWithin(length); fills {
			reason.Code, reason.Limit = result.ReasonStorage, outcome.Round(length, 2)
			return []result.Reason{reason}, nil
		}
	}
	caution.Code, caution.Limit = result.ReasonFillsAtThisRate, outcome.Round(perDay, 0)
	return nil, []result.Reason{caution}
}

// firstToFill returns the value that fills first or, where none does, the largest on the last day.
func firstToFill(partitions []design.LogicalPartition, lastDay float64) (first *design.LogicalPartition, days float64) {
	for i := range partitions {
		p := &partitions[i]
		own := p.DaysToLimit()
		if i == 0 || cmp.Or(cmp.Compare(own, days), cmp.Compare(first.BytesOn(lastDay), p.BytesOn(lastDay))) < 0 {
			first, days = p, own
		}
	}
	return first, days
}
