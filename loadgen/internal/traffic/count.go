package traffic

import (
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// Filter is what a query asks of the items of one type.
type Filter struct {
	Type int
	// The items must agree with Item on Fields.
	Item       *Item
	Fields     scenario.FieldSet
	Conditions scenario.Conditions
	// Differs are the fields on which they must not agree with it.
	Differs scenario.FieldSet
	// Their age in days must lie between Newest and Oldest.
	Newest, Oldest float64
	// Stamp is the field that tells that age, or all fields where any update renews it.
	Stamp scenario.FieldSet
	// Phase is that of the load, whose writes the window sees.
	Phase int
}

// Amount is so many items, of so many bytes in all.
type Amount struct{ Items, Bytes float64 }

// Add adds another amount.
func (a *Amount) Add(other Amount) {
	a.Items += other.Items
	a.Bytes += other.Bytes
}

// Times returns a multiple of the amount.
func (a Amount) Times(by float64) Amount { return Amount{a.Items * by, a.Bytes * by} }

func (f *Filter) isWindowed() bool { return f.Newest > 0 || f.Oldest < stock.Never/2 }

// commonFilter stands for a filter whose values are asked for again and again.
type commonFilter struct {
	itemType int
	fields   scenario.FieldSet
	values   draw.Key
	// conditions are known by their first.
	conditions *scenario.Condition
}

// fewCohorts are quicker to go through than to keep their answers.
const fewCohorts = 4

// asCommon reports whether the answer to a filter is worth keeping.
func (s *Stored) asCommon(f *Filter) (common commonFilter, worthKeeping bool) {
	const leastShare = 1.0 / 4096
	if len(s.Present) <= fewCohorts || s.Day == 0 || s.generator == nil || f.Differs != 0 || f.isWindowed() {
		return common, false
	}
	bearing := s.scenario.Items.Determined(s.scenario.Items.WithParents(f.Fields))
	if bearing&s.generator.base.retiring != 0 || f.Item.Likelihood(f.Item, bearing) < leastShare {
		return common, false
	}
	common = commonFilter{itemType: f.Type, fields: f.Fields, values: f.Item.Signature(bearing)}
	if len(f.Conditions) > 0 {
		common.conditions = &f.Conditions[0]
	}
	return common, true
}

// Count weighs the items that pass a filter.
func (s *Stored) Count(f *Filter) Amount {
	if common, worthKeeping := s.asCommon(f); worthKeeping {
		return s.amounts.Get(common, func() Amount { return s.count(f) })
	}
	return s.count(f)
}

func (s *Stored) count(f *Filter) Amount {
	room, bounded := s.roomFor(f.Type, f.Item, f.Fields)
	fitting := 1.0
	if bounded {
		fitting = s.fittingOn(&room, f.Item)
	}
	var sum, own Amount
	for i, items := range s.Counts(f, make([]float64, 0, len(s.Present))) {
		c := s.Present[i]
		// Only a trace's values have items of their own.
		if items == 0 && s.generator != nil || c.Type != f.Type {
			continue
		}
		population, share := c.Passing(f.Conditions)
		if share == 0 {
			continue
		}
		bytes := c.BytesOf(population, f.Item, f.Fields)
		if room.holds(c.Cohort) {
			items *= fitting
		}
		sum.Add(Amount{items, items * bytes})
		if items == 0 && own.Items == 0 {
			items = min(population.Own(f.Item, f.Fields), c.Items)
			own = Amount{items, items * bytes}
		}
	}
	if own.Items > sum.Items {
		return own
	}
	return sum
}

// Counts returns how many items of each present cohort pass a filter, but for those that a value has as its own. It
// overwrites room.
func (s *Stored) Counts(f *Filter, room []float64) []float64 {
	// Each cohort would draw the item's values again.
	if len(s.Present) > fewCohorts && f.Fields != 0 {
		f = new(*f)
		f.Item = new(f.Item.Taking(f.Item, f.Fields))
	}
	counts, windowed := room[:0], f.isWindowed()
	for _, c := range s.Present {
		count := 0.0
		if c.Type == f.Type {
			count = c.shareOfFilter(f)
		}
		if !windowed {
			count *= c.Items
		}
		counts = append(counts, count)
	}
	if windowed {
		s.keepWindow(f, counts)
	}
	return counts
}

// shareOfFilter is the share of the cohort's items that pass a filter, but for its window.
func (c *StoredCohort) shareOfFilter(f *Filter) float64 {
	population, share := c.Passing(f.Conditions)
	if share == 0 {
		return 0
	}
	agreeing := c.shareOf(population, f.Item, f.Fields)
	share *= agreeing
	if c.emptying.covers(f.Fields) && c.emptying.bySize {
		share *= c.Unevenness(c.day)
	}
	for differs := range f.Differs.All() {
		if agreeing > 0 {
			share *= max(0, 1-population.Probability(f.Item, f.Fields|differs.Set())/agreeing)
		}
	}
	return share
}

// Passing returns the cohort's items that pass some conditions, and their share. The list must not change afterwards.
func (c *StoredCohort) Passing(conditions scenario.Conditions) (Population, float64) {
	if len(conditions) == 0 {
		return c.Population, 1
	}
	passing := c.passing.Get(&conditions[0], func() part {
		population, share := c.Where(conditions)
		return part{population, share}
	})
	return passing.Population, passing.share
}
