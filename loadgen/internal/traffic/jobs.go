package traffic

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// addItemsOf stores a job's new items, as written just before today's load.
func (b *builder) addItemsOf(job scenario.Job) {
	const days = 1.0 / 1440
	finder := &flowFinder{builder: b, operations: b.own.Operations, phase: JobPhase(b.scenario)}
	finder.follow(job.Operation, job.Count, way{})
	for _, f := range finder.found {
		for _, t := range f.recipe.types {
			if f.effect != inserts {
				continue
			}
			b.data.imports = true
			key := b.dataKey.For(forArrivingItems).For(uint64(len(b.data.Cohorts)))
			population := newDeclared(f.recipe.view, key, t.index)
			population.fresh = f.freshField(t.index)
			b.data.Cohorts = append(b.data.Cohorts, &Cohort{
				Type: t.index, Bytes: cmp.Or(b.own.Operations[f.recipe.index].Bytes, b.own.Items.Types[t.index].Bytes),
				Population: population, writer: f.recipe.index, view: f.recipe.view,
				Timing: Timing{Life: new(b.data.lifeOf(t.index)), From: -days}, PerDay: f.count * t.share / days,
			})
		}
	}
}

// findImported returns the items that exist with those that the jobs add, or nil if they add none.
func (g *generator) findImported() *Stored {
	if len(g.scenario.Jobs) == 0 {
		return nil
	}
	stored := g.dataOfToday().On(0)
	if !stored.hasNewItems() {
		return nil
	}
	return stored
}

// hasNewItems reports whether any are not among those that the scenario says exist.
func (s *Stored) hasNewItems() bool { return s.Day > 0 || s.imports }

// pickImported gives the jobs' items their share of today's picks, and reports whether this is one.
func (s *stream) pickImported(item *Item, op *Op, r *recipe, key draw.Key) bool {
	if s.imported == nil || r.Pick.Zipf > 0 {
		return false
	}
	chosen := weighted(s.imported.cohortWeights(item, r), item.point.Along(writerAxis, key.For(forChoice)).Unit())
	if chosen < 0 || s.imported.Present[chosen].writer == noWriter {
		return false
	}
	c := s.imported.Present[chosen]
	sample := 1 + key.For(forPick).Below(uint64(max(1, c.Items)))
	if r.Kind == scenario.Delete {
		sample = uint64(key.For(forPick)) << 32 // an item of its own, which nothing else touches
	}
	item.become(c.pick(sample, s.origin(op)), r.view.pinned)
	return true
}

// JobPhase is the phase under whose skews a job's items are drawn: one that changes none, if there is such.
func JobPhase(s *scenario.Scenario) int {
	return max(0, slices.IndexFunc(s.Phases, func(phase scenario.Phase) bool { return len(phase.Overrides) == 0 }))
}

// Beside returns the item as one that stands next to another in input that is sorted by a field.
func (it Item) Beside(other *Item, f scenario.FieldID) Item {
	if at, dated := other.Time(f); dated && it.view.items.Fields[f].Kind == scenario.FieldIsTime {
		return it.Changed(f.Set(), at)
	}
	for enclosing := range it.view.items.Enclosing(f.Set()).All() {
		it = it.with(enclosing, other.Value(enclosing))
	}
	return it
}
