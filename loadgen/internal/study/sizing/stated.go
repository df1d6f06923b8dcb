package sizing

import (
	"math"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/search"
)

const mostHeadroom = 10_000

// StatedNeed is the need of the scenario's own container.
func (z *Sizer) StatedNeed(on Judged) result.Need {
	today, stated := z.today, on.Offer.Throughput
	c, _ := today.raise(on.Ranges, 1, stated, today.judged)
	if c == nil {
		return today.need(nil, 1)
	}
	if z.Oracle != nil && !c.search(c.least, 0, func(throughput float64) bool {
		return z.Oracle(cosmos.Layout{Ranges: c.Ranges(), Offer: today.offer(throughput), Scale: 1}, 1)
	}) {
		return today.need(nil, 1)
	}
	if len(c.Ranges()) == len(on.Ranges) {
		c.created = len(z.pool.Scenario.Container.Ranges)
		// A trace's own replay has the last word on the throughput that it was replayed at.
		most := cosmos.MaxPartitionRU * float64(len(on.Ranges))
		if on.Holds && stated > 0 {
			c.least = min(c.least, stated)
		} else if stated > 0 && on.Offer.Redistribution == nil && stated < most {
			c.least = max(c.least, stated+cosmos.Manual.Step())
		}
	}
	return today.need(c, 1)
}

// headroom finds the largest multiple of the load that keeps to the limits, to 0.01 or to two digits.
func (z *Sizer) headroom(placement demand.Placement, on Judged) *float64 {
	estimate := placement.Estimate()
	guess := min(max(0.001, (on.MeanBudget()-estimate.Margin)/estimate.Demand), mostHeadroom)
	step := 0.01
	if guess >= 2 && on.Holds || guess < 0.1 && !on.Holds {
		step = max(0.001, math.Pow10(int(math.Floor(math.Log10(guess)))-1))
	}
	// The verdict has settled on which side of 1 the answer lies.
	low, high := 1, int(math.Round(1/step))-1
	if on.Holds {
		low, high = int(1/step+1e-9)+1, int(mostHeadroom/step)
	}
	multiple := func(n int) float64 { return outcome.Round(float64(n)*step, 3) }
	last := search.Last(int(guess/step), low, high, func(n int) bool {
		return z.today.holds(placement, on.Offer, multiple(n))
	})
	if z.Oracle != nil && (on.Holds || last >= low) {
		last = search.Last(last, low, high, func(n int) bool { return z.Oracle(on.Layout, multiple(n)) })
	}
	switch {
	case on.Holds:
		return new(max(1, multiple(last)))
	case last < low:
		return nil
	default:
		return new(multiple(last))
	}
}

// luck tries other hashes for the names that we made up.
func (z *Sizer) luck(on Judged) *result.Luck {
	// Splitting anew takes a sample of the items for each renaming, which grows with the data.
	const mostSplitAnew = 50
	today, luck := z.today, &result.Luck{Placements: placements}
	splitAnew := len(on.Ranges) > len(z.pool.Scenario.Container.Ranges) && len(on.Ranges) <= mostSplitAnew
	for renaming := uint64(1); renaming <= placements; renaming++ {
		passes := on.Holds
		if today.profile.Renames() && len(on.Ranges) > 1 {
			ranges := on.Ranges
			if splitAnew && !today.data.HasHierarchy() {
				ranges = today.data.Renamed(renaming).StatedLayout().Ranges
			}
			passes = today.holds(today.profile.Place(ranges, renaming), on.Offer, 1)
		}
		if passes {
			luck.Passes++
		}
	}
	return luck
}

// holdsWithSlack reports whether a failing design would pass with the slack that the service once showed.
func (z *Sizer) holdsWithSlack(placement demand.Placement, offer cosmos.Offer) bool {
	if offer.Slack >= cosmos.ObservedSlack {
		return false
	}
	offer.Slack = cosmos.ObservedSlack
	return z.today.holds(placement, offer, 1)
}

// horizonNeed is the need of the scenario's container once its data and its traffic have grown and split it.
func (z *Sizer) horizonNeed(layout cosmos.Layout) result.Need {
	last := z.horizon
	if last.tooLarge() {
		return result.Need{Obstacle: &result.Obstacle{Kind: result.ObstacleLimits, Ceiling: last.ceiling()}}
	}
	raised, _ := last.raise(last.split(layout.Ranges), last.traffic, layout.Offer.Throughput, last.judged)
	return last.need(raised, last.traffic)
}

// outgrownDay is when the scenario's throughput stops being enough, or nil if it lasts to the horizon.
func (z *Sizer) outgrownDay(layout cosmos.Layout) *float64 {
	outgrown := func(number int) bool {
		d := z.on(float64(number))
		return d.tooLarge() || !d.holds(d.judged(d.split(layout.Ranges)), layout.Offer, d.traffic)
	}
	lastGood := 0
	for _, number := range z.lifeDays()[1:] {
		end := int(math.Ceil(number))
		if outgrown(end) {
			return new(float64(search.First((lastGood+end)/2, lastGood+1, end, outgrown)))
		}
		lastGood = end
	}
	return nil
}
