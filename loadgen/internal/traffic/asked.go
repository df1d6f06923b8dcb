package traffic

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/araddon/dateparse"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// Bound returns the item with the values that a query asks for in place of its own.
func (it Item) Bound(bindings []scenario.Binding) Item {
	for _, b := range bindings {
		switch {
		case b.Literal != nil:
			it = it.with(b.Field, *b.Literal)
		case b.Pick > 0:
			it = it.another(b.Field, uint64(b.Pick))
		}
	}
	return it
}

func (it Item) with(f scenario.FieldID, value cosmos.Value) Item {
	field := it.view.fields[f]
	switch {
	case f == scenario.TypeField:
		return it.As(slices.IndexFunc(it.view.items.Types, func(t scenario.Type) bool { return t.Name == value.Str }))
	case it.row == nil:
		it.fixed = &fixedValue{f, field.cellOf(value), new(value), it.fixed}
	case field.Kind != scenario.FieldIsTime:
		it.row = slices.Clone(it.row)
		it.row[f] = value
	}
	return it
}

// Changed returns the item as an update at some time leaves it: its times are now, and its other changed fields are as
// the scenario declares them. It leaves a value that the update picks alone.
func (it Item) Changed(fields scenario.FieldSet, now Millis) Item {
	const mostTries = 32
	for f := range fields.All() {
		switch field := it.view.fields[f]; {
		case it.row != nil:
		case field.Kind == scenario.FieldIsTime:
			it = it.withCell(f, cell{kind: singleCell, number: uint64(now)})
		case field.Kind == scenario.FieldIsDrawn:
			old, leaves := it, it.view.pinned.Has(f) && len(field.skew.Values) == 1
			for try := uint64(1); try == 1 || try <= mostTries && leaves && agree(&it, &old, f.Set()); try++ {
				declared := old.another(f, try)
				declared.view, declared.fixed = old.view.base, nil
				it = old.withCell(f, declared.drawCell(f))
			}
		}
	}
	return it
}

// another returns the item with the n-th other pick of a field. A row has no others, so it gets a made-up value.
func (it Item) another(f scenario.FieldID, n uint64) Item {
	items := it.view.items
	if f == scenario.TypeField {
		return it.As((it.itemType + int(n)) % len(items.Types))
	}
	if it.row != nil {
		return it.with(f, cosmos.Text(string(it.row[f].AppendText(nil))+"-"+strconv.FormatUint(n, 10)))
	}
	own := f.Set()
	if f == scenario.IDField {
		own |= items.Types[it.itemType].ID.Fields()
	}
	for from := items.Fields[f].From; from != scenario.NoField; from = items.Fields[from].From {
		own |= from.Set()
	}
	other := it
	other.anchor, other.same = new(it), scenario.AllFields&^items.Dependents(own)
	other.key, other.pins, other.fresh = it.key.For(n), it.pins.For(n), scenario.NoField
	other.point = 0
	if f == scenario.IDField || items.Fields[f].Kind == scenario.FieldIsUnique {
		other.identity = it.identity.For(n)
	}
	return other
}

// cellOf finds a literal among a field's values. One that the scenario does not name is as common as the middle one.
func (f *fieldView) cellOf(value cosmos.Value) cell {
	if rank := slices.Index(f.Named, value); rank >= 0 {
		return cell{kind: namedCell, rank: uint64(rank)}
	}
	switch {
	case value.Kind == cosmos.Missing:
		return cell{}
	case f.Kind == scenario.FieldIsTime:
		at, _ := dateparse.ParseIn(value.Str, time.UTC)
		return cell{kind: singleCell, number: uint64(max(0, at.UnixMilli()))}
	case f.Kind != scenario.FieldIsDrawn:
		return cell{kind: singleCell}
	}
	number, _ := strconv.ParseUint(strings.TrimSuffix(strings.TrimPrefix(value.Str, f.Prefix), f.Suffix), 10, 64)
	if f.Range != nil {
		number = uint64(max(0, value.Num*f.Range.Divisor-f.Range.Low+1.5))
	}
	skipped, _ := slices.BinarySearch(f.taken, number)
	rank := number - 1 - uint64(skipped)
	if number == 0 || rank >= f.values.generated && f.Range == nil {
		return f.numbered(cell{kind: generatedCell, rank: f.values.generated / 2}, 0)
	}
	return cell{kind: generatedCell, rank: rank, number: number}
}

// Window returns the first and last moment of a window, for a query that takes its parameters from the item.
// A date that the query spells out is as many days older as the data has grown.
func (it *Item) Window(w *scenario.Window, now Millis, day float64) (from, to Millis) {
	moment := func(edge *scenario.Edge) Millis {
		switch {
		case edge.Picked:
			return min(it.written, now)
		case !edge.At.IsZero():
			return Millis(edge.At.UnixMilli()).DaysEarlier(day)
		default:
			return now.Add(-edge.Ago)
		}
	}
	from = moment(&w.From)
	if w.Open {
		from = now.DaysEarlier(stock.Never)
	}
	return from, max(from, moment(&w.To))
}

// Written is when the item was written, which is the value of its time fields.
func (it *Item) Written() Millis { return it.written }
