package reference

import (
	"hash/crc32"
	"slices"
	"strconv"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// lens is another date for the same items at the same ages, and other hashes for the values whose spelling the
// manual does not give.
type lens struct {
	shift time.Duration
	salt  uint64
}

var realClock = lens{}

// place is an item's position under one lens.
type place struct {
	known    bool
	lens     lens
	position cosmos.Position
}

func (w *world) positionOf(it *item, c *container, through lens) cosmos.Position {
	if !c.moves {
		through = realClock
	}
	p := &it.place
	if c.index > 0 {
		if it.otherPlaces == nil {
			it.otherPlaces = make([]place, len(w.containers)-1)
		}
		p = &it.otherPlaces[c.index-1]
	}
	if p.known && p.lens == through {
		return p.position
	}
	*p = place{known: true, lens: through}
	for i := range c.Key.Levels {
		template := templateFor(&c.Key.Levels[i], it)
		p.position[i] = w.hashOf(w.keyValue(template, it, through), template, through)
	}
	return p.position
}

func templateFor(level *scenario.Level, it *item) *scenario.Template {
	if level.By == scenario.NoField {
		return &level.Else
	}
	return level.For(it.values[level.By])
}

func (w *world) keyValue(t *scenario.Template, it *item, through lens) cosmos.Value {
	if t.Path {
		return it.values[t.Parts[0].Field]
	}
	return cosmos.Text(w.spell(t, it, through))
}

func (w *world) hashOf(value cosmos.Value, t *scenario.Template, through lens) uint64 {
	w.text = cosmos.AppendEncoded(w.text[:0], value)
	hash := cosmos.HashEncoded(w.text)
	if through.salt != 0 && w.spellsUnknownNames(t) {
		return cosmos.Rehash(hash, through.salt)
	}
	return hash
}

func (w *world) spell(t *scenario.Template, it *item, through lens) string {
	w.text = w.text[:0]
	for _, part := range t.Parts {
		w.text = w.appendPart(w.text, part, it, through)
	}
	return string(w.text)
}

func (w *world) appendPart(text []byte, part scenario.Part, it *item, through lens) []byte {
	switch part.Kind {
	case scenario.PartText:
		return append(text, part.Text...)
	case scenario.PartField:
		return it.values[part.Field].AppendText(text)
	case scenario.PartHash:
		sum := crc32.ChecksumIEEE(it.values[part.Field].AppendText(nil))
		if through.salt != 0 && w.isUnknownName(part.Field) {
			sum = uint32(cosmos.Rehash(uint64(sum), through.salt) >> 16)
		}
		return strconv.AppendInt(text, int64(sum)%int64(part.Buckets), 10)
	case scenario.PartRandom:
		return strconv.AppendInt(text, int64(it.luck)%int64(part.Buckets), 10)
	}
	if it.values[part.Field].Kind == cosmos.Missing {
		return text
	}
	name, _, _ := part.Period.Bucket(w.clockAt(it.values[part.Field].Num, through))
	return append(text, name...)
}

func (w *world) clockAt(seconds float64, through lens) time.Time {
	return w.Start.Add(time.Duration(seconds*float64(time.Second)) + through.shift)
}

// hasUnknownNames reports whether a template is made of values that loadgen spells, or pairs, in its own way.
// Ids and unique values are left out: they are so many that they lie evenly under any spelling.
func (w *world) hasUnknownNames(t *scenario.Template) bool {
	return slices.ContainsFunc(slices.Collect(t.Fields().All()), w.isUnknownName)
}

func (w *world) isUnknownName(f scenario.FieldID) bool {
	field := &w.Items.Fields[f]
	return field.Parent() != scenario.NoField || field.Lifetime > 0
}

// spellsUnknownNames leaves out buckets. Which one a value falls in is unknown, but not where each of them lies.
func (w *world) spellsUnknownNames(t *scenario.Template) bool {
	return slices.ContainsFunc(t.Parts, func(part scenario.Part) bool {
		spelt := part.Kind == scenario.PartField || part.Kind == scenario.PartPeriod
		return spelt && w.isUnknownName(part.Field)
	})
}

func templatesOf(levels []scenario.Level) []*scenario.Template {
	var templates []*scenario.Template
	for i := range levels {
		templates = append(templates, templatesOfLevel(&levels[i])...)
	}
	return templates
}

func templatesOfLevel(level *scenario.Level) []*scenario.Template {
	templates := []*scenario.Template{&level.Else}
	for i := range level.Cases {
		templates = append(templates, &level.Cases[i].Template)
	}
	return templates
}

func longestPeriod(levels []scenario.Level) time.Duration {
	var longest time.Duration
	for _, t := range templatesOf(levels) {
		for _, part := range t.Parts {
			if part.Kind == scenario.PartPeriod {
				longest = max(longest, part.Period.Longest())
			}
		}
	}
	return longest
}

func (c *container) keyFields() scenario.FieldSet {
	var fields scenario.FieldSet
	for _, t := range templatesOf(c.Key.Levels) {
		fields |= t.Fields()
	}
	for _, level := range c.Key.Levels {
		fields |= level.By.Set()
	}
	return fields
}

// longestPeriod is 0 for a key that is made of no date.
func (c *container) longestPeriod() time.Duration { return longestPeriod(c.Key.Levels) }

// isFixed reports whether the manual says where the values of some levels lie, at all times.
func (w *world) isFixed(levels []scenario.Level) bool {
	return !w.moves(levels) && !slices.ContainsFunc(w.operations, w.returnsTheSame)
}

// moves reports whether a lens changes where the values of some levels lie.
func (w *world) moves(levels []scenario.Level) bool {
	return slices.ContainsFunc(templatesOf(levels), w.hasUnknownNames) || longestPeriod(levels) > 0
}
