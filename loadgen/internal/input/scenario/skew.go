package scenario

import (
	"fmt"
	"slices"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// Skew is how often each of a field's values is drawn. Hot values and Missing take exactly their shares; the other
// values split the rest.
type Skew struct {
	// Distinct counts the hot values too. It is unused with Values.
	Distinct uint64
	Zipf     float64
	Hot      []Share
	// Values are all the values there are. Their shares are 0 where they split evenly or by Zipf.
	Values  []Share
	Missing float64
}

// Share is a value's part of the draws.
type Share struct {
	Value cosmos.Value
	Share float64
}

// Override changes the settings of one field's Skew that it names; the others are nil.
type Override struct {
	Field         FieldID
	Distinct      *uint64
	Zipf, Missing *float64
	Hot, Values   *[]Share
}

// With returns the skew under an override.
func (s Skew) With(o Override) Skew {
	replace(&s.Distinct, o.Distinct)
	replace(&s.Zipf, o.Zipf)
	replace(&s.Missing, o.Missing)
	replace(&s.Hot, o.Hot)
	replace(&s.Values, o.Values)
	return s
}

func replace[T any](setting, with *T) {
	if with != nil {
		*setting = *with
	}
}

// Rest is the share left to the values that are not hot.
func (s Skew) Rest() float64 {
	rest := 1 - s.Missing
	for _, hot := range s.Hot {
		rest -= hot.Share
	}
	return rest
}

// Cool returns the listed values that are not hot.
func (s Skew) Cool() []Share {
	hot := map[cosmos.Value]bool{}
	for _, share := range s.Hot {
		hot[share.Value] = true
	}
	return slices.DeleteFunc(slices.Clone(s.Values), func(share Share) bool { return hot[share.Value] })
}

// flaw says why the skew cannot be drawn from, or returns "".
func (s Skew) flaw() string {
	others := int64(s.Distinct) - int64(len(s.Hot))
	if s.Values != nil {
		others = int64(len(s.Cool()))
	}
	switch rest := s.Rest(); {
	case rest < -shareTolerance:
		return fmt.Sprintf("the hot and missing shares add up to %s, which is over 100%%", sumText(1-rest))
	case others < 0:
		return fmt.Sprintf("distinct is %d, and it counts the %d hot values too", s.Distinct, len(s.Hot))
	case others == 0 && rest > shareTolerance:
		return fmt.Sprintf("every value is hot, and their shares add up to %s, not 100%%", sumText(1-rest))
	}
	return ""
}

func (p *parser) readOverride(n *document.Node, field *Field) Override {
	var o Override
	if distinct := n.Get("distinct"); distinct != nil {
		o.Distinct = new(uint64(p.whole(distinct, maxDistinct, 1, maxDistinct)))
	}
	if zipf := n.Get("zipf"); zipf != nil {
		o.Zipf = new(p.number(zipf, 0, 0, 100))
	}
	if missing := n.Get("missing"); missing != nil {
		o.Missing = new(p.part(missing))
	}
	if hot := n.Get("hot"); hot != nil {
		o.Hot = new(p.readShares(hot))
		field.addNamed(*o.Hot)
	}
	if values := n.Get("values"); values != nil {
		o.Values = new(p.readValues(values))
		field.addNamed(*o.Values)
		if values.Kind == document.MapKind && o.Zipf != nil {
			p.fail(values, "values with shares leave nothing for zipf to decide; list them as [a, b, c]")
		}
	}
	return o
}

func (f *Field) addNamed(shares []Share) {
	f.Named = list.Distinct(slices.Concat(f.Named, list.Map(shares, func(s Share) cosmos.Value { return s.Value })))
}

func (p *parser) readShares(n *document.Node) []Share {
	shareOf := func(e document.Entry) Share { return Share{literal(e.Key), p.part(e.Value)} }
	return list.Map(p.entries(n, maxNamed), shareOf)
}

func (p *parser) readValues(n *document.Node) []Share {
	if n.Kind == document.MapKind {
		values := p.readShares(n)
		normalize(p, n, "the values", values, func(value *Share) *float64 { return &value.Share })
		return values
	}
	items := p.list(n)
	if len(items) == 0 || len(items) > maxNamed {
		p.fail(n, "values must list 1 to %d values", maxNamed)
		return nil
	}
	var values []Share
	listed := map[cosmos.Value]bool{}
	for _, item := range items {
		value := literal(item)
		if p.isScalar(item) && listed[value] {
			p.fail(item, "values lists %s twice", value.JSON())
		}
		listed[value] = true
		values = append(values, Share{Value: value})
	}
	return values
}

// readOverrides reads the "fields" of a phase or an operation.
func (p *parser) readOverrides(n *document.Node) []Override {
	var overrides []Override
	for _, e := range p.entries(n, MaxFields) {
		p.settings(e.Value, "override")
		id := p.field(e.Key)
		if id == NoField {
			continue
		}
		switch field := &p.scenario.Items.Fields[id]; {
		case field.Kind != FieldIsDrawn:
			p.fail(e.Key, "%s is not drawn from values, so it has no skew to override", field.Name)
		case field.From != NoField:
			p.fail(e.Key, "%s comes from %s; override that field", field.Name, p.scenario.Items.Fields[field.From].Name)
		case e.Value.Get("distinct") != nil && field.Skew.Values != nil:
			p.fail(e.Key, "%s lists its values, so override \"values\", not \"distinct\"", field.Name)
		default:
			override := p.readOverride(e.Value, field)
			override.Field = id
			overrides = append(overrides, override)
			if cause := field.Skew.With(override).flaw(); cause != "" {
				p.fail(e.Key, "%s: %s", field.Name, cause)
			}
		}
	}
	return overrides
}

// checkOverlaps checks the skews that come about where a phase and an operation override the same field.
func (p *parser) checkOverlaps(n *document.Node, phase *Phase) {
	for _, outer := range phase.Overrides {
		field := &p.scenario.Items.Fields[outer.Field]
		for _, op := range p.scenario.Operations {
			for _, inner := range op.Overrides {
				if inner.Field != outer.Field {
					continue
				}
				if cause := field.Skew.With(outer).With(inner).flaw(); cause != "" {
					p.fail(n, "%s, as %s draws it in this phase: %s", field.Name, op.Name, cause)
				}
			}
		}
	}
}
