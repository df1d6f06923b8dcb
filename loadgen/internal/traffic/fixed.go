package traffic

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// fixedValue stands in for a field's value. Its cell tells how many items have it.
type fixedValue struct {
	field scenario.FieldID
	cell  cell
	// literal is set where the cell does not spell the value.
	literal *cosmos.Value
	next    *fixedValue
}

// literalAt returns the literal that stands in for a field, or nil.
func (it *Item) literalAt(f scenario.FieldID) *cosmos.Value {
	if fixed := it.fixedAt(f); fixed != nil {
		return fixed.literal
	}
	return nil
}

// fixedAt returns the value that stands in for a field, or nil.
func (it *Item) fixedAt(f scenario.FieldID) *fixedValue {
	fixed := it.fixed
	for fixed != nil && fixed.field != f {
		fixed = fixed.next
	}
	return fixed
}

func (it Item) withCell(f scenario.FieldID, value cell) Item {
	it.fixed = &fixedValue{field: f, cell: value, next: it.fixed}
	return it
}

// fix returns what gives a field a value. A name that we made up stays one, so that a renaming moves it.
func (it *Item) fix(f scenario.FieldID, value cosmos.Value) *fixedValue {
	own := it.withCell(f, it.view.fields[f].cellOf(value))
	if own.Value(f) != value {
		own.fixed.literal = new(value)
	}
	return own.fixed
}

// Taking returns the item with another's values of some fields, and of those that they lie within.
func (it Item) Taking(other *Item, fields scenario.FieldSet) Item {
	fields &^= scenario.TypeField.Set()
	if it.row != nil {
		it.row = slices.Clone(it.row)
		for f := range fields.All() {
			it.row[f] = other.row[f]
		}
		return it
	}
	for f := range other.Enclosing(fields).All() {
		it = it.withCell(f, other.drawCell(f))
		it.fixed.literal = other.literalAt(f)
	}
	return it
}

// Enclosing returns the fields, with those that the item's made-up values of them lie within.
func (it *Item) Enclosing(fields scenario.FieldSet) scenario.FieldSet {
	for f := range fields.All() {
		for it.view.fields[f].Within != scenario.NoField && it.drawCell(f).kind == generatedCell {
			f = it.view.fields[f].Within
			fields |= f.Set()
		}
	}
	return fields
}

// Lacks reports whether any of the fields is missing.
func (it *Item) Lacks(fields scenario.FieldSet) bool {
	return anyField(fields&it.view.optional, func(f scenario.FieldID) bool { return it.cell(f).kind == missingCell })
}

// Signature is equal for items that agree on the fields.
func (it *Item) Signature(fields scenario.FieldSet) (key draw.Key) {
	if it.row != nil {
		return hashValues(it.row, fields)
	}
	for f := range fields.All() {
		value := it.drawCell(f)
		key = key.For(value.identity())
		switch literal := it.literalAt(f); {
		case literal != nil && value.kind != namedCell:
			key = hashValue(key, *literal)
		case f == scenario.TypeField:
			key = key.For(uint64(it.itemType))
		}
	}
	return key
}

// Likelihood is how often items that are drawn as this one was agree with another on the fields.
func (it *Item) Likelihood(other *Item, fields scenario.FieldSet) float64 {
	if it.row != nil {
		return it.view.traced.Probability(other, fields)
	}
	return (&declared{view: it.view, itemType: it.itemType}).joint(other, fields&^scenario.TypeField.Set())
}

// DrawnAs is equal for items that are drawn under the same overrides.
func (it *Item) DrawnAs() Skews { return Skews{it.view} }

// Skews stands for one set of overrides.
type Skews struct{ view *view }
