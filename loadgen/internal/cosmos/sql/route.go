package sql

import (
	"fmt"
	"slices"

	"cosmos-loadgen/internal/list"
)

// maxKeys bounds the combinations of a hierarchy's levels. Past it, a route stops at the shorter prefix.
const maxKeys = 10000

// Route is the part of a container that a query visits.
type Route struct {
	// All says that the query visits every partition.
	All bool
	// Keys are otherwise what it visits, with a value for each level of the key, or for the leading levels only. None
	// lies under another. There are none if the query can match nothing.
	Keys [][]any
}

// Route routes the query under a key of one path, or a hierarchy of several. It fails if a parameter that the key is
// compared with has no value.
func (q *Query) Route(key []Path, params Params) (Route, error) {
	var keys [][]any
	for _, a := range q.Filter {
		if name := a.missing(key, params); name != "" {
			return Route{}, fmt.Errorf("the route depends on %s, which has no value", name)
		}
		prefixes := a.prefixes(key, params)
		if len(prefixes) == 1 && len(prefixes[0]) == 0 {
			return Route{All: true}, nil
		}
		keys = append(keys, prefixes...)
	}
	return Route{Keys: outermost(keys)}, nil
}

// missing names a parameter that the key is compared with, and that has no value.
func (a Alternative) missing(key []Path, params Params) (name string) {
	note := func(n *node) {
		if _, given := params[n.name]; n.kind == parameter && !given {
			name = n.name
		}
	}
	for _, e := range a.Equal {
		if !slices.Contains(key, e.Path) {
			continue
		}
		for _, o := range slices.Concat(e.OneOf, e.Lists) {
			o.node.walk(note)
		}
	}
	return name
}

func (a Alternative) prefixes(key []Path, params Params) [][]any {
	prefixes := [][]any{{}}
	for level, path := range key {
		values, fixed := a.Values(path, params)
		if !fixed || (level > 0 && len(prefixes)*len(values) > maxKeys) {
			break
		}
		var longer [][]any
		for _, prefix := range prefixes {
			for _, value := range values {
				longer = append(longer, append(slices.Clip(prefix), value))
			}
		}
		prefixes = longer
	}
	return prefixes
}

// outermost drops each key that repeats another, or lies under one.
func outermost(keys [][]any) [][]any {
	if len(keys) < 2 {
		return keys
	}
	slices.SortStableFunc(keys, func(a, b []any) int { return len(a) - len(b) })
	seen := map[string]bool{}
	return slices.DeleteFunc(keys, func(key []any) bool {
		name := ""
		for _, value := range key {
			name += fmt.Sprintf("%#v,", value)
			if seen[name] {
				return true
			}
		}
		seen[name] = true
		return false
	})
}

// Values lists the values, as a partition key sees them, that the alternative allows at a path. It reports false if no
// equality on the path can be worked out.
func (a Alternative) Values(path Path, params Params) (values []any, fixed bool) {
	for _, e := range a.Equal {
		if e.Path != path {
			continue
		}
		allowed, ok := e.values(params)
		switch {
		case !ok:
		case fixed:
			values = intersection(values, allowed)
		default:
			values, fixed = list.Distinct(allowed), true
		}
	}
	return values, fixed
}

func intersection(values, allowed []any) []any {
	set := map[any]bool{}
	for _, value := range allowed {
		set[value] = true
	}
	return slices.DeleteFunc(values, func(value any) bool { return !set[value] })
}

func (e Equality) values(params Params) ([]any, bool) {
	var values []any
	for _, o := range e.OneOf {
		value, ok := o.Value(params)
		if !ok {
			return nil, false
		}
		values = append(values, value)
	}
	for _, o := range e.Lists {
		value, _ := o.Value(params)
		elements, ok := value.([]any)
		if !ok {
			return nil, false
		}
		values = append(values, elements...)
	}
	for i, value := range values {
		switch value.(type) {
		case []any, map[string]any:
			values[i] = Undefined{}
		case instant:
			return nil, false
		}
	}
	return values, true
}
