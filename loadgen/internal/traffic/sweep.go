package traffic

import (
	"cmp"
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// Found is what a query finds on a day, on average. A step may write an item for each result.
type Found struct {
	Results float64
	// Sweep is nil where the results do not follow the number of stored items, as one order's lines do not.
	Sweep *Sweep
	// AllOf is set where it returns every item that has its own item's values of these fields.
	AllOf scenario.FieldSet
}

// Sweep says what a query takes out of the data, if each of its results is deleted.
type Sweep struct {
	// It finds a Share of the items that have the values it picks, pass Only, if that is set, and are older than
	// AfterDays.
	Share     float64
	Only      *scenario.Condition
	AfterDays float64
	// Picks are the fields whose values it takes from an item. If it Empties, it leaves no item with those values.
	Picks   scenario.FieldSet
	Empties bool
	// Limit is 0 where it has none.
	Limit float64
}

// resultsOf is about how many results the query has on a day, where it takes its values from an item.
func (s *Sweep) resultsOf(day *Stored, query *recipe, item *Item) (results float64) {
	for _, t := range query.types {
		results += day.Count(&Filter{Type: t.index, Item: item, Fields: s.Picks, Oldest: stock.Never}).Items
	}
	return min(max(1, results*s.Share), cmp.Or(s.Limit, math.Inf(1)))
}

// sweeping is a query whose results are deleted, and the deletes that a flow counts for each time that it runs.
type sweeping struct {
	*Sweep
	query *recipe
	each  float64
}

// isDoneBy reports whether a step takes each result away from the query: it deletes it, or changes the value that the
// query spells. s may be nil.
func (s *Sweep) isDoneBy(step *scenario.Operation) bool {
	return s != nil && (step.Kind == scenario.Delete || s.Only != nil && step.Changes.Has(s.Only.Field))
}

// addWorkedOff adds the items of a type that a sweep updates, with the other values that it gives them. As they were,
// they leave as if it had deleted them.
func (b *builder) addWorkedOff(itemType int, worker picking) {
	strata := worker.strata()
	isNew := func(c *Cohort) bool { return c.Type == itemType && !c.Exists() }
	waiting := cohortsWhere(list.Where(b.data.Cohorts, isNew), strata[1])
	var arriving stock.Flows
	for _, part := range waiting {
		part.addTo(&arriving)
	}
	for _, done := range waiting {
		if worker.Limit > 0 {
			done.PerDay *= min(1, worker.perDay/worker.each*worker.Limit/arriving.InsertsPerDay)
		}
		done.view = done.view.without(done.view.pinned & worker.Only.Field.Set())
		key := b.dataKey.For(forArrivingItems).For(uint64(len(b.data.Cohorts)))
		population, share := newDeclared(done.view, key, itemType).Where(strata[0])
		if done.Population, done.anchors = population, nil; share > 0 {
			b.data.Cohorts = append(b.data.Cohorts, done)
		}
	}
}

// bySize reports whether a query empties values, and the larger ones more often.
func (s *Sweep) bySize(query *recipe) bool { return s.Empties && query.picksBySize(s.Picks) }

// picksBySize reports whether the recipe meets the values of some fields as often as items have them. One that draws
// them anew does not look at their size.
func (r *recipe) picksBySize(fields scenario.FieldSet) bool {
	return fields&r.view.items.Dependents(r.view.pinned|r.view.growing) == 0
}

// strata parts the items into those that the sweep passes over, and those that it takes.
func (s *Sweep) strata() []scenario.Conditions {
	others := scenario.Condition{Field: s.Only.Field, OneOf: s.Only.NoneOf, NoneOf: s.Only.OneOf}
	return []scenario.Conditions{{others}, {*s.Only}}
}

// takes reports whether the sweep finds the items of a stratum of its own field.
func (s *Sweep) takes(stratum scenario.Condition) bool {
	if stratum.OneOf == nil {
		return s.Only.OneOf == nil || stratum.Allows(s.Only.OneOf[0])
	}
	return s.Only.Allows(stratum.OneOf[0])
}

// sweep counts a sweep among the strata's losses. Each item is met as often as its values are picked.
func (st *strata) sweep(d picking) {
	perDay, bySize := d.perDay/d.each, d.bySize(d.query)
	for _, s := range st.all {
		ofOnly := d.Only != nil && s.conditions.Fields() == d.Only.Field.Set()
		if ofOnly && !d.takes(s.conditions[0]) {
			continue
		}
		if bySize {
			s.Group = slices.IndexFunc(st.all, func(other *stratum) bool { return st.alike(s, other, d.Picks) })
		}
		for i := range s.Eras {
			era, middle := &s.Eras[i], st.middles[i]
			hazard, most := perDay*d.Share*st.odds(d, s, middle), stock.Unlimited
			if d.Limit > 0 {
				most = perDay * d.Limit
			}
			if d.Limit > 0 && !ofOnly {
				most *= st.pickShare(d.view, d.drawn, s, middle)
			}
			switch {
			case hazard == 0:
			case d.AfterDays > 0 && most >= era.InsertsPerDay:
				s.Undeleted = s.Undeleted.UpTo(d.AfterDays + 1/hazard)
			case bySize:
				era.EmptiedShare += hazard
				era.MostSwept += most
			default:
				era.SweptShare += hazard
				era.MostSwept += most
			}
		}
	}
}

// odds is how likely a sweep's pick is to have the values of one of a stratum's items, a part of the way to the
// horizon. For a sweep by size, that is a pick among the stratum's own.
func (st *strata) odds(d picking, s *stratum, part float64) float64 {
	if d.bySize(d.query) {
		return st.meanOver(s, part, func(c *Cohort, item *Item) float64 { return c.Probability(item, d.Picks) })
	}
	picker := newDeclared(d.view.grown(part), 0, st.itemType)
	return st.meanOver(s, part, func(_ *Cohort, item *Item) float64 { return picker.joint(item, d.Picks) })
}
