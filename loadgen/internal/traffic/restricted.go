package traffic

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// restricted is the Population of those declared items that pass some conditions.
type restricted struct {
	*declared
	conditions scenario.Conditions
	tested     []testedField
	share      float64
}

// testedField is a field that the conditions test, and the share of the items that pass there.
type testedField struct {
	field scenario.FieldID
	share float64
	// allowed holds the only values that pass, where the conditions list them, and weights their shares.
	allowed []*fixedValue
	weights []float64
	// ranks is set where only a band of the made-up values passes.
	ranks *scenario.Ranks
	// The band lies between these two shares of them.
	below, upTo float64
	// byName is set where the conditions tell only named values apart, and passMadeUp if the others then pass.
	byName, passMadeUp bool
}

func (d *declared) Where(conditions scenario.Conditions) (Population, float64) {
	r := &restricted{declared: d, conditions: conditions, share: 1}
	for f := range conditions.Fields().All() {
		r.tested = append(r.tested, r.test(f))
		r.share *= r.tested[len(r.tested)-1].share
	}
	return r, r.share
}

func (r *restricted) Where(conditions scenario.Conditions) (Population, float64) {
	population, share := r.declared.Where(slices.Concat(r.conditions, conditions))
	return population, share / r.share
}

func (r *restricted) test(f scenario.FieldID) testedField {
	t, field, item := testedField{field: f}, r.fieldOf(f), r.declared.Sample(1, 0)
	conditions := r.conditions.Without(^f.Set())
	t.byName, t.passMadeUp = field.testsNames(conditions)
	for _, c := range conditions {
		if c.Ranks != nil {
			t.ranks = c.Ranks
			if zipf := field.values.zipf; zipf != nil && !t.ranks.Last() {
				t.below, t.upTo = zipf.Below(t.ranks.From), zipf.Below(min(t.ranks.To, field.values.generated))
			}
		}
	}
	if f == scenario.TypeField || !r.view.items.Types[r.itemType].Has.Has(f) {
		if r.allows(&t, &item) {
			t.share = 1
		}
		return t
	}
	shareOf := func(value cell) float64 { return r.joint(new(item.withCell(f, value)), f.Set()) }
	if listed := list.Find(conditions, func(c scenario.Condition) bool { return c.OneOf != nil }).OneOf; listed != nil {
		for _, value := range listed {
			if fixed := item.fix(f, value); conditions.Allow(f, value) && t.inBand(fixed.cell) {
				t.allowed, t.weights = append(t.allowed, fixed), append(t.weights, shareOf(fixed.cell))
				t.share += t.weights[len(t.weights)-1]
			}
		}
		return t
	}
	madeUp := 1.0
	for i := -1; i < len(field.Named); i++ {
		value, own := cosmos.Value{}, cell{}
		if i >= 0 {
			value, own = field.Named[i], cell{kind: namedCell, rank: uint64(i)}
		}
		share := shareOf(own)
		madeUp -= share
		if conditions.Allow(f, value) && t.inBand(own) {
			t.share += share
		}
	}
	if field.Kind != scenario.FieldIsDrawn || field.values.generated > 0 {
		t.share += max(0, madeUp) * field.madeUpPassing(conditions)
	}
	return t
}

// fieldOf returns a field as the items draw it, or the items that they take it from.
func (r *restricted) fieldOf(f scenario.FieldID) *fieldView {
	if r.anchors != nil && r.anchors.shared.Has(f) {
		return r.anchors.view.fields[f]
	}
	return r.view.fields[f]
}

func (t *testedField) inBand(value cell) bool {
	switch {
	case t.ranks == nil:
		return true
	case value.kind == generatedCell:
		return t.ranks.From <= value.rank && value.rank < t.ranks.To
	default:
		return t.ranks.Last()
	}
}

func (r *restricted) allows(t *testedField, item *Item) bool {
	value := item.cell(t.field)
	if !t.inBand(value) {
		return false
	}
	// To spell a value for each of hundreds of strata is slow.
	if t.byName && value.kind == generatedCell && item.literalAt(t.field) == nil {
		return t.passMadeUp
	}
	return r.conditions.Allow(t.field, item.Value(t.field))
}

// allowsAll reports whether the item's values of some fields pass.
func (r *restricted) allowsAll(item *Item, fields scenario.FieldSet) bool {
	if item.itemType != r.itemType {
		item = new(item.As(r.itemType))
	}
	for i := range r.tested {
		if t := &r.tested[i]; fields.Has(t.field) && !r.allows(t, item) {
			return false
		}
	}
	return true
}

// testsNames reports whether the field's conditions treat all its made-up values alike, and whether those pass.
func (f *fieldView) testsNames(conditions scenario.Conditions) (alike, pass bool) {
	unnamed := func(value cosmos.Value) bool { return !slices.Contains(f.Named, value) }
	pass = true
	for _, c := range conditions {
		if c.Bound != nil || slices.ContainsFunc(c.OneOf, unnamed) || slices.ContainsFunc(c.NoneOf, unnamed) {
			return false, false
		}
		pass = pass && c.OneOf == nil && !c.Absent
	}
	return true, pass
}

// madeUpPassing is the share that passes the field's conditions, of the values that the scenario does not spell out.
func (f *fieldView) madeUpPassing(conditions scenario.Conditions) float64 {
	var excluded []uint64
	low, high := 0.0, math.Inf(1)
	for _, c := range conditions {
		switch {
		case c.Absent, c.Bound != nil && (f.Range == nil || c.Bound.Value.Kind != cosmos.Number):
			return 0
		case c.Bound != nil && c.Bound.Lower:
			low = max(low, f.ranksUpTo(c.Bound.Value.Num, !c.Bound.Inclusive))
		case c.Bound != nil:
			high = min(high, f.ranksUpTo(c.Bound.Value.Num, c.Bound.Inclusive))
		}
		if c.Ranks != nil {
			low, high = max(low, float64(c.Ranks.From)), min(high, float64(c.Ranks.To))
		}
		for _, value := range c.NoneOf {
			if own := f.cellOf(value); own.kind == generatedCell {
				excluded = append(excluded, own.rank)
			}
		}
	}
	if f.Kind != scenario.FieldIsDrawn {
		return 1
	}
	zipf, generated := f.values.zipf, f.values.generated
	high = min(high, float64(generated))
	share := zipf.Below(uint64(high)) - zipf.Below(uint64(min(low, high)))
	for _, rank := range excluded {
		if low <= float64(rank) && float64(rank) < high {
			share -= zipf.Probability(rank)
		}
	}
	return max(0, share) / zipf.Below(generated)
}

// ranksUpTo counts a range's generated values that are under a number, or that are at most that number.
func (f *fieldView) ranksUpTo(number float64, inclusive bool) float64 {
	const rounding = 1e-6
	place := number*f.Range.Divisor - f.Range.Low
	count := math.Ceil(place - rounding)
	if inclusive {
		count = math.Floor(place+rounding) + 1
	}
	count = min(max(0, count), 1<<53)
	named, _ := slices.BinarySearch(f.taken, uint64(count)+1)
	return count - float64(named)
}

func (r *restricted) Probability(item *Item, fields scenario.FieldSet) float64 {
	has := r.view.items.Types[r.itemType].Has
	// Most strata lack the item's values, which is the quicker to see.
	given := fields &^ scenario.TypeField.Set()
	if !r.allowsAll(item, given&has) {
		return 0
	}
	determined := r.view.items.Determined(given) & has
	if !r.allowsAll(item, determined&^given) {
		return 0
	}
	share := r.declared.Probability(item, fields)
	if share == 0 || fields == 0 {
		return share
	}
	for i := range r.tested {
		if t := &r.tested[i]; determined.Has(t.field) {
			share /= t.share
		} else if has.Has(t.field) {
			share *= r.sourceFactor(t, item, fields)
		}
	}
	return min(1, share)
}

// Sample gives a field one of the values that are listed for it, and otherwise draws until an item passes.
func (r *restricted) Sample(i uint64, written Millis) (item Item) {
	const mostTries, stride = 200, 1 << 32
	for try := range uint64(mostTries) {
		item = r.declared.Sample(i+try*stride, written)
		if try > 0 {
			item.point = 0
		}
		if r.impose(&item, draw.Point(i)) {
			break
		}
	}
	return item
}

// impose reports whether the item passes, once it has the listed values.
func (r *restricted) impose(item *Item, point draw.Point) bool {
	for i := range r.tested {
		t := &r.tested[i]
		axis := firstFieldAxis + int(t.field)
		if t.allowed == nil && t.ranks != nil && !t.ranks.Last() {
			*item = item.withCell(t.field, t.drawInBand(r.fieldOf(t.field), point, axis))
		}
		if t.allowed == nil || t.share == 0 || r.view.fields[t.field].From != scenario.NoField {
			continue
		}
		chosen := slices.Index(t.weights, slices.Max(t.weights))
		if point != 0 {
			chosen = max(0, weighted(t.weights, point.Along(axis, 0).Unit()))
		}
		fixed := *t.allowed[chosen]
		fixed.next = item.fixed
		item.fixed = &fixed
	}
	return !slices.ContainsFunc(r.tested, func(t testedField) bool { return !r.allows(&t, item) })
}

// drawInBand draws one of the band's values. Point 0 has the likeliest.
func (t *testedField) drawInBand(f *fieldView, point draw.Point, axis int) cell {
	rank, last := t.ranks.From, min(t.ranks.To, f.values.generated)-1
	if point != 0 {
		at := t.below + (t.upTo-t.below)*point.Along(axis, 0).Unit()
		rank = min(max(f.values.zipf.Rank(draw.KeyAt(at)), rank), last)
	}
	return f.numbered(cell{kind: generatedCell, rank: rank}, 0)
}
