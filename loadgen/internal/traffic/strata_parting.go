package traffic

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// mostBands is how finely a field's made-up values are parted.
const mostBands = 12

// parting returns the conditions of each stratum. It takes the field of a sweep of some values, or else those on
// which most picks are least even.
func (st *strata) parting(base *view, written []*view, pickings []picking) []scenario.Conditions {
	const mostStrata = 30
	views := []*view{base}
	var drawn scenario.FieldSet
	for _, d := range pickings {
		if d.Sweep != nil && d.Only != nil {
			return d.strata()
		}
		drawn |= st.items.Enclosing(d.drawn)
		views = append(views, d.view)
	}
	views = list.Distinct(append(views, list.Where(written, func(v *view) bool { return v != nil })...))
	type uneven struct {
		field scenario.FieldID
		parts []scenario.Conditions
		picks float64
	}
	var fields []uneven
	for f := range drawn.All() {
		if st.items.Fields[f].Kind != scenario.FieldIsDrawn {
			continue
		}
		own := uneven{field: f, parts: partsOfField(views, f, mostBands)}
		for _, d := range pickings {
			if st.items.Enclosing(d.drawn).Has(f) {
				own.picks += d.perDay * st.unevenness(d, views, own.parts)
			}
		}
		fields = append(fields, own)
	}
	all := []scenario.Conditions{nil}
	for _, field := range list.Largest(fields, len(fields), func(f uneven) float64 { return f.picks }) {
		fits := func() bool { return len(all) == 1 || len(all)*len(field.parts) <= mostStrata }
		// A few wide bands tell more than none.
		for bands := mostBands - 1; bands > 0 && field.picks > 0 && !fits(); bands-- {
			field.parts = partsOfField(views, field.field, bands)
		}
		if field.picks > 0 && fits() {
			all = crossed(all, field.parts)
		}
	}
	return all
}

func crossed(some, others []scenario.Conditions) (all []scenario.Conditions) {
	for _, one := range some {
		for _, other := range others {
			all = append(all, slices.Concat(one, other))
		}
	}
	return all
}

// unevenness is the share of a flow's picks that fall on other parts than they would if they met all items alike.
func (st *strata) unevenness(d picking, views []*view, parts []scenario.Conditions) float64 {
	if d.Sweep != nil && len(parts) > 1 {
		return 1 // it meets the items of a common value more often
	}
	most := 0.0
	for _, v := range views {
		gap := 0.0
		for _, conditions := range parts {
			_, picks := newDeclared(d.view, 0, st.itemType).Where(conditions)
			_, items := newDeclared(v, 0, st.itemType).Where(conditions)
			gap += max(0, picks-items)
		}
		most = max(most, gap)
	}
	if most < rounding {
		return 0
	}
	return most
}

// partsOfField has one part for each of the commonest values that the scenario names, and then bands of the others.
func partsOfField(views []*view, f scenario.FieldID, bands int) (parts []scenario.Conditions) {
	const mostNamed = 24
	most := map[cosmos.Value]float64{}
	for _, v := range views {
		for rank, value := range v.fields[f].Named {
			most[value] = max(most[value], v.fields[f].values.named[rank])
		}
	}
	named := slices.Clone(views[0].fields[f].Named)
	named = list.Largest(named, mostNamed, func(value cosmos.Value) float64 { return most[value] })
	for i := range named {
		parts = append(parts, scenario.Conditions{{Field: f, OneOf: named[i : i+1]}})
	}
	from := uint64(0)
	for _, to := range bandEnds(views, f, bands) {
		band := &scenario.Ranks{From: from, To: to}
		parts = append(parts, scenario.Conditions{{Field: f, NoneOf: named, Ranks: band}})
		from = to
	}
	return parts
}

// bandEnds cuts a field's made-up values where Zipf's law has made them rarer, and where some view has no more.
func bandEnds(views []*view, f scenario.FieldID, bands int) (ends []uint64) {
	const rarer, leastShare = 2, 0.02
	// A value that we make up from or within another, or for a while, has no rank of its own.
	if field := views[0].fields[f]; field.Parent() != scenario.NoField || field.Lifetime > 0 {
		return []uint64{math.MaxUint64}
	}
	var cuts []uint64
	for _, v := range views {
		field := v.fields[f]
		if field.skew.Distinct != views[0].fields[f].skew.Distinct {
			for _, part := range []float64{0, 0.5, 1} {
				cuts = append(cuts, v.grown(part).fields[f].values.generated)
			}
			cuts = append(cuts, views[0].fields[f].values.generated)
		}
		for rank := 1.0; field.skew.Zipf > 0 && rank < float64(field.values.generated); {
			cuts = append(cuts, uint64(rank))
			rank = math.Ceil(rank * math.Pow(rarer, 1/field.skew.Zipf))
		}
	}
	slices.Sort(cuts)
	for least := leastShare; ends == nil || len(ends) > bands; least *= 1.5 {
		ends = []uint64{}
		from := uint64(0)
		for _, to := range cuts {
			isCommon := func(v *view) bool { return v.grown(1).fields[f].values.ofRanks(from, to) >= least }
			if slices.ContainsFunc(views, isCommon) {
				ends, from = append(ends, to), to
			}
		}
	}
	return append(ends, math.MaxUint64)
}
