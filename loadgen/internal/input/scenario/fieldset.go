package scenario

import (
	"iter"
	"math/bits"
)

// FieldID is an index into Items.Fields.
type FieldID int

// The fields that every scenario has. TypeField has no name unless the scenario declares types.
const (
	IDField FieldID = iota
	TypeField
	NoField FieldID = -1
)

// FieldSet is a set of fields.
type FieldSet uint64

// AllFields holds every field.
const AllFields = ^FieldSet(0)

// Set returns the set of just this field, which is empty for NoField.
func (f FieldID) Set() FieldSet {
	if f == NoField {
		return 0
	}
	return 1 << f
}

// Has reports whether f is in the set.
func (s FieldSet) Has(f FieldID) bool { return s&f.Set() != 0 }

// Covers reports whether all of other is in the set.
func (s FieldSet) Covers(other FieldSet) bool { return other&^s == 0 }

// All yields the set's fields in order.
func (s FieldSet) All() iter.Seq[FieldID] {
	return func(yield func(FieldID) bool) {
		for rest := s; rest != 0; rest &= rest - 1 {
			if !yield(FieldID(bits.TrailingZeros64(uint64(rest)))) {
				return
			}
		}
	}
}

// FieldsWhere returns the fields that pass a test.
func (it *Items) FieldsWhere(passes func(*Field) bool) (set FieldSet) {
	for i := range it.Fields {
		if passes(&it.Fields[i]) {
			set |= FieldID(i).Set()
		}
	}
	return set
}

// Names returns the names of a set's fields.
func (it *Items) Names(set FieldSet) []string {
	var names []string
	for i, field := range it.Fields {
		if set.Has(FieldID(i)) && field.Name != "" {
			names = append(names, field.Name)
		}
	}
	return names
}

// Determined returns the fields that have one value among all items that agree on the given fields: those fields,
// the ones that they lie within, and whatever comes from any of these.
func (it *Items) Determined(set FieldSet) FieldSet {
	for before := FieldSet(0); before != set; {
		before = set
		for i := range it.Fields {
			field := &it.Fields[i]
			if set.Has(field.From) {
				set |= FieldID(i).Set()
			}
			if set.Has(FieldID(i)) && field.NamesItsParent() {
				set |= field.Within.Set()
			}
		}
	}
	return set
}

// Dependents returns the fields, with those that come from them or lie within them.
func (it *Items) Dependents(set FieldSet) FieldSet {
	for before := FieldSet(0); before != set; {
		before = set
		for i := range it.Fields {
			if set.Has(it.Fields[i].Parent()) {
				set |= FieldID(i).Set()
			}
		}
	}
	return set
}

// Enclosing returns the fields, with all that they lie within.
func (it *Items) Enclosing(set FieldSet) FieldSet {
	for f := range set.All() {
		for int(f) < len(it.Fields) && it.Fields[f].Within != NoField {
			f = it.Fields[f].Within
			set |= f.Set()
		}
	}
	return set
}

// WithParents returns the fields, with all that they lie within or come from.
func (it *Items) WithParents(set FieldSet) FieldSet {
	for f := range set.All() {
		for int(f) < len(it.Fields) && it.Fields[f].Parent() != NoField {
			f = it.Fields[f].Parent()
			set |= f.Set()
		}
	}
	return set
}

// WithID completes what is known of an item of the given type: to know a natural id is to know its fields, and the
// reverse.
func (t *Type) WithID(known FieldSet) FieldSet {
	if fields := t.ID.Fields(); fields != 0 && (known.Has(IDField) || known.Covers(fields)) {
		known |= fields | IDField.Set()
	}
	return known
}

// Identity returns the fields that no two items of a type agree on: those of its natural id, and those within which
// that is unique. It is empty without a natural id.
func (it *Items) Identity(t *Type) FieldSet {
	fields := t.ID.Fields() &^ TypeField.Set()
	if fields != 0 && t.Has.Covers(it.IDWithin) {
		fields |= it.IDWithin &^ TypeField.Set()
	}
	return fields
}

// Identifies reports whether at most one item of a type has given values of the fields.
func (it *Items) Identifies(t *Type, fields FieldSet) bool {
	identity := it.Identity(t)
	if identity == 0 {
		return fields.Has(IDField)
	}
	return it.Determined(t.WithID(fields)).Covers(identity)
}
