package reference

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// sampleWorstDates adds what lenses that are spread evenly over a few periods would miss.
func (c *caller) sampleWorstDates(day *Day) {
	if c.longestPeriod() == 0 {
		return
	}
	// A batch whose items are written a moment apart spans two periods just as one begins. Making it notes that.
	for _, unit := range c.periods() {
		_, _, next := unit.Bucket(c.clockAt(c.now, realClock))
		c.sample(lens{shift: next.Sub(c.clockAt(c.now, realClock)), salt: 1}, lenses)
	}
	for _, held := range c.containers {
		if held.longestPeriod() > 0 && len(held.layout.starts) > 1 {
			day.moments = append(slices.Clip(day.moments), c.sample(c.worstDate(day, held), lenses))
		}
	}
}

// worstDate goes through the ends of the periods, when the newest value has most, for that at which the hottest values
// ask most of one partition. The manual takes what a horizon must expect, and it goes on for some horizons. The manual
// also takes the worst of 21, which is worse than the worst of 40 times as many only once in 41.
func (c *caller) worstDate(day *Day, held *container) (worst lens) {
	const times, fewest, most, year = 4, 40 * 21, 10_000, 365 * 24 * time.Hour
	span, units := year, c.periods()
	if c.Growth != nil {
		span = time.Duration(c.Growth.HorizonDays * float64(24*time.Hour))
	}
	unit := units[slices.IndexFunc(units, func(unit scenario.Period) bool {
		return unit.Longest() == held.longestPeriod()
	})]
	now := c.clockAt(c.now, realClock)
	var values []hotValue
	end, highest := now, 0.0
	// A time.Duration holds less than 300 years.
	for date := range min(max(times*min(span/unit.Longest(), most), fewest), 240*year/unit.Longest()) {
		_, _, end = unit.Bucket(end)
		through := lens{shift: end.Sub(now) - time.Second, salt: uint64(date + 1)}
		if date == 0 {
			values = c.hottestValues(day, held, through)
		}
		asked := make([]float64, len(held.layout.starts))
		for _, value := range values {
			asked[held.layout.find(c.positionOf(value.item, held, through))] += value.ru
		}
		if own := slices.Max(asked); own > highest {
			worst, highest = through, own
		}
	}
	return worst
}

// hotValue is an item of a first-level value, and the RU/s that the value draws.
type hotValue struct {
	item *item
	ru   float64
}

// hottestValues shares each request's charge among the items that it is about.
func (c *caller) hottestValues(day *Day, held *container, through lens) []hotValue {
	const most = 32
	byHash := map[uint64]hotValue{}
	for made := range day.callsOf([]view{c.sample(through, lenses)}) {
		for _, r := range made.call {
			served := c.someServed(&r, held, through)
			for _, it := range served {
				hash := c.positionOf(it, held, through)[0]
				byHash[hash] = hotValue{it, byHash[hash].ru + made.rate*r.ru*float64(r.pages)/float64(len(served))}
			}
		}
	}
	var values []hotValue
	for _, hash := range slices.Sorted(maps.Keys(byHash)) {
		values = append(values, byHash[hash])
	}
	slices.SortStableFunc(values, func(a, b hotValue) int { return cmp.Compare(b.ru, a.ru) })
	return values[:min(len(values), most)]
}

// someServed returns a sample of a request's items that lie on its partition, or none if it goes to another container.
func (c *caller) someServed(r *request, held *container, through lens) (served []*item) {
	const most = 64
	for i := 0; i < len(r.items) && r.container == held.index; i += 1 + len(r.items)/most {
		if it := r.items[i]; c.holds(held, it) && held.layout.find(c.positionOf(it, held, through)) == r.partition {
			served = append(served, it)
		}
	}
	return served
}

// periods lists those that any key is made of.
func (w *world) periods() (units []scenario.Period) {
	for _, c := range w.containers {
		for _, t := range templatesOf(c.Key.Levels) {
			for _, part := range t.Parts {
				if part.Kind == scenario.PartPeriod && !slices.Contains(units, part.Period) {
					units = append(units, part.Period)
				}
			}
		}
	}
	return units
}
