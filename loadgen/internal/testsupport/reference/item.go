package reference

import (
	"math/bits"
	"slices"
	"strconv"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// item is one document.
type item struct {
	kind    int
	bytes   float64
	indexed int
	// written is in seconds from the scenario's start, and so is the value of a time field.
	written float64
	values  []cosmos.Value
	// expires is when its TTL ends, if it is stored and has one.
	expires float64
	// luck decides its random buckets.
	luck uint32
	gone bool
	// family is set for a recent item, and makes all that were written with it.
	family func() []*item
	// Its place in the first container is remembered here, where it is quickest to reach, and the others apart.
	place       place
	otherPlaces []place
}

func (it *item) clone() *item {
	twin := *it
	twin.values = slices.Clone(it.values)
	twin.place, twin.otherPlaces = place{}, nil
	return &twin
}

func (it *item) isLike(other *item, in scenario.FieldSet) bool {
	for f := range in.All() {
		if it.values[f] != other.values[f] {
			return false
		}
	}
	return true
}

func (it *item) lacksAny(fields scenario.FieldSet) bool {
	for f := range fields.All() {
		if it.values[f].Kind == cosmos.Missing {
			return true
		}
	}
	return false
}

func firstOf(fields scenario.FieldSet) scenario.FieldID {
	return scenario.FieldID(bits.TrailingZeros64(uint64(fields)))
}

// writer draws fields as one operation does in one phase. With neither, it draws those of the items that exist.
type writer struct {
	skews []scenario.Skew
	// overridden holds the fields whose skews are not those of items.fields.
	overridden scenario.FieldSet
	// decks has one for each field. A field that lies within another has one for each of that one's values instead.
	decks       []deck
	decksWithin map[fieldValue]*deck
}

type writerKey struct {
	phase     *scenario.Phase
	operation *scenario.Operation
	kind      int
}

func (w *world) writerOf(phase *scenario.Phase, op *scenario.Operation, kind int) *writer {
	key := writerKey{phase, op, kind}
	if known := w.writers[key]; known != nil {
		return known
	}
	var overrides []scenario.Override
	if phase != nil {
		overrides = phase.Overrides
	}
	if op != nil {
		overrides = slices.Concat(overrides, op.Overrides)
	}
	made := &writer{decks: make([]deck, len(w.Items.Fields)), decksWithin: map[fieldValue]*deck{}}
	for _, field := range w.Items.Fields {
		made.skews = append(made.skews, field.Skew)
	}
	for _, override := range overrides {
		made.skews[override.Field] = made.skews[override.Field].With(override)
		made.overridden |= override.Field.Set()
	}
	w.writers[key] = made
	return made
}

// newItem makes an item as an operation writes it. The shared fields come from another item.
func (w *world) newItem(by writerKey, written float64, shared scenario.FieldSet, other *item) *item {
	return w.writeOver(w.blankItem(), by, written, shared, other)
}

// wantedBy makes an item that is only looked at, for the values that an operation draws. The next one takes its place.
func (w *world) wantedBy(by writerKey) *item {
	clear(w.wanted.values)
	return w.writeOver(w.wanted, by, w.now, 0, nil)
}

func (w *world) blankItem() *item { return &item{values: make([]cosmos.Value, len(w.Items.Fields))} }

func (w *world) writeOver(it *item, by writerKey, written float64, shared scenario.FieldSet, other *item) *item {
	itemType := &w.Items.Types[by.kind]
	it.kind, it.written, it.luck = by.kind, written, w.random.Uint32()
	it.bytes, it.indexed = itemType.Bytes, itemType.Indexed
	if by.operation != nil {
		it.bytes, it.indexed = by.operation.Shape(itemType)
	}
	w.written++
	it.values[scenario.IDField] = w.uniqueName("", "")
	if w.Items.Typed() {
		it.values[scenario.TypeField] = cosmos.Text(itemType.Name)
	}
	taken := w.copyFields(it, other, shared)
	w.drawFields(it, w.writerOf(by.phase, by.operation, by.kind), ^taken)
	return it
}

// uniqueName is no serial number, since those do not fall evenly into the buckets of a CRC.
func (w *world) uniqueName(prefix, suffix string) cosmos.Value {
	w.text = strconv.AppendUint(append(w.text[:0], prefix...), w.random.Uint64(), 16)
	return cosmos.Text(string(append(w.text, suffix...)))
}

// copyFields gives an item some fields of another. It returns those that it set.
func (w *world) copyFields(it, other *item, shared scenario.FieldSet) scenario.FieldSet {
	if other == nil {
		return 0
	}
	shared &= w.declared() & w.Items.Types[it.kind].Has & w.Items.Types[other.kind].Has
	for f := range shared.All() {
		it.values[f] = other.values[f]
	}
	return shared
}

// declared is all the fields but for the id and the type.
func (w *world) declared() scenario.FieldSet {
	return (1<<len(w.Items.Fields) - 1) &^ (scenario.IDField.Set() | scenario.TypeField.Set())
}

// drawFields draws some of an item's fields, each after the one that it depends on.
func (w *world) drawFields(it *item, by *writer, fields scenario.FieldSet) {
	itemType := &w.Items.Types[it.kind]
	fields &= itemType.Has & w.declared()
	for fields != 0 {
		for f := range fields.All() {
			if !fields.Has(w.Items.Fields[f].Parent()) {
				it.values[f] = w.drawField(it, by, f)
				fields &^= f.Set()
			}
		}
	}
	if len(itemType.ID.Parts) > 0 {
		it.values[scenario.IDField] = cosmos.Text(w.spell(&itemType.ID, it, realClock))
	}
}

func (w *world) drawField(it *item, by *writer, f scenario.FieldID) cosmos.Value {
	field, skew := &w.Items.Fields[f], &by.skews[f]
	switch {
	case field.Kind != scenario.FieldIsDrawn && w.random.Float64() < skew.Missing:
		return cosmos.Value{}
	case field.Kind == scenario.FieldIsTime:
		return cosmos.Num(it.written)
	case field.Kind == scenario.FieldIsSequence:
		return cosmos.Num(float64(w.written))
	case field.Kind == scenario.FieldIsUnique:
		return w.uniqueName(field.Prefix, field.Suffix)
	case field.From == scenario.NoField:
		return w.deal(it, by, f)
	}
	source := fieldValue{f, it.values[field.From]}
	value, known := w.values.derived[source]
	if !known {
		value = w.deal(it, by, f)
		w.values.derived[source] = value
	}
	return value
}

func (w *world) deal(it *item, by *writer, f scenario.FieldID) cosmos.Value {
	field, skew := &w.Items.Fields[f], &by.skews[f]
	cards := &by.decks[f]
	if field.Within != scenario.NoField {
		key := fieldValue{f, it.values[field.Within]}
		if cards = by.decksWithin[key]; cards == nil {
			cards = &deck{}
			by.decksWithin[key] = cards
		}
	}
	cool := w.coolCount(field, skew, it)
	return w.valueAt(cards.deal(deckSize(skew, cool), w.random), field, skew, cool, it)
}

// drawKind returns the operation's type, or draws one by share.
func (w *world) drawKind(op *scenario.Operation) int {
	if op.Type != scenario.AnyType {
		return op.Type
	}
	return w.choose(len(w.Items.Types), func(kind int) float64 { return w.Items.Types[kind].Share })
}

// choose draws one of so many things by its weight. It returns -1 if none has any.
func (w *world) choose(count int, weight func(int) float64) int {
	chosen, sum := -1, 0.0
	for i := range count {
		own := weight(i)
		sum += own
		if own > 0 && w.random.Float64()*sum < own {
			chosen = i
		}
	}
	return chosen
}

// round rounds up or down by chance, so that the mean stays.
func (w *world) round(x float64) int { return int(x + w.random.Float64()) }
