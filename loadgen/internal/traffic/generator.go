package traffic

import (
	"math"
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/draw"
	"cosmos-loadgen/loadgen/internal/scenario"
)

// The purposes of the draws that stem from the seed.
const (
	forOperations = iota
	forStoredItems
	forArrivingItems
)

// generator is the Source of a scenario that declares its fields and load.
type generator struct {
	scenario *scenario.Scenario
	key      draw.Key
	start    Millis
	// recipes holds one for each phase and operation.
	recipes          [][]recipe
	stored, arriving []Cohort
}

// recipe is how to make one operation's actions in one phase.
type recipe struct {
	*scenario.Operation
	index int
	view  *view
	// overridden marks a recipe with overrides beyond its phase's.
	overridden bool
	types      []typeChoice
	steps      []recipe
	// same is what the members of a batch take from one of them.
	same scenario.FieldSet
}

// typeChoice is one of the types that a recipe can touch.
type typeChoice struct {
	index int
	share float64
	// stored ranks the type's existing items for picking.
	stored *draw.Zipf
	fresh  scenario.FieldID
}

func newGenerator(s *scenario.Scenario) *generator {
	g := &generator{scenario: s, key: draw.Key(0).For(s.Seed), start: Millis(s.Start.UnixMilli())}
	base := newView(s)
	everyday := g.recipesUnder(base)
	for _, phase := range s.Phases {
		if recipes := everyday; len(phase.Overrides) == 0 {
			g.recipes = append(g.recipes, recipes)
		} else {
			g.recipes = append(g.recipes, g.recipesUnder(base.with(phase.Overrides)))
		}
	}
	for i, t := range s.Items.Types {
		population := newDeclared(base, g.key.For(forStoredItems).For(uint64(i)), i)
		g.stored = append(g.stored, Cohort{Type: i, Bytes: t.Bytes, Share: t.Share, Population: population})
	}
	g.findArriving(everyday)
	return g
}

func (g *generator) recipesUnder(v *view) []recipe {
	recipes := make([]recipe, len(g.scenario.Operations))
	for i := range recipes {
		recipes[i] = g.newRecipe(i, v, g.scenario.Items.Enclosing(g.scenario.Operations[i].Batch.Same))
	}
	return recipes
}

func (g *generator) newRecipe(index int, outer *view, same scenario.FieldSet) recipe {
	items, op := &g.scenario.Items, &g.scenario.Operations[index]
	r := recipe{Operation: op, index: index, view: outer.with(op.Overrides), overridden: len(op.Overrides) > 0, same: same}
	total := 0.0
	for t := range items.Types {
		if op.Reaches(items, t) {
			share := max(items.Types[t].Share, math.SmallestNonzeroFloat32)
			count := uint64(max(1, math.Round(items.Existing*share)))
			r.types = append(r.types, typeChoice{t, share, draw.NewZipf(count, op.Pick.Zipf), freshField(r.view, t, same)})
			total += share
		}
	}
	for i := range r.types {
		r.types[i].share /= total
	}
	for _, index := range op.Batch.Steps {
		step := g.newRecipe(index, r.view, same)
		step.overridden = step.overridden || r.overridden
		r.steps = append(r.steps, step)
	}
	return r
}

// freshField chooses the field of a natural id that a new item must have to itself: the one with most values, so that
// the skew of the others stays. An id that holds a unique field, a sequence or a time needs none.
func freshField(v *view, itemType int, same scenario.FieldSet) scenario.FieldID {
	fields := v.items.Types[itemType].ID.Fields() &^ scenario.TypeField.Set()
	if own := fields &^ v.items.Determined(same); own != 0 {
		fields = own
	}
	fresh, most := scenario.NoField, 0.0
	for f := range fields.All() {
		if v.fields[f].Kind != scenario.FieldIsDrawn {
			return scenario.NoField
		}
		count := 1.0
		for enclosing := range v.items.Enclosing(f.Set()).All() {
			count *= float64(max(v.fields[enclosing].stride, uint64(len(v.fields[enclosing].Named))))
		}
		if count >= most {
			fresh, most = f, count
		}
	}
	return fresh
}

// findArriving describes new items by the operations that insert them. Phases pass, so their overrides do not count.
func (g *generator) findArriving(everyday []recipe) {
	total := 0.0
	var add func(r *recipe, times float64)
	add = func(r *recipe, times float64) {
		for i := range r.steps {
			add(&r.steps[i], times)
		}
		switch r.Kind {
		case scenario.Create:
		case scenario.Upsert:
			times *= r.New
		default:
			times *= float64(r.Batch.Least+r.Batch.Most) / 2
		}
		for _, t := range r.types {
			if times > 0 {
				bytes, _ := r.Shape(&g.scenario.Items.Types[t.index])
				population := newDeclared(r.view, g.key.For(forArrivingItems).For(uint64(len(g.arriving))), t.index)
				g.arriving = append(g.arriving, Cohort{Type: t.index, Bytes: bytes, Share: times * t.share, Population: population})
				total += times * t.share
			}
		}
	}
	for i := range everyday {
		add(&everyday[i], everyday[i].Share)
	}
	for i := range g.arriving {
		g.arriving[i].Share /= total
	}
	if total == 0 {
		g.arriving = slices.Clone(g.stored)
	}
}

func (g *generator) Stored() []Cohort   { return g.stored }
func (g *generator) Arriving() []Cohort { return g.arriving }

func (g *generator) Schedule(pace Pace) Schedule {
	var schedule Schedule
	var start time.Duration
	for _, phase := range g.scenario.Phases {
		schedule = append(schedule, Span{
			Name: phase.Name, Start: start, End: start + phase.Duration, Warmup: phase.Warmup, Spike: phase.Spike,
			Operations: phase.ExpectedOperations() * pace.Load * pace.Scale,
		})
		start += phase.Duration
	}
	return schedule
}
