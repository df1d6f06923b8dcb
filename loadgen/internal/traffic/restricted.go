package traffic

import (
	"math"
	"slices"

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
	t, field, item := testedField{field: f}, r.view.fields[f], r.declared.Sample(1, 0)
	if f == scenario.TypeField || !r.view.items.Types[r.itemType].Has.Has(f) {
		if r.conditions.Allow(f, item.Value(f)) {
			t.share = 1
		}
		return t
	}
	shareOf := func(value cell) float64 { return r.joint(new(item.withCell(f, value)), f.Set()) }
	listing := slices.IndexFunc(r.conditions, func(c scenario.Condition) bool { return c.Field == f && c.OneOf != nil })
	if listing >= 0 {
		for _, value := range r.conditions[listing].OneOf {
			if r.conditions.Allow(f, value) {
				fixed := item.fix(f, value)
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
		if r.conditions.Allow(f, value) {
			t.share += share
		}
	}
	if field.Kind != scenario.FieldIsDrawn || field.values.generated > 0 {
		t.share += max(0, madeUp) * field.madeUpPassing(r.conditions, f)
	}
	return t
}

// madeUpPassing is the share that passes, of the values that the scenario does not spell out.
func (f *fieldView) madeUpPassing(conditions scenario.Conditions, id scenario.FieldID) float64 {
	var excluded []uint64
	low, high := 0.0, math.Inf(1)
	for _, c := range conditions {
		switch {
		case c.Field != id:
			continue
		case c.Absent, c.Bound != nil && (f.Range == nil || c.Bound.Value.Kind != cosmos.Number):
			return 0
		case c.Bound != nil && c.Bound.Lower:
			low = max(low, f.ranksUpTo(c.Bound.Value.Num, !c.Bound.Inclusive))
		case c.Bound != nil:
			high = min(high, f.ranksUpTo(c.Bound.Value.Num, c.Bound.Inclusive))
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
	share := zipf.Below(uint64(max(low, high))) - zipf.Below(uint64(low))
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
	share := r.declared.Probability(item, fields)
	if share == 0 || fields == 0 {
		return share
	}
	determined := r.view.items.Determined(fields &^ scenario.TypeField.Set())
	for i := range r.tested {
		switch t := &r.tested[i]; {
		case !determined.Has(t.field) || !r.view.items.Types[r.itemType].Has.Has(t.field):
		case r.conditions.Allow(t.field, new(item.As(r.itemType)).Value(t.field)):
			share /= t.share
		default:
			return 0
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
		if t.allowed == nil || t.share == 0 || r.view.fields[t.field].From != scenario.NoField {
			continue
		}
		chosen := slices.Index(t.weights, slices.Max(t.weights))
		if point != 0 {
			chosen = max(0, weighted(t.weights, point.Along(firstFieldAxis+int(t.field), 0).Unit()))
		}
		fixed := *t.allowed[chosen]
		fixed.next = item.fixed
		item.fixed = &fixed
	}
	return !slices.ContainsFunc(r.tested, func(t testedField) bool {
		return !r.conditions.Allow(t.field, item.Value(t.field))
	})
}
