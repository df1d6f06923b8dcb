package sql

import (
	"slices"

	"cosmos-loadgen/internal/list"
)

// Test is a condition on a path that narrows a query's results, and by which the service does not route it.
type Test struct {
	Path     Path
	Kind     TestKind
	Operands []Operand
}

// TestKind is what a Test asks of its path.
type TestKind uint8

// The kinds of test. A missing property passes only IsUndefined.
const (
	IsOneOf TestKind = iota
	IsNoneOf
	IsDefined
	IsUndefined
)

func tests(n *node) []Test {
	inner, negative := n, n.kind == not
	if negative {
		inner = n.args[0]
	}
	switch {
	case inner.isMembership() && inner.args[0].kind == array && negative:
		return noneOf(equalities(inner))
	case !inner.onPath():
	case inner.name == "!=" && !negative:
		return noneOf(equalTo(inner.args[0].path, inner.args[1:]...))
	case (inner.name == "IN" || inner.name == "IS_NULL") && negative:
		return noneOf(equalities(inner))
	case inner.name == "IS_DEFINED" && negative:
		return []Test{{Path: inner.args[0].path, Kind: IsUndefined}}
	case inner.name == "IS_DEFINED":
		return []Test{{Path: inner.args[0].path, Kind: IsDefined}}
	}
	return nil
}

func noneOf(equal []Equality) []Test {
	return list.Map(equal, func(e Equality) Test { return Test{Path: e.Path, Kind: IsNoneOf, Operands: e.OneOf} })
}

var opposites = map[string]string{"=": "!=", "!=": "=", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}

// negated moves a NOT one level inward, or returns nil where it can go no further.
func negated(n *node) *node {
	negate := func(arg *node) *node { return branch(not, "", arg) }
	switch n.kind {
	case not:
		return n.args[0]
	case and:
		return branch(or, "", list.Map(n.args, negate)...)
	case or:
		return branch(and, "", list.Map(n.args, negate)...)
	case comparison:
		if opposite, ok := opposites[n.name]; ok && n.onPath() {
			return branch(comparison, opposite, n.args...)
		}
	}
	return nil
}

// unrouted turns the equalities that come of a NOT into tests, since nothing shows that the service routes by them.
func unrouted(all []Alternative) []Alternative {
	for i := range all {
		a := &all[i]
		a.Tests = slices.Clone(a.Tests)
		for _, e := range a.Equal {
			if e.Lists == nil {
				a.Tests = append(a.Tests, Test{Path: e.Path, Kind: IsOneOf, Operands: e.OneOf})
			}
		}
		a.Equal = nil
		a.Uses = list.Map(a.Uses, Use.negated)
	}
	return all
}
