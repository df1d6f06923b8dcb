package traffic

import (
	"math"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// Siblings counts the items that one operation writes with the same values of some fields, by its batch and its steps.
type Siblings struct {
	fields   scenario.FieldSet
	families []*family
}

// family is what one operation writes: so many items of each type, by the operations that writers marks.
type family struct {
	items   []float64
	writers []bool
}

// Siblings returns those that agree on the fields, or nil if no operation writes any.
func (d *Data) Siblings(fields scenario.FieldSet) *Siblings {
	if d.generator == nil {
		return nil
	}
	s := &Siblings{fields: fields &^ scenario.TypeField.Set()}
	for i := range d.scenario.Operations {
		op := &d.scenario.Operations[i]
		leads := op.Then != nil && (op.Inserts() > 0 || op.Kind == scenario.Batch)
		if op.Batch.Same != 0 || leads {
			s.families = append(s.families, d.familyOf(i, s.fields))
		}
	}
	if s.families == nil {
		return nil
	}
	return s
}

// familyOf returns the items that share the fields with an operation's first.
func (d *Data) familyOf(operation int, fields scenario.FieldSet) *family {
	items, r := &d.scenario.Items, &d.generator.recipes[0][operation]
	f := &family{items: make([]float64, len(items.Types)), writers: make([]bool, len(d.scenario.Operations))}
	first := r
	if len(r.steps) > 0 {
		first = &r.steps[0]
	}
	if items.Determined(r.same).Covers(fields) && r.Kind == scenario.Batch {
		f.addAll(r, 1)
	} else {
		f.add(first, math.Ceil(min(1, first.Inserts())))
	}
	d.addSteps(f, operation, first.has, fields, 1)
	return f
}

// addSteps adds what follows so many of an operation, whose item has the shared fields of the family's first.
func (d *Data) addSteps(f *family, operation int, shared, fields scenario.FieldSet, times float64) {
	for _, step := range d.scenario.Operations[operation].Then {
		r := &d.generator.recipes[0][step.Operation]
		inherited := shared & r.inherits(&d.scenario.Operations[step.Operation])
		repeats := times * float64(step.Times)
		if repeats > 0 && d.scenario.Items.Determined(inherited).Covers(fields) {
			f.addAll(r, repeats)
			d.addSteps(f, step.Operation, inherited, fields, repeats)
		}
	}
}

// addAll adds the new items of so many of an operation, or of its batch's members.
func (f *family) addAll(r *recipe, times float64) {
	f.add(r, times*r.Inserts())
	for i := range r.steps {
		f.addAll(&r.steps[i], times)
	}
}

func (f *family) add(r *recipe, items float64) {
	f.writers[r.index] = true
	for _, t := range r.types {
		f.items[t.index] += items * t.share
	}
}

// Of is how many items of a type were written with one, itself among them, or 0. An item that exists has siblings only
// by a value that is no one else's, since the shares of the others count them already. s may be nil.
func (s *Siblings) Of(item *Item, itemType int) (most float64) {
	exists := item.writtenBy == 0
	isItsOwn := func(f scenario.FieldID) bool { return item.cell(f).kind == singleCell }
	if s == nil || exists && !anyField(s.fields, isItsOwn) {
		return 0
	}
	for _, f := range s.families {
		if exists && f.items[item.itemType] > 0 || !exists && f.writers[item.writtenBy-1] {
			most = max(most, f.items[itemType])
		}
	}
	return most
}
