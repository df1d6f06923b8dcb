package scenario

import (
	"math"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// Condition is a test of one declared field against literals. Each part that is set must hold.
type Condition struct {
	Field FieldID
	// Present and Absent ask that the item has the field, or lacks it.
	Present, Absent bool
	OneOf, NoneOf   []cosmos.Value
	Bound           *Bound
	// Ranks narrows the values that we make up. Their spelling does not tell it, so Allows leaves it to the traffic.
	Ranks *Ranks
}

// Ranks is a band of a field's made-up values, counted from the likeliest. The band without end has all others too.
type Ranks struct{ From, To uint64 }

// Last reports whether the band has no end.
func (r *Ranks) Last() bool { return r.To == math.MaxUint64 }

// Bound is one end of a range.
type Bound struct {
	Value            cosmos.Value
	Lower, Inclusive bool
}

// Allows reports whether a value of the field passes.
func (c *Condition) Allows(value cosmos.Value) bool {
	missing := value.Kind == cosmos.Missing
	switch {
	case c.Present && missing, c.Absent && !missing:
		return false
	case c.OneOf != nil && !slices.Contains(c.OneOf, value), slices.Contains(c.NoneOf, value):
		return false
	default:
		return c.Bound == nil || c.Bound.allows(value)
	}
}

// allows follows Cosmos DB, where values of two types do not compare.
func (b *Bound) allows(value cosmos.Value) bool {
	order := value.Compare(b.Value)
	switch {
	case value.Kind != b.Value.Kind:
		return false
	case order == 0:
		return b.Inclusive
	default:
		return order > 0 == b.Lower
	}
}

// Conditions all hold.
type Conditions []Condition

// Fields are those that they test.
func (cs Conditions) Fields() FieldSet {
	var set FieldSet
	for i := range cs {
		set |= cs[i].Field.Set()
	}
	return set
}

// Allow reports whether a value passes all those that test its field.
func (cs Conditions) Allow(f FieldID, value cosmos.Value) bool {
	for i := range cs {
		if cs[i].Field == f && !cs[i].Allows(value) {
			return false
		}
	}
	return true
}

// Without leaves out those that test some fields.
func (cs Conditions) Without(fields FieldSet) Conditions {
	if cs.Fields()&fields == 0 {
		return cs
	}
	return slices.DeleteFunc(slices.Clone(cs), func(c Condition) bool { return fields.Has(c.Field) })
}
