package traffic

import (
	"cmp"
	"math"
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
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
	// key draws the operations. dataKey draws the items that exist, which are a fact of the data and not of the run.
	key, dataKey draw.Key
	start        Millis
	// recipes holds one for each phase and operation.
	recipes [][]recipe
	// base is the fields without overrides, and existing holds each type's items that exist.
	base     *view
	existing []Population
	// pickable holds how many items of each type today's picks fall among.
	pickable []float64
	// imported is nil unless jobs add to them.
	imported *Stored
	// original is set where this plays only a part of another's load, which is still what makes the data.
	original *generator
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
	// has are the fields that items of all its types have.
	has scenario.FieldSet
}

// typeChoice is one of the types that a recipe can touch.
type typeChoice struct {
	index int
	share float64
	// stored ranks the type's existing items for picking.
	stored *draw.Zipf
	// countless says that picks fall evenly on more of them than a sample could meet.
	countless bool
	fresh     scenario.FieldID
}

func newGenerator(s *scenario.Scenario) *generator {
	g := &generator{
		scenario: s, key: draw.Key(0).For(s.Seed), dataKey: draw.Key(0).For(1),
		start: Millis(s.Start.UnixMilli()),
	}
	g.base = newView(s)
	for t, itemType := range s.Items.Types {
		g.existing = append(g.existing, newDeclared(g.base, g.dataKey.For(forStoredItems).For(uint64(t)), t))
		g.pickable = append(g.pickable, s.Items.Existing*itemType.Share)
	}
	g.recipes = g.recipesFrom(g.base)
	g.widenPicks()
	g.imported = g.findImported()
	return g
}

// dataOfToday is for picks. Every design meets the same, so none's data can say how many results a query has.
func (g *generator) dataOfToday() *Data {
	today := *g.scenario
	today.Growth = nil
	return g.Data(&today, func(int, *Stored) Found { return Found{Results: 1} })
}

// recipesOn returns those of a part of the way to the horizon, where values may have multiplied.
func (g *generator) recipesOn(part float64) [][]recipe {
	if part == 0 || g.base.growing == 0 {
		return g.recipes
	}
	return g.recipesFrom(g.base.grown(part))
}

func (g *generator) recipesFrom(base *view) (recipes [][]recipe) {
	everyday, phases := g.recipesUnder(base), g.scenario.Phases
	for i := range phases {
		switch {
		case len(phases[i].Overrides) == 0:
			recipes = append(recipes, everyday)
		case i > 0 && phases[i].Written() == phases[i-1].Written():
			recipes = append(recipes, recipes[i-1])
		default:
			recipes = append(recipes, g.recipesUnder(base.with(phases[i].Overrides)))
		}
	}
	return recipes
}

// excerpt returns a generator of the same data, whose phases the caller may change.
func (g *generator) excerpt() *generator {
	short, s := *g, *g.scenario
	short.scenario, short.original = &s, cmp.Or(g.original, g)
	s.Phases = slices.Clone(s.Phases)
	return &short
}

func (g *generator) recipesUnder(v *view) []recipe {
	recipes := make([]recipe, len(g.scenario.Operations))
	for i := range recipes {
		recipes[i] = g.newRecipe(i, v, g.scenario.Items.Enclosing(g.scenario.Operations[i].Batch.Same))
	}
	return recipes
}

func (g *generator) newRecipe(index int, outer *view, same scenario.FieldSet) recipe {
	items := &g.scenario.Items
	op := &g.scenario.Operations[index]
	r := recipe{
		Operation:  op,
		index:      index,
		view:       outer.with(op.Overrides),
		overridden: len(op.Overrides) > 0,
		same:       same,
		has:        scenario.AllFields,
	}
	// Nobody asks for the items of no agent, so a query takes its values from an item that has them.
	if op.Kind == scenario.Query {
		if having := r.view.having(op.Knows); having != r.view {
			r.view, r.overridden = having, true
		}
	}
	total := 0.0
	for t := range items.Types {
		if op.Reaches(items, t) {
			r.has &= items.Types[t].Has
			share := max(items.Types[t].Share, math.SmallestNonzeroFloat32)
			count := uint64(max(1, math.Round(g.pickable[t])))
			r.types = append(r.types, typeChoice{
				index: t, share: share, fresh: freshField(items, t, same),
				stored: draw.NewZipf(count, op.Pick.Zipf), countless: count >= countlessItems && op.Pick.Zipf == 0,
			})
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

func (r *recipe) reaches(itemType int) bool {
	return slices.ContainsFunc(r.types, func(t typeChoice) bool { return t.index == itemType })
}

// inherits returns the fields that a step's item takes from the one before it, given the step as its design has it. A
// new item takes all but those of its id, its times and its overrides. Another takes what it needs to be found.
func (r *recipe) inherits(spec *scenario.Operation) scenario.FieldSet {
	items := r.view.items
	ofID, own := scenario.FieldSet(0), r.view.times|r.view.sequences
	for _, t := range r.types {
		ofID |= items.Types[t.index].ID.Fields()
	}
	for _, o := range r.Overrides {
		own |= o.Field.Set()
	}
	shared := ofID | spec.Knows
	if r.Inserts() > 0 || len(r.steps) > 0 {
		shared = ^(ofID | items.Dependents(own))
	}
	return shared & r.has & r.view.all &^ scenario.IDField.Set() &^ scenario.TypeField.Set()
}

func (r *recipe) chooseType(key draw.Key) *typeChoice {
	t := &r.types[0]
	for i, point := 1, key.Unit(); i < len(r.types) && point >= t.share; i++ {
		point -= t.share
		t = &r.types[i]
	}
	return t
}

// storedItem returns the existing item of a rank, whose age counts back from now. pins draws its overridden fields.
func (g *generator) storedItem(v *view, itemType int, rank uint64, pins draw.Key, now Millis) Item {
	key := g.dataKey.For(forStoredItems).For(uint64(itemType)).For(rank + 1)
	item := Item{
		view:     v,
		key:      key,
		pins:     pins,
		identity: key,
		serial:   rank,
		fresh:    scenario.NoField,
		itemType: itemType,
		stored:   true,
	}
	item.written = g.storedTime(&item, now)
	identity := key
	for f := range v.pinned.All() {
		identity = identity.For(uint64(f)).For(item.drawCell(f).identity())
	}
	item.identity = identity
	return item
}

func (g *generator) storedTime(item *Item, now Millis) Millis {
	age := g.scenario.Items.Age
	if ttl := g.scenario.Items.Types[item.itemType].TTL; ttl > 0 {
		age = min(age, ttl)
	}
	return now.Add(-time.Duration(item.key.For(forWritten).Unit() * float64(age)))
}

func (g *generator) Schedule(pace Pace) Schedule {
	var schedule Schedule
	var start time.Duration
	for _, phase := range g.scenario.Phases {
		schedule = append(schedule, Span{
			Name: phase.Name, Start: start, End: start + phase.Duration, Warmup: phase.Warmup, Spike: phase.Spike,
			Of: phase.Of, Steady: phase.Rate == phase.To && !phase.Spike,
			Operations: phase.ExpectedOperations() * pace.Load * pace.Scale,
		})
		start += phase.Duration
	}
	return schedule
}
