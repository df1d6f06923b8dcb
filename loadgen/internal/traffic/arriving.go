package traffic

import (
	"cmp"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/memo"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// Data makes a cohort of each type's existing items, and of each way in which the measured phases insert.
func (g *generator) Data(s *scenario.Scenario, results Results) *Data {
	if g.original != nil {
		return g.original.Data(s, results)
	}
	b := &builder{generator: g, own: s, results: results}
	draft := b.build()
	if !b.looksAhead || !draft.Changes() {
		return draft
	}
	// What is added to stored items, or for each result, depends on the data that it is a part of.
	b.draft = draft
	return b.build()
}

// builder turns a scenario's flows into cohorts.
type builder struct {
	*generator
	// own is the scenario with a design's operations, or another growth.
	own     *scenario.Scenario
	results Results
	// draft is the data as a first pass found it, or nil in that. looksAhead says that a second would differ.
	draft      *Data
	looksAhead bool

	data *Data
	// existingToday is the items that exist, before anything is known of the load. days are the draft's.
	existingToday *Stored
	days          memo.Map[float64, *Stored]
	found         memo.Map[asked, Found]
}

func (b *builder) build() *Data {
	s := b.own
	b.data = newData(s, b.generator)
	for t, population := range b.existing {
		b.data.Cohorts = append(b.data.Cohorts, b.data.existing(t, new(b.data.lifeOf(t)), population))
	}
	b.existingToday = b.data.On(0)
	flows := b.flowsOf(s.Operations)
	b.data.netPerDay = b.wholeLoad().net(flows, len(s.Items.Types))
	b.data.insertsPerDay = b.wholeLoad().byType(flows, len(s.Items.Types), inserts)
	b.data.stampings = b.stampings(flows)
	b.data.chained = b.chains(func(query int) float64 { return b.foundOn(query, 0).Results })
	for i := range b.data.chained {
		b.weighByResults(&b.data.chained[i])
	}
	switch {
	case !s.Growth.ProjectsData():
	case s.Growth.Basis == scenario.FromLoad:
		b.addFlows(flows, b.wholeLoad().times(s.Growth.Load), 0)
	default:
		// A design's own steps come on top of what is stated for the scenario as it is written.
		if r, inserts := b.statedRates(b.flowsOf(b.scenario.Operations), s.Growth.PerDay); inserts {
			b.addFlows(flows, r, 0)
		} else {
			b.addFlows(flows, rates{weights: r.weights, insertsOnly: true}, s.Growth.PerDay)
		}
	}
	for _, job := range s.Jobs {
		b.addItemsOf(job)
	}
	return b.data
}

// repeats tells what a query finds: today for a sweep, whose steps then follow the count of the items, and otherwise
// when the typical one of the horizon's new items is written.
func (b *builder) repeats(query int, step *scenario.Operation) Found {
	found := b.foundOn(query, 0)
	if found.Sweep.isDoneBy(step) {
		return found
	}
	b.looksAhead = true
	if b.draft != nil {
		found.Results = b.foundOn(query, b.typicalPart()).Results
	}
	return found
}

// typicalPart is half way to the horizon, or half a life before it where all items expire sooner.
func (b *builder) typicalPart() float64 {
	ttlDays := func(t scenario.Type) float64 { return cmp.Or(scenario.Days(t.TTL), stock.Never) }
	longest := list.Most(b.own.Items.Types, ttlDays)
	return max(0.5, 1-longest/2/b.own.Growth.HorizonDays)
}

// asked is a query, a part of the way to the horizon.
type asked struct {
	operation int
	part      float64
}

func (b *builder) foundOn(operation int, part float64) Found {
	return b.found.Get(asked{operation, part}, func() Found { return b.results(operation, b.dayAt(part)) })
}

// dayAt returns the draft's data a part of the way to the horizon. Without a draft that is the items that exist.
func (b *builder) dayAt(part float64) *Stored {
	if b.draft == nil || part == 0 {
		return b.existingToday
	}
	return b.days.Get(part, func() *Stored { return b.draft.On(part * b.own.Growth.HorizonDays) })
}

// typed is a flow's items a day of one type.
type typed struct {
	*flow
	perDay float64
	bursts *bursts
}

// addFlows adds each type's cohorts. likeExisting more items a day look like those that exist.
func (b *builder) addFlows(flows []flow, r rates, likeExisting float64) {
	existing := slices.Clone(b.data.Cohorts)
	for t, old := range existing {
		var by [deletes + 1][]typed
		for i := range flows {
			for _, choice := range flows[i].recipe.types {
				if perDay := r.perDay(&flows[i]) * choice.share; choice.index == t && perDay > 0 {
					f := &flows[i]
					by[f.effect] = append(by[f.effect], typed{f, perDay, b.burstsOf(f, r)})
				}
			}
		}
		alike := likeExisting * b.own.Items.Types[t].Share
		all := stock.Flows{InsertsPerDay: alike + perDayOf(by[inserts])}
		old.addTo(&all)
		if like := *old; alike > 0 {
			like.PerDay = alike
			b.addEras(like, look{view: b.base}, nil)
		}
		workers := list.Where(by[updates], typed.sweeps)
		by[updates] = slices.DeleteFunc(by[updates], typed.sweeps)
		b.addUpdated(old, all, by[inserts], by[updates])
		// A stated growth is net of deletes, which then take no more than arrives.
		taken := 1.0
		if b.own.Growth.Basis == scenario.Stated {
			taken = min(1, all.InsertsPerDay/perDayOf(by[deletes]))
		}
		deletions := list.Map(by[deletes], func(out typed) picking {
			return pickingOf(typed{flow: out.flow, perDay: taken * out.perDay})
		})
		for _, worker := range workers {
			b.addWorkedOff(t, pickingOf(worker))
			deletions = append(deletions, pickingOf(worker))
		}
		b.data.applyLosses(t, deletions, b.renewals(t, by[updates]))
	}
}

func (t typed) sweeps() bool { return t.sweeping.Sweep != nil }

func perDayOf(flows []typed) float64 {
	return list.Sum(flows, func(f typed) float64 { return f.perDay })
}
