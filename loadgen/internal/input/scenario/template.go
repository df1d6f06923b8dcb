package scenario

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/document"
)

// PartKind is what a part of a template stands for.
type PartKind uint8

// The kinds of part.
const (
	PartText PartKind = iota
	PartField
	// PartPeriod is the Period that a time field falls in.
	PartPeriod
	// PartHash is a stable hash of a field into Buckets.
	PartHash
	// PartRandom is one of Buckets, drawn when the item is written.
	PartRandom
)

// Part is one piece of a template.
type Part struct {
	Kind    PartKind
	Text    string
	Field   FieldID
	Period  Period
	Buckets int
}

// Template makes a value from an item's fields. A Path is one field as it is; anything else is a string.
type Template struct {
	Path  bool
	Parts []Part
}

// Fields returns the fields that the template reads.
func (t Template) Fields() FieldSet {
	var set FieldSet
	for _, part := range t.Parts {
		set |= part.Field.Set()
	}
	return set
}

// Whole returns the fields that the template holds in full, not hashed or bucketed.
func (t Template) Whole() FieldSet {
	var set FieldSet
	for _, part := range t.Parts {
		if part.Kind == PartField {
			set |= part.Field.Set()
		}
	}
	return set
}

// IsRandom reports whether the template has a random part.
func (t Template) IsRandom() bool {
	return slices.ContainsFunc(t.Parts, func(part Part) bool { return part.Kind == PartRandom })
}

var (
	templateToken = regexp.MustCompile(`\{\{|\}\}|\{[^{}]*\}|[{}]|[^{}]+`)
	functionCall  = regexp.MustCompile(`^\s*(\w+)\s*\((.*)\)\s*$`)
)

const maxTemplateParts = 32

func (p *parser) readTemplate(n *document.Node) Template {
	if n.Kind == document.MapKind && len(n.Entries) == 1 && n.Entries[0].Value.IsBlank() {
		p.fail(n, "YAML reads {%s} as a map; put a template in quotes", n.Entries[0].Key.Text)
		return Template{}
	}
	if !p.isScalar(n) {
		return Template{}
	}
	if strings.HasPrefix(n.Text, "/") && !strings.Contains(n.Text, "{") {
		if field := p.field(n); field != NoField {
			return Template{Path: true, Parts: []Part{{Kind: PartField, Field: field}}}
		}
		return Template{}
	}
	tokens := templateToken.FindAllString(n.Text, maxTemplateParts+1)
	if len(tokens) == 0 || len(tokens) > maxTemplateParts {
		p.fail(n, "a template has 1 to %d parts", maxTemplateParts)
		return Template{}
	}
	before := len(p.errs)
	var t Template
	for _, token := range tokens {
		part := Part{Text: token, Field: NoField}
		switch {
		case token == "{{" || token == "}}":
			part.Text = token[:1]
		case token == "{" || token == "}":
			p.fail(n, "%q has a %s without its partner; write a brace twice to mean the character", n.Text, token)
		case token[0] == '{':
			part = p.readPlaceholder(n, token[1:len(token)-1])
		}
		t.Parts = append(t.Parts, part)
	}
	if len(p.errs) > before || slices.ContainsFunc(t.Parts, Part.lacksField) {
		return Template{}
	}
	return t
}

func (part Part) lacksField() bool {
	return part.Field == NoField && part.Kind != PartText && part.Kind != PartRandom
}

func (p *parser) readPlaceholder(n *document.Node, inner string) Part {
	call := functionCall.FindStringSubmatch(inner)
	if call == nil {
		return Part{Kind: PartField, Field: p.fieldNamed(n, inner)}
	}
	name := strings.ToLower(call[1])
	arguments := strings.Split(call[2], ",")
	switch {
	case name == "hash" && len(arguments) == 2:
		return Part{Kind: PartHash, Field: p.fieldNamed(n, arguments[0]), Buckets: p.buckets(n, arguments[1])}
	case name == "random" && len(arguments) == 1:
		return Part{Kind: PartRandom, Field: NoField, Buckets: p.buckets(n, arguments[0])}
	case slices.Contains(Periods, Period(name)) && len(arguments) == 1:
		field := p.fieldNamed(n, arguments[0])
		p.checkTimeField(n, field, name+"()")
		return Part{Kind: PartPeriod, Field: field, Period: Period(name)}
	}
	p.fail(n, "{%s} is none of hash(field, buckets), random(buckets), or minute, hour, day, week, month "+
		"or year(field)", inner)
	return Part{Field: NoField}
}

func (p *parser) buckets(n *document.Node, text string) int {
	buckets, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil || buckets < 1 || buckets > MaxBuckets {
		p.fail(n, "%q is not a bucket count from 1 to %d", strings.TrimSpace(text), MaxBuckets)
		return 1
	}
	return buckets
}

// longest bounds the bytes of a template's values.
func (p *parser) longest(t Template) int {
	const longestFunction = len("2026-03-30T12:00")
	bytes := 0
	for _, part := range t.Parts {
		switch part.Kind {
		case PartText:
			bytes += len(part.Text)
		case PartField:
			spellings := p.scenario.Items.Fields[part.Field].spellings()
			bytes += len(slices.MaxFunc(spellings, func(a, b string) int { return len(a) - len(b) }))
		default:
			bytes += longestFunction
		}
	}
	return bytes
}
