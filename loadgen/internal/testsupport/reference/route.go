package reference

import (
	"math"
	"slices"
	"strconv"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// mostNamed is how many key values a request names before it asks every partition.
const mostNamed = 4096

// knowledge is what a caller can say of the items that it wants.
type knowledge struct {
	// like has their values in the known fields.
	like  *item
	known scenario.FieldSet
	// Their time is at least since, if timed is a field.
	timed scenario.FieldID
	since float64
}

// knowledgeOf is what the caller of a point operation has. That includes the type, and so the fields that it lacks.
func (w *world) knowledgeOf(op *scenario.Operation, it *item) knowledge {
	itemType := &w.Items.Types[it.kind]
	known := itemType.WithID(op.Knows) | scenario.TypeField.Set() | ^itemType.Has
	return knowledge{like: it, known: known, timed: scenario.NoField}
}

// namesKey reports whether the caller can write down the item's whole key.
func (k *knowledge) namesKey(c *container) bool {
	for i := range c.Key.Levels {
		level := &c.Key.Levels[i]
		if !k.known.Covers(level.By.Set()) {
			return false
		}
		if t := templateFor(level, k.like); t.IsRandom() || !k.known.Covers(t.Fields()) {
			return false
		}
	}
	return true
}

// templates lists those of a level's cases that the items may fall under.
func (k *knowledge) templates(level *scenario.Level) []*scenario.Template {
	if k.known.Has(level.By) {
		return []*scenario.Template{level.For(k.like.values[level.By])}
	}
	return templatesOfLevel(level)
}

// mayBeIn reports whether a container can hold such items.
func (w *world) mayBeIn(k *knowledge, c *container) bool {
	if k.known.Has(scenario.TypeField) && !c.Types[k.like.kind] {
		return false
	}
	for _, other := range w.containers[:c.index+1] {
		if other.Only == nil || !k.known.Has(other.Only.Field) {
			continue
		}
		listed := slices.Contains(other.Only.Values, k.like.values[other.Only.Field])
		takenBefore := other != c && listed && c.Owns() && other.Owns() && other.Types[k.like.kind]
		if takenBefore || other == c && !listed {
			return false
		}
	}
	return true
}

// visit marks the partitions that may hold such items.
func (w *world) visit(visited []bool, k *knowledge, c *container, through lens) {
	prefixes, depth := []cosmos.Position{{}}, 0
	for ; depth < len(c.Key.Levels); depth++ {
		hashes := w.hashesOf(k, &c.Key.Levels[depth], through)
		if hashes == nil || len(hashes)*len(prefixes) > mostNamed {
			break
		}
		var longer []cosmos.Position
		for _, prefix := range prefixes {
			for _, hash := range hashes {
				prefix[depth] = hash
				longer = append(longer, prefix)
			}
		}
		prefixes = longer
	}
	for _, first := range prefixes {
		last := first
		for level := depth; level < len(c.Key.Levels); level++ {
			last[level] = math.MaxUint64
		}
		for partition := c.layout.find(first); partition <= c.layout.find(last); partition++ {
			visited[partition] = true
		}
	}
}

// hashesOf lists the hashes that one level may have, or returns nil if the caller cannot list them.
func (w *world) hashesOf(k *knowledge, level *scenario.Level, through lens) []uint64 {
	var hashes []uint64
	for _, t := range k.templates(level) {
		if t.Path && k.known.Covers(t.Fields()) {
			hashes = append(hashes, w.hashOf(w.keyValue(t, k.like, through), t, through))
			continue
		}
		texts := []string{""}
		for _, part := range t.Parts {
			var longer []string
			for _, spelling := range w.spellingsOf(k, part, through) {
				for _, text := range texts {
					longer = append(longer, text+spelling)
				}
			}
			if len(longer) == 0 || len(longer) > mostNamed {
				return nil
			}
			texts = longer
		}
		for _, text := range texts {
			hashes = append(hashes, w.hashOf(cosmos.Text(text), t, through))
		}
	}
	return hashes
}

func (w *world) spellingsOf(k *knowledge, part scenario.Part, through lens) []string {
	var spellings []string
	switch {
	case part.Kind == scenario.PartText || k.known.Has(part.Field):
		return []string{string(w.appendPart(nil, part, k.like, through))}
	case part.Kind == scenario.PartHash || part.Kind == scenario.PartRandom:
		for bucket := range part.Buckets {
			spellings = append(spellings, strconv.Itoa(bucket))
		}
	case part.Kind == scenario.PartPeriod && part.Field == k.timed:
		now := w.clockAt(w.now, through)
		for at := w.clockAt(k.since, through); !at.After(now) && len(spellings) <= mostNamed; {
			var name string
			name, _, at = part.Period.Bucket(at)
			spellings = append(spellings, name)
		}
	}
	return spellings
}
