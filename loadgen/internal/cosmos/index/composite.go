package index

import (
	"slices"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
)

// Composite is a composite index that bears on a query.
type Composite struct {
	Terms []sql.Order
	// Needed says that the query is refused without it. Otherwise it only makes the query cheaper.
	Needed bool
	// Exists says that the policy has it.
	Exists bool
	// Reorder says that the query gains only once its ORDER BY lists all of Terms, which gives the same results.
	Reorder bool
}

func (c *Composite) String() string {
	direction := map[bool]string{false: " ASC", true: " DESC"}
	terms := list.Map(c.Terms, func(term sql.Order) string { return string(term.Path) + direction[term.Descending] })
	return "(" + strings.Join(terms, ", ") + ")"
}

// filters holds the paths that an alternative fixes to one value, and those that it otherwise narrows.
type filters struct {
	equal, ranged []sql.Path
	fixed         map[sql.Path]bool // equal, as a set
}

func filtersOf(a sql.Alternative) filters {
	f := filters{fixed: map[sql.Path]bool{}}
	for _, e := range a.Equal {
		if len(e.OneOf) == 1 && len(e.Lists) == 0 && !f.fixed[e.Path] {
			f.equal = append(f.equal, e.Path)
			f.fixed[e.Path] = true
		}
	}
	for _, use := range a.Uses {
		if use.Access <= sql.IndexScan && !f.fixed[use.Path] {
			f.ranged = append(f.ranged, use.Path)
		}
	}
	return f
}

// lead says whether every term but the last is fixed.
func (f filters) lead(terms []sql.Order) bool {
	return !slices.ContainsFunc(terms[:len(terms)-1], func(t sql.Order) bool { return !f.fixed[t.Path] })
}

// use says whether the filters can use a composite index: equalities first, and at most one range, last.
func (f filters) use(terms []sql.Order) bool {
	last := terms[len(terms)-1].Path
	return f.lead(terms) && (f.fixed[last] || slices.Contains(f.ranged, last))
}

// endingIn is the fixed paths and then last.
func (f filters) endingIn(last sql.Order) []sql.Order {
	var terms []sql.Order
	for _, path := range f.equal {
		if path != last.Path {
			terms = append(terms, sql.Order{Path: path})
		}
	}
	return append(terms, last)
}

func (p *Policy) compositeFor(q *sql.Query) *Composite {
	if slices.ContainsFunc(q.OrderBy, func(o sql.Order) bool { return o.Path == "" }) {
		return nil
	}
	if len(q.OrderBy) > 1 {
		c := p.find(q.OrderBy, func(terms []sql.Order) bool { return sorts(terms, q.OrderBy) })
		c.Needed = true
		return c
	}
	if len(q.Filter) != 1 {
		return nil
	}
	f := filtersOf(q.Filter[0])
	if len(f.equal) == 0 {
		return nil
	}
	last, fits := sql.Order{Path: f.equal[len(f.equal)-1]}, f.use
	if len(f.ranged) > 0 {
		last.Path = f.ranged[0]
	}
	endsInLast := func(terms []sql.Order) bool { return f.lead(terms) && terms[len(terms)-1].Path == last.Path }
	summed := slices.IndexFunc(q.Aggregates, func(a sql.Aggregate) bool {
		return a.Path != "" && (a.Function == "SUM" || a.Function == "AVG")
	})
	switch {
	case len(q.OrderBy) == 1:
		last, fits = q.OrderBy[0], endsInLast
	case summed >= 0 && (len(f.ranged) == 0 || slices.Contains(f.ranged, q.Aggregates[summed].Path)):
		last, fits = sql.Order{Path: q.Aggregates[summed].Path}, endsInLast
	}
	terms := f.endingIn(last)
	if len(terms) < 2 {
		return nil
	}
	c := p.find(terms, fits)
	c.Reorder = len(q.OrderBy) == 1
	if c.Reorder && c.Terms[len(c.Terms)-1] != last {
		c.Terms = reversed(c.Terms)
	}
	return c
}

// find gives the policy's first composite index that fits, or else the one wanted.
func (p *Policy) find(wanted []sql.Order, fits func([]sql.Order) bool) *Composite {
	if i := slices.IndexFunc(p.composites, fits); i >= 0 && !p.off {
		return &Composite{Terms: slices.Clone(p.composites[i]), Exists: true}
	}
	return &Composite{Terms: slices.Clone(wanted)}
}

// sorts says whether an index gives an order, read forwards or backwards.
func sorts(terms, order []sql.Order) bool {
	return slices.Equal(terms, order) || slices.Equal(reversed(terms), order)
}

func reversed(terms []sql.Order) []sql.Order {
	return list.Map(terms, func(t sql.Order) sql.Order { return sql.Order{Path: t.Path, Descending: !t.Descending} })
}
