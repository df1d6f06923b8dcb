package reference

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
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
// ask most of one partition. The manual takes the worst of a horizon or of 21, and it goes on for some times that,
// since the first may be lucky.
func (c *caller) worstDate(day *Day, held *container) (worst lens) {
	const times, fewest, most, year = 4, 21, 10_000, 365 * 24 * time.Hour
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
	for date := range times * min(max(span/unit.Longest(), fewest), most, 60*year/unit.Longest()) {
		_, _, end = unit.Bucket(end)
		through := lens{shift: end.Sub(now) - time.Second, salt: uint64(date + 1)}
		if date == 0 {
			values = hottestValues(day, c.sample(through, lenses), held)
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

// hotValue is an item of a first-level value, and the RU/s of that value's point operations.
type hotValue struct {
	item *item
	ru   float64
}

func hottestValues(day *Day, sampled view, held *container) []hotValue {
	const most = 16
	byHash := map[uint64]hotValue{}
	for made := range day.callsOf([]view{sampled}) {
		for _, r := range made.call {
			if r.container == held.index && r.value != (cosmos.Position{}) {
				byHash[r.value[0]] = hotValue{r.item, byHash[r.value[0]].ru + made.rate*r.ru}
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
