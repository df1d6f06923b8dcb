package traffic

import (
	"math"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// stamping is a flow of updates of one type. Each sets some time fields to now, which brings an old item into a window.
type stamping struct {
	itemType int
	fields   scenario.FieldSet
	perDay   float64
	// withinDays is the age of the oldest item that it picks.
	withinDays float64
}

// stampings leaves out the favourites of Zipf's law, which are too few to fill a window.
func (b *builder) stampings(flows []flow, r rates) (all []stamping) {
	for i := range flows {
		f := &flows[i]
		if f.effect != updates || f.recipe.Pick.Zipf > 0 {
			continue
		}
		own := stamping{fields: b.own.Operations[f.recipe.index].Changes, withinDays: stock.Never}
		if f.recipe.Pick.Recent > 0 {
			own.withinDays = scenario.Days(f.recipe.Pick.Recent)
		}
		for _, t := range f.recipe.types {
			own.itemType, own.perDay = t.index, r.perDay(f)*t.share
			all = append(all, own)
		}
	}
	return all
}

// inWindow is how many of a cohort's items have a time within a filter's window.
func (s *Stored) inWindow(c *StoredCohort, f *Filter) float64 {
	items := c.PerDay * c.Left(s.Day, s.Day-f.Oldest, s.Day-f.Newest)
	if f.Stamp == 0 {
		return items
	}
	return max(0, items+s.stampedWithin(c, f.Stamp, f.Oldest)-s.stampedWithin(c, f.Stamp, f.Newest))
}

// stampedWithin is how many of a cohort's items were updated in so many last days, and written before them.
func (s *Stored) stampedWithin(c *StoredCohort, stamp scenario.FieldSet, days float64) (items float64) {
	older := func(c *StoredCohort, than, upTo float64) float64 {
		return c.PerDay * c.Left(s.Day, s.Day-upTo, s.Day-than)
	}
	for _, updates := range s.stampings {
		if updates.itemType != c.Type || stamp != scenario.AllFields && updates.fields&stamp == 0 {
			continue
		}
		pool := 0.0
		for _, other := range s.wholeDay.Present {
			if other.Type == c.Type {
				pool += older(other, 0, updates.withinDays)
			}
		}
		each := c.Traffic.On(s.Day) * updates.perDay * min(days, updates.withinDays) / max(1, pool)
		left := max(0, older(c, days, days+updates.withinDays)-items)
		items -= left * math.Expm1(-each)
	}
	return items
}
