package reference

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// truth has three values, in the order in which AND takes the least and OR the greatest.
type truth int

const (
	no truth = iota
	undefined
	yes
)

func truthOf(holds bool) truth {
	if holds {
		return yes
	}
	return no
}

type operator int

const (
	and operator = iota
	or
	not
	isDefined
	equal
	less
	greater
	atLeast
	atMost
)

// filter is a WHERE clause, or a part of one. The zero filter passes everything.
type filter struct {
	operator operator
	terms    []filter
	field    scenario.FieldID
	// A comparison is with the literal or, if that is missing, with one of the query's arguments.
	literal  cosmos.Value
	argument int
}

// mostArguments lets arguments be the key of a map.
const mostArguments = 4

type arguments [mostArguments]cosmos.Value

func (f *filter) operand(given *arguments) *cosmos.Value {
	if f.literal.Kind == cosmos.Missing {
		return &given[f.argument]
	}
	return &f.literal
}

func (f *filter) fields() scenario.FieldSet {
	if f.operator > not {
		return f.field.Set()
	}
	var fields scenario.FieldSet
	for i := range f.terms {
		fields |= f.terms[i].fields()
	}
	return fields
}

func (f *filter) of(it *item, given *arguments) truth {
	switch f.operator {
	case and:
		result := yes
		for i := 0; i < len(f.terms) && result != no; i++ {
			result = min(result, f.terms[i].of(it, given))
		}
		return result
	case or:
		result := no
		for i := range f.terms {
			result = max(result, f.terms[i].of(it, given))
		}
		return result
	case not:
		return yes - f.terms[0].of(it, given)
	case isDefined:
		return truthOf(it.values[f.field].Kind != cosmos.Missing)
	default:
		return compare(f.operator, &it.values[f.field], f.operand(given))
	}
}

func compare(by operator, a, b *cosmos.Value) truth {
	if a.Kind != b.Kind || a.Kind == cosmos.Missing {
		return undefined
	}
	if by == equal {
		return truthOf(*a == *b)
	}
	order := cmp.Or(cmp.Compare(a.Num, b.Num), cmp.Compare(a.Str, b.Str))
	return truthOf(by == less && order < 0 || by == greater && order > 0 ||
		by == atLeast && order >= 0 || by == atMost && order <= 0)
}

// narrow returns what is known of the items that pass the filter, for each of its alternatives.
func (w *world) narrow(k knowledge, f *filter, given *arguments) []knowledge {
	var alternatives []knowledge
	switch {
	case f.operator == or:
		for i := range f.terms {
			alternatives = append(alternatives, w.narrow(k, &f.terms[i], given)...)
		}
		return alternatives
	case f.operator == and:
		alternatives = []knowledge{k}
		for i := range f.terms {
			var narrower []knowledge
			for _, alternative := range alternatives {
				narrower = append(narrower, w.narrow(alternative, &f.terms[i], given)...)
			}
			alternatives = narrower
		}
		return alternatives
	case f.operator == equal && k.known.Has(f.field) && k.like.values[f.field] != *f.operand(given):
		return nil
	case f.operator == equal:
		k.like = k.like.clone()
		k.like.values[f.field] = *f.operand(given)
		k.known |= f.field.Set()
		if f.field == scenario.TypeField {
			k.like.kind = slices.IndexFunc(w.Items.Types, func(t scenario.Type) bool { return t.Name == f.literal.Str })
		}
	case (f.operator == atLeast || f.operator == greater) && w.Items.Fields[f.field].Kind == scenario.FieldIsTime:
		k.timed, k.since = f.field, f.operand(given).Num
	}
	return []knowledge{k}
}
