package scenario

import (
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// Key is a candidate partition key. More than one level makes it hierarchical.
type Key struct {
	Name string
	// Expression is the key on one line, as it would stand in a scenario file.
	Expression string
	Levels     []Level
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
func (s *Scenario) ParseKey(name, expression string) (*Design, error) {
	p := newParser(name, s)
	var key *Design
	if n := p.readYAML(expression); n != nil {
		key = s.KeyDesign(p.readLevels(name, n))
	}
	if len(p.errs) > 0 {
		return nil, p.errs
	}
	return key, nil
}

func (p *parser) readKeys(n *document.Node) {
	for _, e := range p.entries(n, MaxKeys) {
		p.scenario.Designs = append(p.scenario.Designs, p.scenario.KeyDesign(p.readLevels(e.Key.Text, e.Value)))
	}
	if n != nil && n.Kind == document.MapKind && len(n.Entries) == 0 {
		p.fail(n, "keys lists no key to try")
	}
}

func (p *parser) readLevels(name string, n *document.Node) Key {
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
			p.fail(source, "%s has the level %s twice", name, source.Text)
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

func (p *parser) readLevel(n *document.Node) Level {
	if n.Kind != document.MapKind || len(n.Entries) == 1 && n.Entries[0].Value.IsBlank() {
		level := Level{By: NoField, Else: p.readKeyTemplate(n)}
		if t := level.Else; len(t.Parts) > 0 && t.Fields() == 0 && !t.IsRandom() {
			p.fail(n, "%q names no field; write a path such as /%s, or a template with {braces}", n.Text, n.Text)
		}
		return level
	}
	p.settings(n, "level")
	items := &p.scenario.Items
	level := Level{By: p.field(p.require(n, "by"))}
	typeNames := items.typeNames()
	for _, e := range p.entries(p.require(n, "cases"), maxNamed) {
		value := literal(e.Key)
		switch {
		case level.By == NoField:
		case level.By == TypeField:
			p.oneOf(e.Key, "type", typeNames)
			value = cosmos.Text(e.Key.Text)
		case items.Fields[level.By].Kind == FieldIsColumn:
			// A key that is read on its own leaves the scenario as it is, since others are using it.
			value = p.columnCase(level.By, e.Key)
			if p.root != nil {
				items.Fields[level.By].addNamed([]Share{{Value: value}})
			}
		case !slices.Contains(items.Fields[level.By].Named, value):
			p.fail(e.Key, "the case %s is not among the hot or listed values of %s",
				value.JSON(), items.Fields[level.By].Name)
		}
		level.Cases = append(level.Cases, Case{value, p.readKeyTemplate(e.Value)})
	}
	if level.By == TypeField && len(level.Cases) >= len(typeNames) && n.Get("else") == nil {
		level.Else = level.Cases[0].Template
	} else if otherwise := p.require(n, "else"); otherwise != nil {
		level.Else = p.readKeyTemplate(otherwise)
	}
	return level
}

func (p *parser) readKeyTemplate(n *document.Node) Template {
	if n.Kind == document.ScalarKind && slices.Contains(p.scenario.Items.Names(AllFields), n.Text) {
		p.fail(n, "write the field %s as the path /%s", n.Text, strings.ReplaceAll(n.Text, ".", "/"))
		return Template{}
	}
	t := p.readTemplate(n)
	if bytes := p.longest(t); bytes > cosmos.MaxKeyValueBytes {
		p.fail(n, "a value of this key can be %d bytes long, and Cosmos DB allows %d", bytes, cosmos.MaxKeyValueBytes)
	}
	return t
}

var plainScalar = regexp.MustCompile(`^[\w/.-]+$`)

// oneLine writes a node in flow style, the same however its scalars were quoted.
func oneLine(n *document.Node) string {
	switch {
	case n.Kind != document.ScalarKind:
		return n.Flow(oneLine)
	case plainScalar.MatchString(n.Text) && n.Value() == document.Plain(n.Text).Value():
		return n.Text
	default:
		return strconv.Quote(n.Text)
	}
}
