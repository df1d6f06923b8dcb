package traffic

import (
	"cmp"
	"reflect"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// strata are a type's items, parted by their values so that no flow favours any within a part.
type strata struct {
	items    *scenario.Items
	itemType int
	all      []*stratum
	// ends and middles are those of the eras, as parts of the way to the horizon.
	ends, middles []float64
	horizonDays   float64
}

type stratum struct {
	conditions scenario.Conditions
	cohorts    []*Cohort
	stock.Stratum
}

func (d *Data) newStrata(cohorts []*Cohort, pickings []picking) *strata {
	st := &strata{
		items: &d.scenario.Items, itemType: cohorts[0].Type,
		ends: []float64{1}, horizonDays: d.scenario.Growth.HorizonDays,
	}
	if slices.ContainsFunc(cohorts, func(c *Cohort) bool { return c.From > 0 }) || d.Multiplies() {
		st.ends = eraEnds
	}
	start := 0.0
	for _, end := range st.ends {
		st.middles, start = append(st.middles, (start+end)/2), end
	}
	written := list.Map(cohorts, func(c *Cohort) *view { return c.view })
	for _, conditions := range st.parting(d.generator.base, written, pickings) {
		if parts := cohortsWhere(cohorts, conditions); parts != nil {
			st.all = append(st.all, &stratum{conditions: conditions, cohorts: parts})
		}
	}
	return st
}

// inflowsOf returns a stratum's items, before anything deletes them.
func (st *strata) inflowsOf(s *stratum) (counted stock.Stratum) {
	for _, c := range s.cohorts {
		// Those with a writer are the same items, once resized.
		if c.Exists() && c.writer == noWriter {
			counted.ExistingPerDay, counted.ExistingDays = counted.ExistingPerDay+c.PerDay, -c.From
		}
	}
	for i, end := range st.ends {
		era, day := stock.Era{End: end * st.horizonDays}, st.middles[i]*st.horizonDays
		for _, c := range s.cohorts {
			if c.arrivesOn(day) {
				era.InsertsPerDay += c.PerDay
			}
		}
		counted.Eras = append(counted.Eras, era)
	}
	counted.Eras[len(st.ends)-1].End = stock.Never
	return counted
}

// deciding returns those of the fields that part the strata, which follow from some others.
func (st *strata) deciding(drawn scenario.FieldSet) scenario.FieldSet {
	return st.all[0].conditions.Fields() & (st.items.Dependents(drawn) | st.items.Enclosing(drawn))
}

// alike reports whether two strata have the same values of some fields.
func (st *strata) alike(a, b *stratum, fields scenario.FieldSet) bool {
	others := ^st.deciding(fields)
	return reflect.DeepEqual(a.conditions.Without(others), b.conditions.Without(others))
}

// pickShare is a stratum's share of the picks that draw some fields from a view, a part of the way to the horizon.
// Among the strata that have the values drawn, they fall as the items lie.
func (st *strata) pickShare(v *view, drawn scenario.FieldSet, s *stratum, part float64) float64 {
	_, share := newDeclared(v.grown(part), 0, st.itemType).Where(s.conditions.Without(^st.deciding(drawn)))
	// Where nothing arrives, only renewals keep items so long, and those lie as today's do.
	for _, then := range []float64{part, 0} {
		all := 0.0
		for _, other := range st.all {
			if st.alike(s, other, drawn) {
				all += st.itemsIn(other, then)
			}
		}
		if all > 0 {
			return share * st.itemsIn(s, then) / all
		}
	}
	return 0
}

// itemsIn is how many items a stratum would have, a part of the way to the horizon, if none were deleted.
func (st *strata) itemsIn(s *stratum, part float64) float64 {
	return itemsOn(s.cohorts, part*st.horizonDays)
}

// meanOver takes a figure of a sample of those.
func (st *strata) meanOver(s *stratum, part float64, figure func(*Cohort, *Item) float64) float64 {
	const samples = 32
	sum, all := 0.0, 0.0
	for _, c := range s.cohorts {
		items := c.itemsOn(part * st.horizonDays)
		all += items
		for i := uint64(1); i <= samples && items > 0; i++ {
			sum += items * figure(c, new(c.Sample(i, 0))) / samples
		}
	}
	return sum / cmp.Or(all, 1)
}
