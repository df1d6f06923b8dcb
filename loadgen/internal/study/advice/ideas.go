package advice

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/keytext"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// idea is a key to try, as a scenario would write it.
type idea struct {
	name, expression string
	// lead is the field that the key starts with, and single marks a key that is just that field.
	lead   scenario.FieldID
	single bool
	// extends holds the fields that would be a simpler key on their own.
	extends scenario.FieldSet
	buckets int
}

// bucketCount stands in a family of ideas for the number of buckets. No field's name can hold it.
const bucketCount = "(n)"

func (i idea) withBuckets(n int) idea {
	i.name = strings.ReplaceAll(i.name, bucketCount, strconv.Itoa(n))
	i.expression, i.buckets = strings.ReplaceAll(i.expression, bucketCount, strconv.Itoa(n)), n
	return i
}

// The search pairs this many fields with one another, and buckets this many.
const (
	pairedFields   = 8
	bucketedFields = 3
)

// usefulFields returns the fields that could be in a key, those that most traffic knows first, and the time fields.
func usefulFields(c *design.Container) (fields, times []scenario.FieldID) {
	s := c.Scenario
	for i, field := range s.Items.Fields {
		if !s.IsOfItems(scenario.FieldID(i)) {
			continue
		}
		switch field.Kind {
		case scenario.FieldIsTime:
			times = append(times, scenario.FieldID(i))
		case scenario.FieldIsDrawn, scenario.FieldIsUnique, scenario.FieldIsColumn, scenario.FieldIsID:
			if !isMeasurement(c, scenario.FieldID(i)) || knownShare(s, scenario.FieldID(i)) > 0 {
				fields = append(fields, scenario.FieldID(i))
			}
		}
	}
	// With nothing else to go by, the id comes last: no query can use it.
	fields = append(fields[1:], fields[0])
	return list.Largest(fields, len(fields), func(f scenario.FieldID) float64 { return knownShare(s, f) }), times
}

// isMeasurement spots a field that is a quantity and no name: a range, or a column of numbers with decimals.
func isMeasurement(c *design.Container, f scenario.FieldID) bool {
	found := c.Scenario.Items.Fields[f].Range != nil
	c.Stored().Sample(100, func(item *traffic.Item, _ float64) {
		value := item.Value(f)
		found = found || value.Kind == cosmos.Number && value.Num != math.Trunc(value.Num)
	})
	return found
}

// knownShare is the share of operations that would be helped by having the field in the key.
func knownShare(s *scenario.Scenario, f scenario.FieldID) float64 {
	share := 0.0
	for _, op := range s.Operations {
		needed := op.Knows
		if op.Kind == scenario.Batch {
			needed = op.Batch.Same
		}
		// The fewer fields an operation has, the more it depends on each.
		if needed != scenario.AllFields && needed.Has(f) {
			share += (op.Share + 0.001) / float64(bits.OnesCount64(uint64(needed)))
		}
	}
	return share
}

// speller writes a scenario's fields into keys.
type speller struct{ items *scenario.Items }

func (sp speller) field(f scenario.FieldID) string { return sp.items.Fields[f].Name }
func (sp speller) word(f scenario.FieldID) string  { return keytext.Name(sp.field(f)) }
func (sp speller) path(f scenario.FieldID) string  { return keytext.Path(sp.field(f)) }

// plainIdeas lists the keys without buckets, the simplest first.
func plainIdeas(s *scenario.Scenario, fields, times []scenario.FieldID) []idea {
	sp := speller{&s.Items}
	var ideas []idea
	for _, a := range fields {
		ideas = append(ideas, idea{name: "by-" + sp.word(a), expression: sp.path(a), lead: a, single: true})
	}
	// Where there are several times, the first that a query looks back over, or else the first.
	for _, op := range slices.Backward(s.Operations) {
		if op.Query.Since != scenario.NoField {
			times = slices.Insert(times, 0, op.Query.Since)
		}
	}
	paired := slices.Clone(list.First(fields, pairedFields))
	for i, a := range paired {
		// A value that one item or batch has to itself cannot be spread any further.
		if kind := s.Items.Fields[a].Kind; kind == scenario.FieldIsID || kind == scenario.FieldIsUnique {
			continue
		}
		for _, t := range list.First(times, 1) {
			for _, period := range []scenario.Period{"month", "week", "day", "hour"} {
				expression := keytext.Joined(sp.field(a), fmt.Sprintf("%s(%s)", period, sp.field(t)))
				ideas = append(ideas, idea{
					name: sp.word(a) + "_" + string(period), expression: expression, lead: a, extends: a.Set(),
				})
			}
		}
		for j, b := range paired {
			if s.Items.Determined(a.Set()).Has(b) {
				continue
			}
			hierarchy := keytext.Hierarchy(sp.field(a), sp.field(b))
			ideas = append(ideas, idea{
				name: sp.word(a) + "-then-" + sp.word(b), expression: hierarchy, lead: a, extends: a.Set(),
			})
			// The order within a joined value makes no difference.
			if b != scenario.IDField && (i < j || s.Items.Determined(b.Set()).Has(a)) {
				joined := keytext.Joined(sp.field(a), sp.field(b))
				ideas = append(ideas, idea{
					name: sp.word(a) + "_" + sp.word(b), expression: joined, lead: a, extends: a.Set() | b.Set(),
				})
			}
		}
	}
	return append(ideas, typedIdeas(s, paired)...)
}

// typedIdeas gives the types that lack a field another one, so that they do not all share the missing value.
func typedIdeas(s *scenario.Scenario, fields []scenario.FieldID) []idea {
	sp := speller{&s.Items}
	var ideas []idea
	for _, a := range fields {
		var cases []string
		common := scenario.AllFields
		for _, t := range s.Items.Types {
			if t.Has.Has(a) {
				cases = append(cases, strconv.Quote(t.Name)+": "+sp.path(a))
			} else {
				common &= t.Has
			}
		}
		for _, b := range fields {
			if len(cases) > 0 && len(cases) < len(s.Items.Types) && common.Has(b) {
				expression := fmt.Sprintf("{by: type, cases: {%s}, else: %s}", strings.Join(cases, ", "), sp.path(b))
				ideas = append(ideas, idea{
					name: sp.word(a) + "-or-" + sp.word(b), expression: expression, lead: a,
				})
			}
		}
	}
	return ideas
}

// bucketIdeas lists families of keys that spread the strained fields over buckets, by a hash of another field.
func bucketIdeas(s *scenario.Scenario, fields, strained []scenario.FieldID) []idea {
	sp := speller{&s.Items}
	var ideas []idea
	for i, a := range list.First(strained, bucketedFields) {
		// Buckets cost something, and pay off only for callers who know the field.
		if knownShare(s, a) == 0 && i > 0 {
			continue
		}
		by := list.Where(fields, func(b scenario.FieldID) bool {
			tellsApart := b != scenario.IDField && !slices.Contains(strained, b) && !s.Items.Determined(a.Set()).Has(b)
			return tellsApart && knownShare(s, b) > 0
		})
		for _, b := range append(list.First(by, 3), scenario.IDField) {
			bucketed := keytext.Bucketed(sp.field(a), sp.field(b), bucketCount)
			name := sp.word(a) + "-" + bucketCount + "-by-" + sp.word(b)
			ideas = append(ideas, idea{name: name, expression: bucketed, lead: a})
			if hot := s.Items.Fields[a].Skew.Hot; len(hot) == 1 && hot[0].Value.Kind == cosmos.String {
				expression := fmt.Sprintf("{by: %q, cases: {%q: %s}, else: %s}", sp.field(a), hot[0].Value.Str,
					bucketed, keytext.Joined(sp.field(a)))
				ideas = append(ideas, idea{name: "hot-" + name, expression: expression, lead: a})
			}
		}
	}
	return ideas
}
