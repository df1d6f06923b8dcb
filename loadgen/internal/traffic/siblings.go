package traffic

import (
	"math"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// Siblings counts the items that one operation writes with the same values of some fields, by its batch and its steps.
type Siblings struct {
	fields scenario.FieldSet
	// byWriter holds the most of each type that are written with an item of each operation, and byType with an
	// item of each type.
	byWriter, byType [][]float64
}

// family is what one operation writes: so many items of each type, by some operations.
type family struct {
	items   []float64
	writers []int
}

// Siblings returns those that agree on the fields, or nil if no operation writes any.
func (d *Data) Siblings(fields scenario.FieldSet) *Siblings {
	if d.generator == nil {
		return nil
	}
	types, operations := len(d.scenario.Items.Types), d.scenario.Operations
	var s *Siblings
	for i := range operations {
		op := &operations[i]
		leads := op.Then != nil && (op.Inserts() > 0 || op.Kind == scenario.Batch)
		if op.Batch.Same == 0 && !leads {
			continue
		}
		if s == nil {
			s = &Siblings{fields: fields &^ scenario.TypeField.Set()}
			for range types {
				s.byType = append(s.byType, make([]float64, types))
			}
			s.byWriter = make([][]float64, len(operations))
		}
		written := d.familyOf(i, s.fields)
		for t, items := range written.items {
			if items > 0 {
				raise(s.byType[t], written.items)
			}
		}
		for _, writer := range written.writers {
			if s.byWriter[writer] == nil {
				s.byWriter[writer] = make([]float64, types)
			}
			raise(s.byWriter[writer], written.items)
		}
	}
	return s
}

func raise(counts, to []float64) {
	for i := range counts {
		counts[i] = max(counts[i], to[i])
	}
}

// familyOf returns the items that share the fields with an operation's first.
func (d *Data) familyOf(operation int, fields scenario.FieldSet) *family {
	items, r := &d.scenario.Items, &d.generator.recipes[0][operation]
	f, first := &family{items: make([]float64, len(items.Types))}, r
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
	f.writers = append(f.writers, r.index)
	for _, t := range r.types {
		f.items[t.index] += items * t.share
	}
}

// Of is how many items of a type were written with one, itself among them, or 0. An item that exists has siblings only
// by a value that is no one else's, since the shares of the others count them already. s may be nil.
func (s *Siblings) Of(item *Item, itemType int) float64 {
	if s == nil {
		return 0
	}
	if item.writtenBy != 0 {
		if counts := s.byWriter[item.writtenBy-1]; counts != nil {
			return counts[itemType]
		}
		return 0
	}
	for f := range s.fields.All() {
		if item.cell(f).kind == singleCell {
			return s.byType[item.itemType][itemType]
		}
	}
	return 0
}
