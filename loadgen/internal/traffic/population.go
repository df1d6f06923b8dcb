package traffic

import (
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/memo"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// followedParents is how many of a parent's likeliest values are followed exactly to the values that come from them.
const followedParents = 4096

// declared is a Population worked out from the scenario's skews, never from samples.
type declared struct {
	view     *view
	key      draw.Key
	itemType int
	// fresh is the field of a natural id of which each of the items has a new value, or NoField.
	fresh scenario.FieldID
	// anchors is nil unless the items take some fields from others in their batch.
	anchors *anchors
	buckets memo.Map[bucketing, followedShares]
}

// followedShares holds the share that a field's likeliest values bring to each bucket, or to each value that comes
// from them. The rest is taken to fall evenly, or as declared.
type followedShares struct {
	at   map[uint64]float64
	rest float64
}

func newDeclared(v *view, key draw.Key, itemType int) *declared {
	return &declared{view: v, key: key, itemType: itemType, fresh: scenario.NoField}
}

// findDerived works out, for each field that comes from another, where the parent's likeliest values put their shares.
func (v *view) findDerived() map[scenario.FieldID]followedShares {
	derived := map[scenario.FieldID]followedShares{}
	for f, field := range v.fields {
		if field.From == scenario.NoField {
			continue
		}
		parent := v.fields[field.From]
		if parent.Kind != scenario.FieldIsDrawn || parent.Parent() != scenario.NoField {
			continue
		}
		shares := followedShares{at: map[uint64]float64{}, rest: 1}
		for _, value := range parent.lasting(parent.values, followedParents) {
			share := parent.values.probability(value)
			shares.at[field.derive(parent.numbered(value, 0)).identity()] += share
			shares.rest = max(0, shares.rest-share)
		}
		derived[scenario.FieldID(f)] = shares
	}
	return derived
}

// lasting is likely, without the values that retire.
func (f *fieldView) lasting(values *distribution, others uint64) []cell {
	if f.Lifetime > 0 {
		others = 0
	}
	return values.likely(others)
}

func (d *declared) Sample(i uint64, written Millis) Item {
	key := d.key.For(i)
	item := Item{
		view: d.view, key: key, pins: key, identity: key, serial: i, written: written,
		fresh: scenario.NoField, itemType: d.itemType, stored: true, likeliest: i == 0, point: draw.Point(i),
	}
	if d.anchors != nil {
		d.anchors.join(&item)
	}
	if d.fresh != scenario.NoField {
		item.fresh, item.serial = d.fresh, uint64(key)>>16
	}
	return item
}

func (d *declared) Probability(item *Item, fields scenario.FieldSet) float64 {
	itemType := &d.view.items.Types[d.itemType]
	fields &= itemType.Has
	if fields.Has(scenario.IDField) {
		if d.view.free[d.itemType] == 0 {
			return 0
		}
		fields = itemType.WithID(fields) &^ scenario.IDField.Set()
	}
	if id := d.view.free[d.itemType]; id != 0 && d.view.items.Determined(fields).Covers(id) {
		return 0
	}
	if fields.Has(d.fresh) || d.anchors != nil && fields.Has(d.anchors.fresh) {
		return 0
	}
	return d.joint(item, fields&^scenario.TypeField.Set())
}

// Own leaves a value that one item or batch has to itself to the query that asks for it.
func (d *declared) Own(*Item, scenario.FieldSet) float64 { return 0 }

func (d *declared) joint(item *Item, fields scenario.FieldSet) float64 {
	fields = item.Enclosing(fields)
	if fields&d.view.following != 0 && several(fields) {
		if share, tied := d.tiedShare(item, fields); tied {
			return share
		}
	}
	p, left := 1.0, fields
	if d.anchors != nil && fields&d.anchors.kept != 0 {
		p = d.anchors.keptShare(item, fields&d.anchors.kept)
		left = fields &^ d.anchors.kept
	}
	if d.anchors != nil && d.anchors.common != nil {
		p = d.anchors.settledShare(item, fields&d.anchors.shared)
		left = fields &^ d.anchors.shared
	}
	for f := range left.All() {
		switch {
		case d.view.follows(f, fields):
		case d.anchors != nil && d.anchors.shared.Has(f):
			p *= d.anchors.single(item, f)
		default:
			p *= d.single(item, f)
		}
	}
	return p
}

// follows reports whether f comes, in one step or several, from one of the fields.
func (v *view) follows(f scenario.FieldID, fields scenario.FieldSet) bool {
	for f = v.fields[f].From; f != scenario.NoField; f = v.fields[f].From {
		if fields.Has(f) {
			return true
		}
	}
	return false
}

func (d *declared) single(item *Item, f scenario.FieldID) float64 {
	field := d.view.fields[f]
	value := item.drawCell(f)
	switch {
	case value.kind == singleCell:
		return 0
	case field.Kind != scenario.FieldIsDrawn:
		return field.skew.Missing
	case field.Within != scenario.NoField:
		return field.within(item.drawCell(field.Within)).probability(value)
	case field.From == scenario.NoField, field.From.Set() == d.view.free[d.itemType]:
		// However often an id is picked, it is one item.
		return field.values.probability(value)
	}
	if shares, ok := d.view.derived()[f]; ok {
		return shares.at[value.identity()] + shares.rest*field.values.probability(value)
	}
	if item.lifetimeBeside(field.From, 0) > 0 {
		return field.values.probability(value)
	}
	own := d.joint(item, field.From.Set())
	return own + (1-own)*field.values.probability(value)
}
