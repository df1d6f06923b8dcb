package traffic

import (
	"math"
	"slices"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// origin is the time that the ages of stored items count back from. In a run each keeps the time it was loaded with.
func (s *stream) origin(op *Op) Millis {
	if s.sampler != nil {
		return s.sampledOrigin(op)
	}
	return s.start
}

func (s *stream) sampledOrigin(op *Op) Millis {
	if s.sampler != nil && s.sampler.Origin != 0 {
		return s.sampler.Origin
	}
	return op.Now
}

// pickArrived picks among the day's items, and reports false where that is left to those that exist today.
func (s *stream) pickArrived(item *Item, op *Op, r *recipe, key draw.Key) bool {
	if s.day == nil || s.day.Day == 0 {
		return s.pickImported(item, op, r, key)
	}
	if s.picksByRank(r) {
		return s.pickByRank(item, op, r, key)
	}
	point := item.point
	chosen := weighted(s.day.cohortWeights(item, r), point.Along(typeAxis, key.For(forType)).Unit())
	if chosen < 0 {
		return false
	}
	c, sample := s.day.Present[chosen], uint64(point)
	if point == 0 {
		sample = uint64(key.For(forPick)) << 32
	}
	age := c.AgeAt(point.Along(ageAxis, key.For(forWritten)).Unit())
	item.become(c.pick(sample, s.sampledOrigin(op).DaysEarlier(age)), r.view.pinned)
	return true
}

// pickedAmong stands for the values that an operation's pick has drawn.
type pickedAmong struct {
	operation int
	drawn     scenario.FieldSet
	values    draw.Key
}

// cohortWeights weighs the day's cohorts by their items that have the values which an item has drawn. There may be
// hundreds, so the weights for the first values, which are mostly the commonest, are kept for all phases.
func (s *Stored) cohortWeights(item *Item, r *recipe) []float64 {
	const mostKept = 4096
	drawn := r.view.overridden()
	among := pickedAmong{r.index, drawn, item.Signature(s.scenario.Items.WithParents(drawn))}
	s.weighing.Lock()
	defer s.weighing.Unlock()
	if known, ok := s.weights[among]; ok {
		return known
	}
	weights := s.weigh(nil, func(c *Cohort) bool { return r.reaches(c.Type) })
	having := slices.Clone(weights)
	favour(having, item, drawn, func(i int, item *Item) float64 { return s.Present[i].Probability(item, drawn) })
	preferIfAny(weights, having)
	if len(s.weights) < mostKept {
		s.weights[among] = weights
	}
	return weights
}

// preferIfAny weighs cohorts by some of their items, but for the chance that there is none of those, as where deletes
// take all that arrive.
func preferIfAny(items, preferred []float64) {
	all, some := list.Total(items), list.Total(preferred)
	none := math.Exp(-some)
	for i := 0; i < len(items) && some > 0; i++ {
		items[i] = (1-none)*preferred[i] + none*some*items[i]/all
	}
}

// pick returns a sample that has the cohort's size.
func (c *Cohort) pick(sample uint64, at Millis) Item {
	item := c.Sample(sample, at)
	item.writtenBy = int8(c.writer + 1)
	return item
}

// favour weighs each source of items by its share that has the values which an item has drawn. Where none has them,
// the weights stay.
func favour(weights []float64, item *Item, drawn scenario.FieldSet, share func(source int, item *Item) float64) {
	if drawn == 0 || len(weights) < 2 {
		return
	}
	settled, favoured := new(item.Taking(item, drawn)), slices.Clone(weights)
	for i, weight := range weights {
		if weight > 0 {
			favoured[i] *= share(i, settled)
		}
	}
	if slices.Max(favoured) > 0 {
		copy(weights, favoured)
	}
}

// writersOf weighs the operations by how many items they insert that have the values which an item has drawn.
func writersOf(item *Item, drawn scenario.FieldSet, recipes []recipe, inserts []float64) []float64 {
	if drawn == 0 {
		return inserts
	}
	weights := slices.Clone(inserts)
	favour(weights, item, drawn, func(i int, item *Item) float64 {
		return (&declared{view: recipes[i].view, itemType: item.itemType}).joint(item, drawn)
	})
	return weights
}

// become makes the item a picked one, but for some fields that it draws anew.
func (it *Item) become(picked Item, drawn scenario.FieldSet) {
	if drawn == 0 {
		*it = picked
		return
	}
	it.itemType, it.written, it.writtenBy = picked.itemType, picked.written, picked.writtenBy
	it.stored, it.fresh = true, scenario.NoField
	it.anchor, it.same = new(picked), scenario.AllFields&^it.view.items.Dependents(drawn)
}

// pickRecent takes an item that the run wrote at a random time in the window. Where it wrote none that fits, the item
// is one that was stored at that time.
func (s *stream) pickRecent(item *Item, op *Op, r *recipe, key draw.Key) {
	age := time.Duration(key.For(forPick).Unit() * float64(r.Pick.Recent))
	if s.pickChained(item, op, r, age, key) {
		return
	}
	for _, recent := range s.recent {
		if recent.operation != r.index || r.overridden {
			continue
		}
		if found := recent.find(op.At-r.Pick.Recent, op.At-age); found != nil &&
			r.Reaches(&s.scenario.Items, found.itemType) {
			*item = *found
			return
		}
	}
	item.stored = true
	item.written = op.Now.Add(-age)
	item.fresh = scenario.NoField
	item.writtenBy = int8(s.writerOf(item, op, r, key) + 1)
}

// writerOf returns an operation of the phase that inserts such an item, or noWriter.
func (s *stream) writerOf(item *Item, op *Op, r *recipe, key draw.Key) int {
	recipes, phase := s.recipes[op.Phase], &s.scenario.Phases[op.Phase]
	inserts := make([]float64, len(recipes))
	for i := range recipes {
		if recipes[i].reaches(item.itemType) {
			inserts[i] = s.topRate(phase, i) * recipes[i].Inserts()
		}
	}
	return weighted(writersOf(item, r.drawsAnew(), recipes, inserts), key.For(forWritten).Unit())
}

// drawsAnew returns the fields that a recent pick does not take as the phase writes them.
func (r *recipe) drawsAnew() scenario.FieldSet {
	if !r.overridden {
		return 0
	}
	return r.view.pinned
}
