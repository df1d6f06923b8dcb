package traffic

import (
	"math"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// emptying is how a sweep that empties values leaves some items uneven.
type emptying struct {
	fields scenario.FieldSet
	bySize bool
	// spared is the life of the items of the value that goes longest without it.
	spared *stock.Life
}

// emptyingOf takes a stratum's life with the sweep, and without.
func (st *strata) emptyingOf(d picking, s *stratum, swept, unswept *stock.Life) *emptying {
	hazard := max(0, swept.MeanHazard()-unswept.MeanHazard())
	values := 1 / st.meanOver(s, 1, func(c *Cohort, item *Item) float64 { return c.Probability(item, d.Picks) })
	// The longest of so many gaps is this many times the mean age. They are exponential, or half normal if by size.
	e := &emptying{fields: d.Picks, bySize: d.bySize(d.query)}
	longest := math.Log1p(values * (1 + hazard*swept.DaysWorth(st.horizonDays)))
	if e.bySize {
		longest = math.Sqrt(math.Pi * longest)
	}
	e.spared = unswept.UpTo(max(1, longest) / hazard / swept.On(st.horizonDays))
	return e
}

// covers reports whether items that agree on some fields are emptied together. e may be nil.
func (e *emptying) covers(fields scenario.FieldSet) bool { return e != nil && fields.Covers(e.fields) }
