package traffic

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// TimeLayout is how documents spell a time. It sorts as text.
const TimeLayout = "2006-01-02T15:04:05.000Z"

// firstFreshNumber lies beyond the numbers of stored values, and within what a float64 counts exactly.
const firstFreshNumber = 2e15

// Item is a small reference from which every field follows on demand, so a billion items cost no memory.
// It may be copied and kept.
type Item struct {
	view *view
	// row holds the values of an item that comes from a trace. It is never changed.
	row []cosmos.Value
	// key draws the fields, and pins the overridden ones. identity differs wherever either gives another item.
	key, pins, identity draw.Key
	// serial grows with the order of writing.
	serial  uint64
	written Millis
	// The fields in same are those of anchor, another item of its batch.
	anchor *Item
	same   scenario.FieldSet
	// fixed holds the literals that a query asks for in place of the item's values.
	fixed *fixedValue
	// fresh is the field of a natural id that takes a value no other item has, or NoField.
	fresh     scenario.FieldID
	itemType  int
	stored    bool
	likeliest bool
	// sampled marks a row that stands for other items, which have ids and times of their own.
	sampled bool
	// hotPick marks an anchor that batches keep coming back to.
	hotPick bool
	// writtenBy is one more than the index of the operation that inserted the item, or 0 for one that exists.
	writtenBy int8
	// resizedBy is the same for an update that has given a recent item its size, or 0.
	resizedBy int8
	// scatter, unless 0, gives a sampled row other values in place of those that come and go.
	scatter uint32
	// rowBytes is the size that a sampled row has in its trace, or 0.
	rowBytes float32
	// point, in a sample, draws the fields in place of key and pins.
	point draw.Point
}

// noWriter stands for the operation that inserted an item that exists.
const noWriter = -1

// Shape returns the item's size and indexed values as an operation meets it: the operation's own, or else those that
// the item was last written with.
func (it *Item) Shape(s *scenario.Scenario, op *scenario.Operation) (bytes float64, indexed int) {
	itemType := &s.Items.Types[it.itemType]
	last := cmp.Or(it.resizedBy, it.writtenBy)
	if last == 0 {
		return op.Shape(itemType)
	}
	var written scenario.Type
	written.Bytes, written.Indexed = s.Operations[last-1].Shape(itemType)
	return op.Shape(&written)
}

// Type is an index into the scenario's types.
func (it *Item) Type() int { return it.itemType }

// As returns the item that has the same values but another type.
func (it Item) As(itemType int) Item {
	it.itemType = itemType
	return it
}

// Like returns the item with another's values, but for own and what follows from those. A row, or an item that takes
// values from its batch, stays as it is.
func (it Item) Like(other *Item, own scenario.FieldSet) Item {
	if it.row == nil && it.anchor == nil {
		it.anchor = other
		it.same = scenario.AllFields &^ own &^ it.view.items.Dependents(own)
	}
	return it
}

// Scattered returns a sampled row as the n-th of many, which have other values in place of those that come and go.
func (it Item) Scattered(n uint64) Item {
	it.scatter = uint32(n) + 1
	return it
}

// Passes reports whether a row has a value of the fields that comes and goes, as its id does.
func (it *Item) Passes(fields scenario.FieldSet) bool {
	return fields.Has(scenario.IDField) && it.rowCell(scenario.IDField).kind == singleCell ||
		it.view.turnover.anyPasses(it.row, fields)
}

// Identity tells items apart.
func (it *Item) Identity() draw.Key { return it.identity }

// Stored reports whether the item exists before the run, so that a live run must load it.
func (it *Item) Stored() bool { return it.stored }

// Value returns a field's value.
func (it *Item) Value(f scenario.FieldID) cosmos.Value {
	value := it.cell(f)
	if typed, ok := it.typed(f, value); ok {
		return typed
	}
	text, _ := it.appendMadeUp(nil, f, value)
	return cosmos.Text(string(text))
}

// AppendEncoded appends a field's value as the service hashes it. given reports whether the value is the user's own,
// as opposed to a name that we made up.
func (it *Item) AppendEncoded(dst []byte, f scenario.FieldID) (_ []byte, given bool) {
	value := it.cell(f)
	if typed, ok := it.typed(f, value); ok {
		return cosmos.AppendEncoded(dst, typed), value.kind <= namedCell || it.literalAt(f) != nil
	}
	dst, given = it.appendMadeUp(cosmos.BeginString(dst), f, value)
	return cosmos.EndString(dst), given
}

// AppendText appends a field's value as a template spells it. given is as for AppendEncoded.
func (it *Item) AppendText(dst []byte, f scenario.FieldID) (_ []byte, given bool) {
	return it.appendCell(dst, f, it.cell(f))
}

func (it *Item) appendCell(dst []byte, f scenario.FieldID, value cell) (_ []byte, given bool) {
	if typed, ok := it.typed(f, value); ok {
		return typed.AppendText(dst), value.kind <= namedCell || it.literalAt(f) != nil
	}
	return it.appendMadeUp(dst, f, value)
}

// Time returns a time field's value, unless it is missing.
func (it *Item) Time(f scenario.FieldID) (Millis, bool) {
	value := it.cell(f)
	return Millis(value.number), value.kind != missingCell
}

// Stays reports whether later items will have the same value of f, since they take it from the same hot item.
func (it *Item) Stays(f scenario.FieldID) bool { return it.same.Has(f) && it.anchor.hotPick }

// InUse returns the first and last moment at which items get the item's values of these fields.
func (it *Item) InUse(fields scenario.FieldSet) (from, to Millis, ends bool) {
	for f := range it.view.items.Enclosing(fields).All() {
		if it.view.fields[f].Lifetime == 0 || it.cell(f).kind != generatedCell || it.Stays(f) || it.fixedAt(f) != nil {
			continue
		}
		owner := it
		for owner.same.Has(f) {
			owner = owner.anchor
		}
		field := owner.view.fields[f]
		start := generationStart(owner.drawSlot(f, field).number, owner.written, field.Lifetime)
		if !ends {
			from, to, ends = start, start.Add(field.Lifetime), true
		}
		from, to = max(from, start), min(to, start.Add(field.Lifetime))
	}
	return from, to, ends
}

// typed returns the values that need no spelling out.
func (it *Item) typed(f scenario.FieldID, value cell) (cosmos.Value, bool) {
	if literal := it.literalAt(f); literal != nil && value.kind != missingCell {
		return *literal, true
	}
	switch field := it.view.fields[f]; {
	case value.kind == missingCell:
		return cosmos.Value{}, true
	case value.kind == namedCell && it.row != nil:
		return it.row[f], true
	case field.Kind == scenario.FieldIsType:
		return cosmos.Text(it.view.items.Types[it.itemType].Name), true
	case value.kind == namedCell:
		return field.Named[value.rank], true
	case field.Range != nil:
		return cosmos.Num((field.Range.Low + float64(value.number-1)) / field.Range.Divisor), true
	case field.Kind == scenario.FieldIsSequence:
		return cosmos.Num(float64(value.number)), true
	default:
		return cosmos.Value{}, false
	}
}

func (it *Item) appendMadeUp(dst []byte, f scenario.FieldID, value cell) (_ []byte, given bool) {
	switch field := it.view.fields[f]; field.Kind {
	case scenario.FieldIsID:
		return it.appendID(dst)
	case scenario.FieldIsTime:
		return Millis(value.number).Time().AppendFormat(dst, TimeLayout), false
	default:
		return append(strconv.AppendUint(append(dst, field.Prefix...), value.number, 10), field.Suffix...), false
	}
}

func (it *Item) appendID(dst []byte) (_ []byte, given bool) {
	parts := it.view.items.Types[it.itemType].ID.Parts
	if len(parts) == 0 {
		return strconv.AppendUint(dst, uint64(it.identity), 16), false
	}
	given, start := true, len(dst)
	for _, part := range parts {
		if part.Kind == scenario.PartText {
			dst = append(dst, part.Text...)
			continue
		}
		var partGiven bool
		dst, partGiven = it.AppendText(dst, part.Field)
		given = given && partGiven
	}
	switch {
	case it.row != nil:
		dst = append(dst[:start], allowedID(string(dst[start:]))...)
	case it.fresh == scenario.IDField:
		// Its fields are drawn, and may meet another item's by chance, which a server would refuse.
		return strconv.AppendUint(append(dst, '~'), it.serial, 36), false
	}
	return dst, given
}

func (it *Item) cell(f scenario.FieldID) cell {
	if it.row != nil {
		return it.rowCell(f)
	}
	if !it.view.items.Types[it.itemType].Has.Has(f) {
		return cell{}
	}
	return it.drawCell(f)
}

func (it *Item) rowCell(f scenario.FieldID) cell {
	kind := it.view.fields[f].Kind
	missing := it.row[f].Kind == cosmos.Missing
	switch {
	case kind == scenario.FieldIsID && (missing || it.sampled):
		return cell{kind: singleCell}
	case missing:
		return cell{}
	case kind != scenario.FieldIsTime && it.scatter != 0 && it.view.turnover.passes(f, it.row[f]):
		return cell{kind: singleCell, number: uint64(hashValue(draw.Key(it.scatter), it.row[f]))}
	case kind != scenario.FieldIsTime:
		return cell{kind: namedCell}
	case it.sampled:
		return cell{kind: singleCell, number: uint64(it.written)}
	default:
		return cell{kind: singleCell, number: uint64(int64(it.row[f].Num))}
	}
}

// drawCell draws a field whether or not the item's type has it, since others may depend on it.
func (it *Item) drawCell(f scenario.FieldID) cell {
	if fixed := it.fixedAt(f); fixed != nil {
		return fixed.cell
	}
	if it.same.Has(f) {
		return it.anchor.drawCell(f)
	}
	if it.fresh != scenario.NoField && it.isFresh(f) {
		return cell{kind: singleCell, number: firstFreshNumber + it.serial}
	}
	field := it.view.fields[f]
	if field.Kind == scenario.FieldIsDrawn {
		return it.drawValue(f, field)
	}
	if field.skew.Missing > 0 && (it.likeliest || it.key.For(field.purpose).Unit() < field.skew.Missing) {
		return cell{}
	}
	switch field.Kind {
	case scenario.FieldIsType:
		return cell{kind: namedCell}
	case scenario.FieldIsTime:
		return cell{kind: singleCell, number: uint64(it.written)}
	case scenario.FieldIsSequence:
		return cell{kind: singleCell, number: it.serial + 1}
	default:
		return cell{kind: singleCell, number: uint64(it.identity.For(field.purpose))}
	}
}

func (it *Item) drawValue(f scenario.FieldID, field *fieldView) cell {
	if field.From != scenario.NoField {
		return field.derive(it.drawCell(field.From))
	}
	value := it.drawSlot(f, field)
	if value.kind == generatedCell && field.Lifetime > 0 {
		start := generationStart(value.number, it.written, field.Lifetime)
		value.number = uint64(draw.Key(0).For(value.number).For(uint64(start))) >> 8
	}
	return value
}

// drawSlot draws a value or, where values have a lifetime, the slot that one after another fills.
func (it *Item) drawSlot(f scenario.FieldID, field *fieldView) cell {
	values, offset := field.values, uint64(0)
	if field.Within != scenario.NoField {
		parent := it.drawCell(field.Within)
		values = field.within(parent)
		offset = it.view.fields[field.Within].ordinal(parent) * field.stride
	}
	var value cell
	switch {
	case it.likeliest:
		value = values.likeliest()
	case it.point != 0:
		value = values.at(it.point.Along(firstFieldAxis+int(f), 0).Unit())
	case it.view.pinned.Has(f):
		value = values.sample(it.pins.For(field.purpose))
	default:
		value = values.sample(it.key.For(field.purpose))
	}
	return field.numbered(value, offset)
}

// ordinal counts all of a field's values from 0: the named ones, the missing one, then the generated ones.
func (f *fieldView) ordinal(value cell) uint64 {
	if value.kind == namedCell {
		return value.rank
	}
	return uint64(len(f.Named)) + value.number
}

// generationStart is when the value that fills a slot at some time came into use. Each slot turns over at a moment of
// its own.
func generationStart(slot uint64, at Millis, lifetime time.Duration) Millis {
	life := uint64(max(1, lifetime.Milliseconds()))
	return at - Millis((uint64(at)+draw.Key(0).For(slot).Below(life))%life)
}

// PlainID returns an id that needs no escaping in a URL: each byte that would is written as ~ and two hex digits.
func PlainID(id string) string { return strings.ReplaceAll(url.PathEscape(id), "%", "~") }

// allowedID respells an id that no item could be read by, and leaves any other its real hash.
// Azure's gateway answers 401 to an escaped slash, so that is no way round.
func allowedID(id string) string {
	if strings.ContainsAny(id, `/\?#`) || strings.Contains(id, "%2F") || strings.Contains(id, "%2f") {
		return PlainID(id)
	}
	return id
}
