package traffic

import (
	"slices"
	"sync"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/memo"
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
	rankings memo.Map[*scenario.Operation, *ranking]
	amounts  memo.Map[commonFilter, Amount]
	fittings memo.Map[commonFilter, float64]
	// weights holds what cohortWeights has found.
	weights  map[pickedAmong][]float64
	weighing sync.Mutex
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
	passing memo.Map[*scenario.Condition, part]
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
	s := &Stored{Data: d, Day: day, weights: map[pickedAmong][]float64{}}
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

// weigh returns the items of each present cohort that counts, and 0 for the others. It overwrites room.
func (s *Stored) weigh(room []float64, counts func(*Cohort) bool) []float64 {
	weights := slices.Grow(room[:0], len(s.Present))[:len(s.Present)]
	clear(weights)
	for i, c := range s.Present {
		if counts(c.Cohort) {
			weights[i] = c.Items
		}
	}
	return weights
}

// Whole returns the same day in all containers.
func (s *Stored) Whole() *Stored { return s.wholeDay }

// Sample yields about n of the items, each standing for an equal part of the bytes. Each is valid until the next.
func (s *Stored) Sample(n int, yield func(item *Item, bytes float64)) {
	now := Millis(s.scenario.Start.UnixMilli())
	var item Item
	for _, c := range s.Present {
		for i := range uint64(float64(n)*c.Items*c.Bytes/s.Bytes + 0.5) {
			item = c.SampleByBytes(i+1, now.DaysEarlier(c.AgeAt(AgeQuantile(i+1)))).Scattered(i)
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
		own.view.today() == theirs.view.today() && c.anchors.skews() == other.anchors.skews()
}

// Multiplies reports whether some field has more values on later days.
func (d *Data) Multiplies() bool {
	return d.Changes() && d.scenario.Items.FieldsWhere(grows) != 0
}
