package fit

import (
	"cmp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/table"
)

// findIDScope notices ids that repeat among items, and looks for the fields within which they do not.
func (p *Profile) findIDScope() error {
	if p.given.IDWithin != "" {
		for name := range strings.SplitSeq(p.given.IDWithin, ",") {
			f, err := p.named(strings.TrimSpace(name))
			if f == nil {
				return err
			}
			if !p.isProperty(f) {
				return table.Error{File: p.File.Path, Line: 1, Cause: "ids cannot be unique within " + f.Name +
					", which is not one of the items' other fields"}
			}
			p.IDWithin = append(p.IDWithin, f)
		}
		return nil
	}
	id := p.field("id")
	// In a log of operations, rows with one id are requests for one item.
	if id == nil || p.Operation != nil || len(id.ranked) == int(total(id.ranked)) {
		return nil
	}
	p.IDWithin = p.scopeOf(id)
	if p.IDWithin == nil {
		p.note("Ids repeat, and the rows do not show within which field they are unique; --id-within names it.")
		return nil
	}
	p.note("Ids repeat, and are unique within %s, so any key without that fails (--id-within names another, or none).",
		format.List(names(p.IDWithin)))
	return nil
}

// scopeOf tries each likely key, the coarsest first, and then each pair of them.
func (p *Profile) scopeOf(id *Field) []*Field {
	fields := slices.DeleteFunc(p.keyFields(), func(f *Field) bool { return f.Unique || p.merit(f) < textMerit })
	slices.SortStableFunc(fields, func(a, b *Field) int {
		return cmp.Or(p.merit(b)-p.merit(a), cmp.Compare(a.Distinct, b.Distinct))
	})
	var scopes, pairs [][]*Field
	for i, f := range fields {
		scopes = append(scopes, []*Field{f})
		for _, other := range fields[:i] {
			pairs = append(pairs, []*Field{other, f})
		}
	}
	fits := func(scope []*Field) bool { return telling(id, scope) && uniqueWithin(id, scope) }
	return list.Find(append(scopes, pairs...), fits)
}

// telling reports whether ids repeat too often for a field to part them all by chance.
func telling(id *Field, scope []*Field) bool {
	const leastExpected = 3
	rows := float64(len(id.sample))
	expected := equalPairs(id.ranked)
	for _, f := range scope {
		expected *= equalPairs(f.ranked) / (rows * (rows - 1) / 2)
	}
	return expected >= leastExpected || len(scope) == 1 && 3*(total(id.ranked)-float64(len(id.ranked))) >= rows
}

func uniqueWithin(id *Field, scope []*Field) bool {
	seen := map[[3]cosmos.Value]bool{}
	for row, value := range id.sample {
		identity := [3]cosmos.Value{value}
		for i, f := range scope {
			identity[i+1] = f.sample[row]
		}
		if seen[identity] && value.Kind != cosmos.Missing {
			return false
		}
		seen[identity] = true
	}
	return true
}
