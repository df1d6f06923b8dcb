package traffic

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"sync"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// view is the items' fields under some overrides.
type view struct {
	items  *scenario.Items
	fields []*fieldView
	// pinned are the overridden fields. An operation draws them anew, even for an item that exists.
	pinned scenario.FieldSet
	// optional are the fields that an item may lack, under any overrides.
	optional scenario.FieldSet
	// all, times and sequences sort the fields by their kind, which no override changes.
	all, times, sequences scenario.FieldSet
	// retiring have a lifetime, following come from another field, and growing have more values on later days.
	retiring, following, growing scenario.FieldSet
	// free holds each type's freeFields.
	free []scenario.FieldSet
	// traced is set for a trace, and holds a sample of all its rows. turnover says which of their values last.
	traced   *counted
	turnover turnover
	// base is the view without overrides.
	base *view
	// ungrown is the view whose values have multiplied to give this one, or nil.
	ungrown *view
	derived func() map[scenario.FieldID]followedShares
}

// anyField reports whether one of the fields passes a test.
func anyField(fields scenario.FieldSet, passes func(scenario.FieldID) bool) bool {
	// A plain loop is small enough to be inlined, with its test.
	for ; fields != 0; fields &= fields - 1 {
		if passes(scenario.FieldID(bits.TrailingZeros64(uint64(fields)))) {
			return true
		}
	}
	return false
}

func grows(f *scenario.Field) bool { return f.Grows > 1 }

// fieldView is one field under some overrides.
type fieldView struct {
	*scenario.Field
	purpose uint64
	skew    scenario.Skew
	values  *distribution
	// valuesWithin replaces values within some of the parent's named values, by their rank.
	valuesWithin map[uint64]*distribution
	// commonest bounds the share of any one value.
	commonest float64
	// multiple is how far its distinct values have grown.
	multiple float64
	// stride is how many numbers each value of the parent sets aside for this field.
	stride uint64
	// taken are the numbers, in order, that would spell a named value. Generated values skip them.
	taken []uint64
}

func newView(s *scenario.Scenario) *view {
	v := &view{
		items:     &s.Items,
		all:       scenario.AllFields >> (64 - len(s.Items.Fields)),
		times:     s.Items.FieldsWhere(func(f *scenario.Field) bool { return f.Kind == scenario.FieldIsTime }),
		sequences: s.Items.FieldsWhere(func(f *scenario.Field) bool { return f.Kind == scenario.FieldIsSequence }),
		retiring:  s.Items.FieldsWhere(func(f *scenario.Field) bool { return f.Lifetime > 0 }),
		following: s.Items.FieldsWhere(func(f *scenario.Field) bool { return f.From != scenario.NoField }),
		growing:   s.Items.FieldsWhere(grows),
	}
	v.base, v.derived = v, sync.OnceValue(v.findDerived)
	for i := range s.Items.Fields {
		field := &s.Items.Fields[i]
		f := &fieldView{
			Field:    field,
			multiple: 1,
			purpose:  draw.Purpose(field.Name),
			stride:   field.Skew.Distinct,
			taken:    takenNumbers(field),
		}
		for _, special := range field.DistinctFor {
			f.stride = max(f.stride, special.Distinct)
		}
		if field.Skew.Missing > 0 || field.Kind == scenario.FieldIsColumn {
			v.optional |= scenario.FieldID(i).Set()
		}
		v.fields = append(v.fields, f)
		v.setSkew(f, field.Skew)
	}
	for t := range s.Items.Types {
		v.free = append(v.free, freeFields(v.items, t))
	}
	widen := func(overrides []scenario.Override) {
		for _, o := range overrides {
			if o.Missing != nil {
				v.optional |= o.Field.Set()
			}
			f := v.fields[o.Field]
			f.stride = max(f.stride, f.skew.With(o).Distinct)
		}
	}
	for _, phase := range s.Phases {
		widen(phase.Overrides)
	}
	for _, op := range s.Operations {
		widen(op.Overrides)
	}
	for _, f := range v.fields {
		f.stride = multiplied(f.stride, f.Grows)
	}
	return v
}

func (v *view) setSkew(f *fieldView, skew scenario.Skew) {
	f.skew, f.commonest = skew, 1
	if f.Kind != scenario.FieldIsDrawn {
		return
	}
	skew.Distinct = multiplied(skew.Distinct, f.multiple)
	f.values = newDistribution(f.Field, skew)
	f.valuesWithin = map[uint64]*distribution{}
	commonest := f.values.commonest()
	for _, special := range f.DistinctFor {
		skew.Distinct = max(multiplied(special.Distinct, f.multiple), uint64(len(skew.Hot)+1))
		rank := slices.Index(v.items.Fields[f.Within].Named, special.Parent)
		f.valuesWithin[uint64(rank)] = newDistribution(f.Field, skew)
		commonest = max(commonest, f.valuesWithin[uint64(rank)].commonest())
	}
	// A value that comes from another has that one's share too.
	if f.From == scenario.NoField {
		f.commonest = commonest
	}
}

// pin returns the view with a copy of a field in its place, under another skew.
func (v *view) pin(id scenario.FieldID, f fieldView, skew scenario.Skew) *view {
	changed := v.clone()
	changed.setSkew(&f, skew)
	changed.fields[id] = &f
	changed.pinned |= id.Set()
	return changed
}

// with returns the view under further overrides.
func (v *view) with(overrides []scenario.Override) *view {
	changed := v
	for _, o := range overrides {
		f := *v.fields[o.Field]
		skew := f.skew.With(o)
		// A batch and its step can between them name more hot values than there are values.
		skew.Distinct = max(skew.Distinct, uint64(len(skew.Hot)))
		changed = changed.pin(o.Field, f, skew)
	}
	return changed
}

// having returns the view of the items that have some fields.
func (v *view) having(fields scenario.FieldSet) *view {
	changed := v
	for id := range (v.items.Enclosing(fields) & v.optional).All() {
		f := *v.fields[id]
		if f.skew.Missing == 0 || f.skew.Missing == 1 {
			continue
		}
		skew := f.skew
		skew.Hot, skew.Missing = slices.Clone(skew.Hot), 0
		for i := range skew.Hot {
			skew.Hot[i].Share /= 1 - f.skew.Missing
		}
		changed = changed.pin(id, f, skew)
	}
	return changed
}

func (v *view) clone() *view {
	other := new(*v)
	other.fields = slices.Clone(v.fields)
	other.ungrown = nil
	other.derived = sync.OnceValue(other.findDerived)
	return other
}

// without returns the view with some fields as they are declared.
func (v *view) without(fields scenario.FieldSet) *view {
	if fields == v.pinned {
		return v.base
	}
	other := v.clone()
	other.pinned &^= fields
	for f := range fields.All() {
		other.fields[f] = v.base.fields[f]
	}
	return other
}

// grown returns the view a part of the way to the horizon, where the fields that grow have more values.
func (v *view) grown(part float64) *view {
	if v.growing == 0 || part == 0 {
		return v
	}
	later := v
	for id := range v.growing.All() {
		f := *v.fields[id]
		f.multiple = math.Pow(f.Grows, min(part, 1))
		later = later.pin(id, f, f.skew)
	}
	later.ungrown = v
	return later
}

// today returns the view before its values multiplied.
func (v *view) today() *view { return cmp.Or(v.ungrown, v) }

// soleIDField returns the field of a type's natural id if that has just one, drawn on its own. Otherwise it is nil.
func (v *view) soleIDField(itemType int) *fieldView {
	id := v.items.Types[itemType].ID.Fields() &^ scenario.TypeField.Set()
	for f := range id.All() {
		field := v.fields[f]
		if id == f.Set() && field.Kind == scenario.FieldIsDrawn && field.Parent() == scenario.NoField {
			return field
		}
	}
	return nil
}

// overridden leaves out of the pinned fields those that only have more values than today.
func (v *view) overridden() scenario.FieldSet { return v.pinned &^ v.growing }

func multiplied(distinct uint64, by float64) uint64 {
	return uint64(math.Round(float64(distinct) * by))
}

func takenNumbers(field *scenario.Field) []uint64 {
	var taken []uint64
	for _, value := range field.Named {
		if field.Range != nil {
			if offset := value.Num*field.Range.Divisor - field.Range.Low; value.Kind == cosmos.Number && offset >= 0 {
				taken = append(taken, uint64(offset+0.5)+1)
			}
			continue
		}
		digits := strings.TrimSuffix(strings.TrimPrefix(value.Str, field.Prefix), field.Suffix)
		if number, _ := strconv.ParseUint(digits, 10, 64); number > 0 &&
			value.Str == field.Prefix+strconv.FormatUint(number, 10)+field.Suffix {
			taken = append(taken, number)
		}
	}
	slices.Sort(taken)
	return taken
}

// within returns the field's distribution inside one value of its parent.
func (f *fieldView) within(parent cell) *distribution {
	if parent.kind == namedCell {
		if values := f.valuesWithin[parent.rank]; values != nil {
			return values
		}
	}
	return f.values
}

// numbered gives a generated value its number, counting from 1. offset sets it apart from other parents' values.
func (f *fieldView) numbered(value cell, offset uint64) cell {
	if value.kind != generatedCell {
		return value
	}
	value.number = offset + value.rank + 1
	for _, taken := range f.taken {
		if taken > value.number {
			break
		}
		value.number++
	}
	return value
}

// derive returns the value of a field that comes from the given value of its parent.
func (f *fieldView) derive(parent cell) cell {
	// The seed takes no part: which game a board belongs to is a fact of the data, not of the run.
	return f.numbered(f.values.sample(draw.Key(f.purpose).For(parent.identity())), 0)
}
