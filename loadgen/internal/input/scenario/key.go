package scenario

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

var levelSettings = []string{"by", "cases", "else"}

// Key is a candidate partition key. More than one level makes it hierarchical.
type Key struct {
	Name string
	// Expression is the key on one line, as it would stand in a scenario file.
	Expression string
	// Levels is empty for an entry of designs.
	Levels []Level
	// Design is set for an entry of designs, and for a key whose operations have steps.
	Design *Design
}

// Level is one path of the container's key definition. The value of By chooses among Cases; without By, or where no
// case fits, Else holds.
type Level struct {
	By    FieldID
	Cases []Case
	Else  Template
	// Property is where a document holds the level's value.
	Property []string
}

// Case is the template for the items whose Level.By field has one value.
type Case struct {
	Value    cosmos.Value
	Template Template
}

// Computed reports whether the application must write the level's value into a property of its own.
func (l *Level) Computed() bool { return l.By != NoField || !l.Else.Path }

// For returns the template for items whose By field has the given value.
func (l *Level) For(by cosmos.Value) *Template {
	for i := range l.Cases {
		if l.Cases[i].Value == by {
			return &l.Cases[i].Template
		}
	}
	return &l.Else
}

// Parts yields those of all the level's templates.
func (l *Level) Parts() iter.Seq[*Part] {
	return func(yield func(*Part) bool) {
		for i := -1; i < len(l.Cases); i++ {
			parts := l.Else.Parts
			if i >= 0 {
				parts = l.Cases[i].Template.Parts
			}
			for j := range parts {
				if !yield(&parts[j]) {
					return
				}
			}
		}
	}
}

// HasBuckets reports whether any of the key's values holds a field's hash.
func (k *Key) HasBuckets() bool {
	for i := range k.Levels {
		for part := range k.Levels[i].Parts() {
			if part.Kind == PartHash {
				return true
			}
		}
	}
	return false
}

var plainProperty = regexp.MustCompile(`^\w+$`)

var escapeProperty = strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace

// Paths is the container's partition key definition.
func (k *Key) Paths() []string {
	paths := make([]string, len(k.Levels))
	for i, level := range k.Levels {
		for _, name := range level.Property {
			if !plainProperty.MatchString(name) {
				name = `"` + escapeProperty(name) + `"`
			}
			paths[i] += "/" + name
		}
	}
	return paths
}

// ParseKey reads a key that the scenario does not list, written as it would be there.
func (s *Scenario) ParseKey(name, expression string) (Key, error) {
	p := &parser{file: name, scenario: s}
	var key Key
	if n := p.readYAML(expression); n != nil {
		key = p.readKey(name, n)
	}
	if len(p.errs) > 0 {
		return Key{}, p.errs
	}
	return key, nil
}

func (p *parser) readKeys(n *node) {
	for _, e := range p.entries(n, MaxKeys) {
		p.scenario.Keys = append(p.scenario.Keys, p.readKey(e.key.text, e.value))
	}
	if n != nil && n.kind == mapNode && len(n.entries) == 0 {
		p.fail(n, "keys lists no key to try")
	}
}

func (p *parser) readKey(name string, n *node) Key {
	key, s := p.readLevels(name, n), p.scenario
	if s.HasSteps() {
		key.Design = &Design{Containers: []NamedContainer{{
			Key: key, Container: s.Container, Types: slices.Repeat([]bool{true}, len(s.Items.Types)),
			Source: NoContainer, Indexed: -1,
		}}}
	}
	return key
}

func (p *parser) readLevels(name string, n *node) Key {
	key := Key{Name: name, Expression: oneLine(n)}
	levels := p.list(n)
	if len(levels) == 0 || len(levels) > cosmos.MaxLevels {
		p.fail(n, "%s has %d levels, and Cosmos DB allows 1 to %d", name, len(levels), cosmos.MaxLevels)
	}
	for i, source := range levels {
		level := p.readLevel(source)
		if level.Computed() {
			level.Property = p.computedProperty(i, len(levels))
		} else {
			level.Property = p.scenario.Items.Fields[level.Else.Parts[0].Field].Path()
		}
		if slices.ContainsFunc(key.Levels, func(other Level) bool {
			return slices.Equal(other.Property, level.Property)
		}) {
			p.fail(source, "%s has the level %s twice", name, source.text)
		}
		key.Levels = append(key.Levels, level)
	}
	return key
}

// computedProperty is pk, or pk1 to pk3 in a hierarchy, unless a field has that name.
func (p *parser) computedProperty(level, levels int) []string {
	name := "pk"
	if levels > 1 {
		name += strconv.Itoa(level + 1)
	}
	for slices.ContainsFunc(p.scenario.Items.Fields, func(f Field) bool { return f.Path()[0] == name }) {
		name += "_"
	}
	return []string{name}
}

func (p *parser) readLevel(n *node) Level {
	if n.kind != mapNode || len(n.entries) == 1 && n.entries[0].value.isBlank() {
		level := Level{By: NoField, Else: p.readKeyTemplate(n)}
		if t := level.Else; len(t.Parts) > 0 && t.Fields() == 0 && !t.IsRandom() {
			p.fail(n, "%q names no field; write a path such as /%s, or a template with {braces}", n.text, n.text)
		}
		return level
	}
	p.settings(n, levelSettings)
	items := &p.scenario.Items
	level := Level{By: p.field(p.require(n, "by"))}
	typeNames := namesOf(items.Types, func(t Type) string { return t.Name })
	for _, e := range p.entries(p.require(n, "cases"), maxNamed) {
		value := literal(e.key)
		switch {
		case level.By == NoField:
		case level.By == TypeField:
			p.oneOf(e.key, "type", typeNames)
			value = cosmos.Text(e.key.text)
		case items.Fields[level.By].Kind == FieldIsColumn:
			// A key that is read on its own leaves the scenario as it is, since others are using it.
			value = p.columnCase(level.By, e.key)
			if p.root != nil {
				items.Fields[level.By].addNamed([]Share{{Value: value}})
			}
		case !slices.Contains(items.Fields[level.By].Named, value):
			p.fail(e.key, "the case %s is not among the hot or listed values of %s",
				value.JSON(), items.Fields[level.By].Name)
		}
		level.Cases = append(level.Cases, Case{value, p.readKeyTemplate(e.value)})
	}
	if level.By == TypeField && len(level.Cases) >= len(typeNames) && n.get("else") == nil {
		level.Else = level.Cases[0].Template
	} else if otherwise := p.require(n, "else"); otherwise != nil {
		level.Else = p.readKeyTemplate(otherwise)
	}
	return level
}

func (p *parser) readKeyTemplate(n *node) Template {
	if n.kind == scalarNode && slices.Contains(p.scenario.Items.Names(AllFields), n.text) {
		p.fail(n, "write the field %s as the path /%s", n.text, strings.ReplaceAll(n.text, ".", "/"))
		return Template{}
	}
	t := p.readTemplate(n)
	if bytes := p.longest(t); bytes > cosmos.MaxKeyValueBytes {
		p.fail(n, "a value of this key can be %d bytes long, and Cosmos DB allows %d", bytes, cosmos.MaxKeyValueBytes)
	}
	return t
}

var plainScalar = regexp.MustCompile(`^[\w/.-]+$`)

// oneLine writes a node as YAML in flow style.
func oneLine(n *node) string {
	switch {
	case n.kind == listNode:
		return "[" + strings.Join(namesOf(n.items, oneLine), ", ") + "]"
	case n.kind == mapNode:
		return "{" + strings.Join(namesOf(n.entries, func(e entry) string {
			return oneLine(e.key) + ": " + oneLine(e.value)
		}), ", ") + "}"
	case plainScalar.MatchString(n.text) && literal(n) == literal(&node{text: n.text}):
		return n.text
	default:
		return strconv.Quote(n.text)
	}
}
