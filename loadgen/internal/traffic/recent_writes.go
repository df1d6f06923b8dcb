package traffic

import (
	"iter"
	"math"
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// A recent pick meets more than the stream's own inserts: the items that the scenario's steps write, and the sizes that
// updates of recent items give. Every design meets the same stream, so a design's own steps take no part.

// chain leads from an operation through steps to one that writes, which is made so many times for each of the first.
type chain struct {
	first int
	links []link
	times float64
	// odds, if set, is how often it follows a query for an item's values, over how often it follows the one that finds
	// most.
	odds func(picked *Item) float64
}

type link struct {
	scenario.Step
	// branches are those of the query before it, if it is made for each result.
	branches []scenario.Branch
}

func (c *chain) last() int { return c.links[len(c.links)-1].Operation }

// chains returns those that end in a write that a recent pick can meet. results tells how many a query has.
func (g *generator) chains(results func(query int) float64) (all []chain) {
	operations := g.scenario.Operations
	var extend func(c chain, operation int)
	extend = func(c chain, operation int) {
		for _, step := range operations[operation].Then {
			next := link{Step: step}
			if step.Times == 0 {
				next.branches = operations[operation].Branches(&g.scenario.Items)
			}
			longer := chain{first: c.first, links: append(slices.Clone(c.links), next)}
			if g.meetsRecent(&g.recipes[0][step.Operation]) {
				longer.times = longer.repeats(results)
				all = append(all, longer)
			}
			extend(longer, step.Operation)
		}
	}
	for i := range operations {
		extend(chain{first: i}, i)
	}
	return all
}

// weighByResults sets the odds of a chain that begins with a step for each result.
func (b *builder) weighByResults(c *chain) {
	const samples = 256
	if c.links[0].Times > 0 {
		return
	}
	sweep, query, today := b.foundOn(c.first, 0).Sweep, &b.recipes[0][c.first], b.existingToday
	if sweep == nil || sweep.Picks == 0 {
		return
	}
	most := 1.0
	today.Examples(c.first, &b.own.Operations[c.first], samples, func(op *Op) {
		most = max(most, sweep.resultsOf(today, query, &op.Actions[0].Item))
	})
	c.odds = func(picked *Item) float64 { return sweep.resultsOf(today, query, picked) / most }
}

func (c *chain) repeats(results func(query int) float64) float64 {
	times, before := 1.0, c.first
	for _, step := range c.links {
		if step.Times == 0 {
			times *= results(before)
		} else {
			times *= float64(step.Times)
		}
		before = step.Operation
	}
	return times
}

// meetsRecent reports whether any recent pick can meet what a recipe writes.
func (g *generator) meetsRecent(writer *recipe) bool {
	return writer.resizesRecent() || slices.ContainsFunc(g.recipes[0], func(r recipe) bool {
		return r.Pick.Recent > 0 && r.insertedBy(writer) > 0
	})
}

func (r *recipe) resizesRecent() bool { return r.Pick.Recent > 0 && r.Bytes > 0 && r.Writes() }

// insertedBy is how many items that the recipe can pick one operation inserts, with its batch's members.
func (r *recipe) insertedBy(writer *recipe) (items float64) {
	for _, t := range writer.types {
		if r.reaches(t.index) {
			items += writer.Inserts() * t.share
		}
	}
	for i := range writer.steps {
		items += r.insertedBy(&writer.steps[i])
	}
	return items
}

// topRate is how often a phase calls an operation in a second, at its top.
func (g *generator) topRate(phase *scenario.Phase, operation int) float64 {
	rate := g.scenario.Operations[operation].Share * max(phase.Rate, phase.To)
	for _, extra := range phase.Plus {
		if extra.Operation == operation {
			rate += extra.Rate
		}
	}
	return rate
}

// calls yields the operations and the ends of the chains, each with its rate at the top of a phase.
func (s *stream) calls(phase *scenario.Phase) iter.Seq2[*recipe, float64] {
	return func(yield func(*recipe, float64) bool) {
		recipes := s.recipes[0]
		for i := range recipes {
			if !yield(&recipes[i], s.topRate(phase, i)) {
				return
			}
		}
		for _, c := range s.chained {
			if !yield(&recipes[c.last()], s.topRate(phase, c.first)*c.times) {
				return
			}
		}
	}
}

// insertsFor is how many items a second a phase writes, at its top, of those that a recipe can pick.
func (s *stream) insertsFor(r *recipe, phase *scenario.Phase) (items float64) {
	for writer, rate := range s.calls(phase) {
		items += rate * r.insertedBy(writer)
	}
	return items
}

// follow returns what the last step of a chain does after an operation.
func (s *Stepper) follow(c *chain, op Op) []Action {
	// The items are numbered apart from those of the steps that a run sends.
	const apart = 1 << 31
	key := draw.Key(0).For(op.Seq)
	op.Seq = apart + key.Below(apart)
	for _, step := range c.links {
		from, parent := &op.Actions[0].Item, op
		if step.Times == 0 {
			n := key.For(forCount).Below(uint64(max(1, c.times)))
			from = new(s.Result(&parent, &step.branches[n%uint64(len(step.branches))], n))
		}
		op.Actions = nil
		s.Step(&op, &parent, from, &s.stream.scenario.Operations[step.Operation], step.Operation, 0, step.Times <= 1)
	}
	return op.Actions
}

// becomeOneOf makes the item the first new one of some actions that a recipe can pick, if there is one.
func (it *Item) becomeOneOf(actions []Action, r *recipe) bool {
	for i := range actions {
		if action := &actions[i]; action.Inserts && r.reaches(action.Item.itemType) {
			it.become(action.Item, r.drawsAnew())
			return true
		}
	}
	return false
}

// pickChained takes an item that a step wrote so long ago, as often as steps write the recent ones. A design may not
// send that step, so the item is a stored one.
func (s *stream) pickChained(item *Item, op *Op, r *recipe, age time.Duration, key draw.Key) bool {
	if s.chained == nil {
		return false
	}
	phase, total := &s.scenario.Phases[op.Phase], 0.0
	rates := make([]float64, len(s.chained))
	for i, c := range s.chained {
		rates[i] = s.topRate(phase, c.first) * c.times * r.insertedBy(&s.recipes[op.Phase][c.last()])
		total += rates[i]
	}
	if key.For(forInsert).Unit()*s.insertsFor(r, phase) >= total {
		return false
	}
	// Picks that reach back to the same moment meet the same item.
	gap := max(1, time.Duration(float64(time.Second)/(total*s.factor)))
	at := (op.At - age - gap).Truncate(gap)
	own := s.key.For(draw.Purpose("chained")).For(uint64(op.Phase)).For(uint64(at))
	c := &s.chained[weighted(rates, own.For(forChoice).Unit())]
	first := Op{Seq: uint64(own), Now: s.start.Add(at), Phase: op.Phase, Operation: c.first}
	stepper := &Stepper{&stream{generator: s.generator, seq: uint64(own) >> 32}}
	stepper.stream.act(&first, &s.recipes[op.Phase][c.first], own)
	found := item.becomeOneOf(stepper.follow(c, first), r)
	item.stored = true
	return found
}

// resizer is an update with a size of its own, which meets each new item so many times within its window.
type resizer struct {
	*recipe
	perItem float64
}

func (s *stream) resizersIn(phase int) []resizer {
	if known, ok := s.resizers[phase]; ok || s.resizers == nil {
		return known
	}
	var all []resizer
	load := &s.scenario.Phases[phase]
	add := func(r *recipe, rate float64) {
		if !r.resizesRecent() || r.Kind == scenario.Delete {
			return
		}
		if inserts := s.insertsFor(r, load); inserts > 0 {
			all = append(all, resizer{r, rate * (1 - r.New) / inserts})
		}
	}
	for r, rate := range s.calls(load) {
		add(r, rate)
		for i := range r.steps {
			add(&r.steps[i], rate)
		}
	}
	s.resizers[phase] = all
	return all
}

// resize gives a recent item the size of an update that has met it since it was written, if one has.
func (s *stream) resize(item *Item, op *Op) {
	resizers := s.resizersIn(op.Phase)
	if resizers == nil {
		return
	}
	age := time.Duration(op.Now-item.written) * time.Millisecond
	meetings, total := make([]float64, len(resizers)), 0.0
	for i, u := range resizers {
		if u.reaches(item.itemType) {
			meetings[i] = u.perItem * min(1, age.Seconds()/u.Pick.Recent.Seconds())
			total += meetings[i]
		}
	}
	if part := item.identity.For(forWritten).Unit() / -math.Expm1(-total); total > 0 && part < 1 {
		item.resizedBy = int8(resizers[weighted(meetings, part)].index + 1)
	}
}
