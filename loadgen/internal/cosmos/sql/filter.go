package sql

import (
	"maps"
	"slices"
	"strings"

	"cosmos-loadgen/internal/list"
)

// Past either limit, alternatives are widened into one.
const (
	maxAlternatives = 256
	maxTerms        = 16384
)

// Alternative is a set of conditions that all hold. An item that meets it may yet fail a condition that is none of
// Equal, Bounds and Tests, and shows only in Uses.
type Alternative struct {
	Equal  []Equality
	Bounds []Bound
	Tests  []Test
	Uses   []Use
	// Widened says that this stands for more alternatives than are kept. Equal and Bounds still hold for them all, but
	// each of Uses may belong to only some.
	Widened bool
}

// Equality says that a path holds one of some values. A path may have several, which all hold.
type Equality struct {
	Path  Path
	OneOf []Operand
	// Lists are operands whose value is an array of further values, as in ARRAY_CONTAINS(@list, c.path).
	Lists []Operand
}

// Bound is one end of a range.
type Bound struct {
	Path             Path
	Lower, Inclusive bool
	Operand          Operand
}

func alternatives(n *node) []Alternative {
	switch n.kind {
	case and:
		all := []Alternative{{}}
		for _, arg := range n.args {
			all = both(all, alternatives(arg))
		}
		return all
	case or:
		var all []Alternative
		for _, arg := range n.args {
			all = append(all, alternatives(arg)...)
		}
		if len(all) > maxAlternatives || (len(all) > 1 && terms(all) > maxTerms) {
			return widen(all)
		}
		return all
	case not:
		if opposite := negated(n.args[0]); opposite != nil {
			return unrouted(alternatives(opposite))
		}
	case exists:
		return withinArrays(alternatives(branch(and, "", n.args...)))
	case literal:
		if n.value != true {
			return nil
		}
	case comparison:
		// Programs start a chain of ORs with a condition such as 1 = 0.
		left, right := n.args[0], n.args[1]
		if n.name == "=" && left.kind == literal && right.kind == literal && left.value != right.value {
			return nil
		}
	}
	return []Alternative{{Equal: equalities(n), Bounds: bounds(n), Tests: tests(n), Uses: uses(n)}}
}

func terms(all []Alternative) int {
	return list.Sum(all, func(a Alternative) int {
		operands := list.Sum(a.Equal, func(e Equality) int { return len(e.OneOf) + len(e.Lists) })
		return operands + len(a.Bounds) + len(a.Tests) + len(a.Uses)
	})
}

// both is the conjunction of two filters, and may reuse left.
func both(left, right []Alternative) []Alternative {
	tooLarge := func() bool {
		return len(left)*len(right) > maxAlternatives || terms(left)*len(right)+terms(right)*len(left) > maxTerms
	}
	if len(right) > 1 && tooLarge() {
		right = widen(right)
	}
	if len(left) > 1 && tooLarge() {
		left = widen(left)
	}
	var all []Alternative
	for _, l := range left {
		if len(right) > 1 {
			l.Equal, l.Bounds = slices.Clip(l.Equal), slices.Clip(l.Bounds)
			l.Tests, l.Uses = slices.Clip(l.Tests), slices.Clip(l.Uses)
		}
		for _, r := range right {
			all = append(all, Alternative{
				Equal:   append(l.Equal, r.Equal...),
				Bounds:  append(l.Bounds, r.Bounds...),
				Tests:   append(l.Tests, r.Tests...),
				Uses:    append(l.Uses, r.Uses...),
				Widened: l.Widened || r.Widened,
			})
		}
	}
	return all
}

// widen gives one alternative that holds wherever any of them does: it keeps the paths that they all fix, and the
// bounds that they share.
func widen(all []Alternative) []Alternative {
	wide := Alternative{Widened: true}
	fixed := map[Path][]Equality{}
	shared := map[Bound]int{}
	for i, a := range all {
		for _, e := range a.Equal {
			if len(fixed[e.Path]) == i {
				fixed[e.Path] = append(fixed[e.Path], e)
			}
		}
		for _, b := range list.Distinct(a.Bounds) {
			shared[b]++
			if shared[b] == len(all) {
				wide.Bounds = append(wide.Bounds, b)
			}
		}
		wide.Uses = append(wide.Uses, a.Uses...)
	}
	for _, path := range slices.Sorted(maps.Keys(fixed)) {
		if len(fixed[path]) == len(all) {
			wide.Equal = append(wide.Equal, union(fixed[path]))
		}
	}
	wide.Uses = list.Distinct(wide.Uses)
	return []Alternative{wide}
}

func union(all []Equality) Equality {
	var oneOf, lists []Operand
	for _, e := range all {
		oneOf = append(oneOf, e.OneOf...)
		lists = append(lists, e.Lists...)
	}
	return Equality{Path: all[0].Path, OneOf: list.Distinct(oneOf), Lists: list.Distinct(lists)}
}

// withinArrays drops what a subquery says of the item's own properties, since nothing shows that the service routes
// by it.
func withinArrays(all []Alternative) []Alternative {
	for i, a := range all {
		all[i].Equal = list.Where(a.Equal, func(e Equality) bool { return e.Path.inArray() })
		all[i].Bounds = list.Where(a.Bounds, func(b Bound) bool { return b.Path.inArray() })
		all[i].Tests = nil
	}
	return all
}

// onPath says whether n tests a path against things that do not depend on the item.
func (n *node) onPath() bool {
	return len(n.args) > 0 && n.args[0].kind == reference && !branch(opaque, "", n.args[1:]...).onItem
}

func equalTo(path Path, values ...*node) []Equality {
	return []Equality{{Path: path, OneOf: list.Map(values, operand)}}
}

func equalities(n *node) []Equality {
	switch {
	case n.kind == reference:
		return equalTo(n.path, constant(true))
	case n.isMembership() && n.args[0].kind == array:
		return equalTo(n.args[1].path, n.args[0].args...)
	case n.isMembership():
		return []Equality{{Path: n.args[1].path, Lists: []Operand{operand(n.args[0])}}}
	case n.kind == comparison && n.name == "=" && n.args[0].name == "ABS" && n.args[0].onPath() && !n.args[1].onItem:
		negative := joined(arithmetic, []string{"-"}, []*node{constant(0.0), n.args[1]})
		return equalTo(n.args[0].args[0].path, n.args[1], negative)
	case !n.onPath():
		return nil
	}
	path := n.args[0].path
	if n.kind == not {
		return equalTo(path, constant(false))
	}
	switch n.name {
	case "IS_NULL":
		return equalTo(path, constant(nil))
	case "IS_BOOL":
		return equalTo(path, constant(false), constant(true))
	case "=", "IN":
		return equalTo(path, n.args[1:]...)
	case "ARRAY_CONTAINS":
		if len(n.args) == 2 {
			return equalTo(elementOf(n.args[0]).path, n.args[1])
		}
	case "LIKE":
		if text, ok := plainPattern(n); ok {
			return equalTo(path, constant(text))
		}
	}
	return nil
}

// plainPattern gives the one string that a LIKE without wildcards matches.
func plainPattern(like *node) (string, bool) {
	pattern, ok := like.args[1].value.(string)
	if like.args[1].kind != literal || !ok {
		return "", false
	}
	var text strings.Builder
	escaped := false
	for _, r := range pattern {
		switch {
		case !escaped && like.value == string(r):
			escaped = true
		case !escaped && strings.ContainsRune("%_[", r):
			return "", false
		default:
			text.WriteRune(r)
			escaped = false
		}
	}
	return text.String(), true
}

func bounds(n *node) []Bound {
	if n.kind != comparison || !n.onPath() || !strings.ContainsAny(n.name, "<>") {
		return nil
	}
	lower, inclusive := n.name[0] == '>', strings.HasSuffix(n.name, "=")
	return []Bound{{Path: n.args[0].path, Lower: lower, Inclusive: inclusive, Operand: operand(n.args[1])}}
}
