package traffic

import (
	"slices"
	"sync"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// Stored is a container's data on one day. It is safe to share.
//
// The clock does not move with the day: items are as old as they will be, counted back from today's now. So the key
// values of the newest period have the same names on every day, and days can be compared.
type Stored struct {
	*Data
	Day float64
	// Present holds the cohorts that have items.
	Present      []*StoredCohort
	Items, Bytes float64

	// wholeDay is the same day in all containers, which operations pick from.
	wholeDay *Stored
	// recipes holds the day's, for each phase and operation.
	recipes  func() [][]recipe
	stamped  func() []stamped
	rankings memo[*scenario.Operation, *ranking]
}

// StoredCohort is what there is of a cohort on one day.
type StoredCohort struct {
	*Cohort
	Items float64

	day float64
	// ages holds evenly spaced quantiles of the items' ages, in days.
	ages func() []float64
	// parents is how many items the cohort's were added to, where it has anchors.
	parents float64
	// ofTodaysParents is the share of its items that were added to those that exist today.
	ofTodaysParents func() float64
	// passing knows each list of conditions by its first.
	passing memo[*scenario.Condition, part]
}

type part struct {
	Population
	share float64
}

// On returns the data so many days from today. Data that is not projected stays as it is.
func (d *Data) On(day float64) *Stored {
	if !d.Changes() {
		day = 0
	}
	s := &Stored{Data: d, Day: day}
	for _, cohort := range d.Cohorts {
		items := cohort.itemsOn(day)
		if items <= 0 {
			continue
		}
		present := &StoredCohort{Cohort: cohort, Items: items, day: day}
		if cohort.anchors != nil {
			present.parents = d.whole.parentsOf(cohort, day)
			present.ofTodaysParents = sync.OnceValue(func() float64 { return d.todaysParentsShare(cohort, day) })
		}
		present.ages = sync.OnceValue(present.findAges)
		s.Present = append(s.Present, present)
		s.Items += items
		s.Bytes += items * cohort.Bytes
	}
	s.wholeDay = s
	if d.whole != d {
		s.wholeDay = d.whole.On(day)
	}
	s.recipes = sync.OnceValue(func() [][]recipe { return d.generator.recipesOn(d.partOfHorizonOn(day)) })
	s.stamped = sync.OnceValue(s.findStamped)
	return s
}

// Whole returns the same day in all containers.
func (s *Stored) Whole() *Stored { return s.wholeDay }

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

// Count weighs the items that pass a filter.
func (s *Stored) Count(f *Filter) Amount {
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
	const fewCohorts = 4
	if len(s.Present) > fewCohorts && f.Fields != 0 {
		f = new(*f)
		f.Item = new(f.Item.Taking(f.Item, f.Fields))
	}
	counts, windowed := room[:0], f.Newest > 0 || f.Oldest < stock.Never/2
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
	passing := c.passing.get(&conditions[0], func() part {
		population, share := c.Where(conditions)
		return part{population, share}
	})
	return passing.Population, passing.share
}

// Sample yields about n of the items, each standing for an equal part of the bytes.
func (s *Stored) Sample(n int, yield func(item *Item, bytes float64)) {
	now := Millis(s.scenario.Start.UnixMilli())
	for _, c := range s.Present {
		for i := range uint64(float64(n)*c.Items*c.Bytes/s.Bytes + 0.5) {
			item := c.SampleByBytes(i+1, now.DaysEarlier(c.AgeAt(AgeQuantile(i+1)))).Scattered(i)
			item = c.WithDaysParent(item)
			item.writtenBy = int8(c.writer + 1)
			yield(&item, c.BytesOfSample(&item))
		}
	}
}

// Examples yields n of an operation that picks an item, as at the start of the load.
func (s *Stored) Examples(operation int, spec *scenario.Operation, n int, yield func(*Op)) {
	now := Millis(s.scenario.Start.UnixMilli())
	if s.generator != nil {
		sampler := s.NewSampler(0, nil, now)
		sampler.asDeclared = true
		for range n {
			yield(sampler.Next(operation))
		}
		return
	}
	rows := s.whole.Cohorts[0]
	for i := range uint64(n) {
		action := Action{Operation: operation, Kind: spec.Kind, Item: rows.Sample(i+1, now)}
		action.Bytes = rows.BytesOfSample(&action.Item)
		yield(&Op{Now: now, Operation: operation, Actions: []Action{action}})
	}
}

// Makeup holds the share that each kind of cohort has of the items that an operation can touch, in an order that is the
// same on every day. Cohorts that differ only in age are of one kind. Last comes how far its picks go to one item.
func (s *Stored) Makeup(op *scenario.Operation) []float64 {
	whole := s.wholeDay
	shares, total := make([]float64, len(whole.Cohorts)), 0.0
	for _, c := range whole.Present {
		if op.Reaches(&s.scenario.Items, c.Type) {
			shares[slices.IndexFunc(whole.Cohorts, c.looksLike)] += c.Items
			total += c.Items
		}
	}
	for i := 0; i < len(shares) && total > 0; i++ {
		shares[i] /= total
	}
	return append(shares, whole.concentration(op))
}

func (c *Cohort) looksLike(other *Cohort) bool {
	own, isDeclared := c.Population.(*declared)
	theirs, _ := other.Population.(*declared)
	if !isDeclared || theirs == nil {
		return c.Population == other.Population
	}
	return c.Type == other.Type && c.Bytes == other.Bytes &&
		own.view.overridesAsIn(theirs.view) && c.anchors.skews() == other.anchors.skews()
}

// Multiplies reports whether some field has more values on later days.
func (d *Data) Multiplies() bool {
	return d.Changes() && d.scenario.Items.FieldsWhere(grows) != 0
}
