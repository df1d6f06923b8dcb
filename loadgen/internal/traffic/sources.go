package traffic

import "cosmos-loadgen/loadgen/internal/input/scenario"

// Fields that come from one source go together, and with whatever is known of that source.

// fedBy returns those of the fields that come from some sources.
func (v *view) fedBy(sources, fields scenario.FieldSet) (fed scenario.FieldSet) {
	for f := range (fields & v.following).All() {
		if v.follows(f, sources) && !v.follows(f, fields) {
			fed |= f.Set()
		}
	}
	return fed
}

// tiedShare is joint for fields that a source ties together: the item's own value of that brings them all, and any
// other does by chance. It reports false where there is no such source.
func (d *declared) tiedShare(item *Item, fields scenario.FieldSet) (float64, bool) {
	v := d.view
	for f := range (fields & v.following).All() {
		if v.follows(f, fields) {
			continue
		}
		for source := v.fields[f].From; source != scenario.NoField; source = v.fields[source].From {
			sources := item.Enclosing(source.Set())
			fed := v.fedBy(sources, fields)
			if !several(fed) && sources&fields == 0 || item.lifetimeBeside(source, fields) > 0 || !item.derives(fed) {
				continue
			}
			others := fields &^ v.items.Dependents(fed)
			own, chance := d.joint(item, others|source.Set()), 1.0
			for tied := range fed.All() {
				chance *= v.fields[tied].values.probability(item.drawCell(tied))
			}
			return own + max(0, d.joint(item, others)-own)*chance, true
		}
	}
	return 0, false
}

// derives reports whether the item's values of the fields are those that its sources give, and not a query's own.
func (it *Item) derives(fields scenario.FieldSet) bool {
	return !anyField(fields, func(f scenario.FieldID) bool {
		field := it.view.fields[f]
		return field.derive(it.drawCell(field.From)) != it.drawCell(f)
	})
}

// amongPassing is the share of the items that pass a test whose value there leads to something, given that of all.
func (r *restricted) amongPassing(t *testedField, ofAll float64, leads func(*Item) bool) float64 {
	blank := Item{view: r.view, itemType: r.itemType, fresh: scenario.NoField}
	if t.allowed != nil {
		share := 0.0
		for i, fixed := range t.allowed {
			if blank.fixed = fixed; leads(&blank) {
				share += t.weights[i] / t.share
			}
		}
		return share
	}
	left := 1.0
	for rank, value := range r.view.fields[t.field].Named {
		if r.conditions.Allow(t.field, value) {
			continue
		}
		item := blank.withCell(t.field, cell{kind: namedCell, rank: uint64(rank)})
		share := r.joint(&item, t.field.Set())
		left -= share
		if leads(&item) {
			ofAll -= share
		}
	}
	return min(1, max(0, ofAll)/max(left, rounding))
}

// sourceFactor is how much likelier a test makes the item's values of those fields that come from the tested one.
func (r *restricted) sourceFactor(t *testedField, item *Item, fields scenario.FieldSet) float64 {
	fed := r.view.fedBy(t.field.Set(), fields&r.view.items.Types[r.itemType].Has)
	if fed == 0 {
		return 1
	}
	ofAll := r.joint(item, fed)
	return r.amongPassing(t, ofAll, func(source *Item) bool { return agree(source, item, fed) }) / ofAll
}

func (r *restricted) BucketShare(item *Item, whole scenario.FieldSet, f scenario.FieldID, buckets int) float64 {
	share := r.declared.BucketShare(item, whole, f, buckets)
	if r.view.items.Determined(whole).Has(f) || item.Lacks(f.Set()) {
		return share
	}
	for i := range r.tested {
		if t := &r.tested[i]; t.field == f || r.view.follows(f, t.field.Set()) {
			own := item.bucket(f, item.cell(f), buckets)
			fallsThere := func(source *Item) bool { return source.bucket(f, source.cell(f), buckets) == own }
			return r.amongPassing(t, share, fallsThere)
		}
	}
	return share
}
