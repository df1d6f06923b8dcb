package scenario

import (
	"cmp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
)

func (p *parser) readDesigns(n *document.Node) {
	s := p.scenario
	for _, e := range p.entries(n, MaxKeys) {
		if s.Lists(e.Key.Text) {
			p.fail(e.Key, "a key and a design are both named %q", e.Key.Text)
		}
		s.Designs = append(s.Designs, p.readDesign(e.Key.Text, e.Value))
	}
	switch {
	case n == nil:
	case len(s.Designs) > MaxKeys:
		p.fail(n, "there are %d keys and designs; the most is %d", len(s.Designs), MaxKeys)
	case n.Kind == document.MapKind && len(n.Entries) == 0:
		p.fail(n, "designs lists no design to try")
	}
}

// WithDesigns reads the scenario's settings again, with these designs in place of its own and of its keys.
func (s *Scenario) WithDesigns(designs *document.Node) (*Scenario, error) {
	root := document.Map().Add("designs", designs).Over(s.root.Without("keys", "chosen"))
	return s.readAgain(&Scenario{File: s.File, Text: s.Text, Set: s.Set}, func(p *parser) { p.readScenario(root) })
}

// readAgain reads into another scenario, which keeps this one's seed and its trace's file.
func (s *Scenario) readAgain(into *Scenario, read func(*parser)) (*Scenario, error) {
	p := newParser(s.File, into)
	p.known = s.Trace
	read(p)
	if len(p.errs) > 0 {
		return nil, p.errs
	}
	p.scenario.Seed = s.Seed
	return p.scenario, nil
}

func (p *parser) readDesign(name string, n *document.Node) *Design {
	before := len(p.errs)
	p.settings(n, "design")
	containers := p.require(n, "containers")
	// Their order decides which one owns an item.
	entries := document.InWrittenOrder(p.entries(containers, MaxContainers))
	names := list.Map(entries, func(e document.Entry) string { return e.Key.Text })
	d := &Design{Name: name, Operations: map[int]Operation{}}
	for _, e := range entries {
		d.Containers = append(d.Containers, p.readPlacement(e, names))
	}
	if len(p.errs) == before && containers != nil && p.checkCopies(d, entries) {
		p.checkOwners(name, d, containers, p.readTypes(n.Get("without")))
		p.readSettings(d, entries, n.Get("database"))
	}
	p.readChangedOperations(d, n.Get("operations"))
	if len(p.errs) == before && containers != nil {
		p.checkReadsIn(name, d, n.Get("operations"))
		p.checkWithout(d, n.Get("without"))
	}
	return d
}

// readPlacement reads what a container holds, and under which key.
func (p *parser) readPlacement(e document.Entry, names []string) NamedContainer {
	n, types := e.Value, p.scenario.Items.Types
	p.settings(n, "named_container")
	c := NamedContainer{
		Types: slices.Repeat([]bool{true}, len(types)), Source: NoContainer,
		Bytes: p.itemSize(n.Get("size"), 0), Indexed: p.indexed(n.Get("indexed"), -1),
	}
	c.Key.Name = e.Key.Text
	if key := p.require(n, "key"); key != nil {
		c.Key = p.readLevels(e.Key.Text, key)
	}
	if listed := n.Get("types"); listed != nil && !p.scenario.Items.Typed() {
		p.fail(listed, "%s lists types, but items.types declares none", e.Key.Text)
		return c
	}
	if listed := n.Get("types"); listed != nil {
		c.Types = p.readTypes(listed)
	}
	c.Only = p.readOnly(n.Get("only"))
	copyOf, indexOf := n.Get("copy_of"), n.Get("index_of")
	switch {
	case copyOf != nil && indexOf != nil:
		p.fail(n, "%s has both copy_of and index_of; give one", e.Key.Text)
	case indexOf != nil && (n.Get("types") != nil || c.Only != nil):
		p.fail(n, "%s is an index, which holds every item of its source; for a part of them, use copy_of", e.Key.Text)
	case copyOf != nil || indexOf != nil:
		c.Source = p.oneOf(cmp.Or(copyOf, indexOf), "container of this design", names)
		c.Index = indexOf != nil
	}
	return c
}

func (p *parser) readOnly(n *document.Node) *Only {
	entries := p.entries(n, 1)
	if len(entries) == 0 {
		if n != nil && n.Kind == document.MapKind {
			p.fail(n, "only needs a field and its values, as in {tenantId: [contoso]}")
		}
		return nil
	}
	only := &Only{Field: p.field(entries[0].Key)}
	if only.Field == NoField {
		return nil
	}
	field := &p.scenario.Items.Fields[only.Field]
	for _, item := range p.list(entries[0].Value) {
		value := literal(item)
		switch {
		case !p.isScalar(item):
		case field.Kind == FieldIsColumn:
			value = p.columnCase(only.Field, item)
			field.addNamed([]Share{{Value: value}})
		case !slices.Contains(field.Named, value):
			p.fail(item, "only names %s, which is not among the hot or listed values of %s", value.JSON(), field.Name)
		}
		only.Values = append(only.Values, value)
	}
	if len(only.Values) == 0 {
		p.fail(n, "only lists no value of %s", field.Name)
	}
	return only
}

// checkCopies refuses a circle, and narrows each copy to the types that its source holds.
func (p *parser) checkCopies(d *Design, entries []document.Entry) bool {
	for i := range d.Containers {
		c := &d.Containers[i]
		chain := []string{c.Key.Name}
		for at := c.Source; at != NoContainer && len(chain) <= len(d.Containers); at = d.Containers[at].Source {
			source := &d.Containers[at]
			chain = append(chain, source.Key.Name)
			if at == i {
				p.fail(entries[i].Value, "the copies form a circle: %s", strings.Join(chain, " -> "))
				return false
			}
			for t := range c.Types {
				if c.Types[t] && !source.Types[t] && entries[i].Value.Get("types") != nil {
					p.fail(entries[i].Value.Get("types"), "%s copies the type %s, which %s does not hold",
						c.Key.Name, p.scenario.Items.Types[t].Name, source.Key.Name)
				}
				c.Types[t] = c.Types[t] && source.Types[t]
			}
		}
		if c.Index && d.Containers[c.Source].Index {
			p.fail(entries[i].Value, "%s is an index of an index, which Cosmos DB does not allow", c.Key.Name)
		}
	}
	return true
}

// checkOwners sees that every item has one owner: the first container that matches it. The types that are taken
// already have none.
func (p *parser) checkOwners(name string, d *Design, n *document.Node, taken []bool) {
	for i := range d.Containers {
		c := &d.Containers[i]
		if !c.Owns() {
			continue
		}
		for t := range taken {
			c.Types[t] = c.Types[t] && !taken[t]
			taken[t] = taken[t] || c.Types[t] && c.Only == nil
		}
		if !slices.Contains(c.Types, true) {
			p.fail(n.Get(c.Key.Name), "%s would hold nothing, since the containers before it take all its items; "+
				"for a second copy of them, give it copy_of or index_of", c.Key.Name)
		}
	}
	// A copy holds no more than its source turned out to.
	for range d.Containers {
		for i := range d.Containers {
			c := &d.Containers[i]
			if c.Owns() {
				continue
			}
			source := &d.Containers[c.Source]
			c.Bytes = cmp.Or(c.Bytes, source.Bytes)
			for t := range taken {
				c.Types[t] = c.Types[t] && source.Types[t]
			}
		}
	}
	for t, itemType := range p.scenario.Items.Types {
		switch {
		case taken[t]:
		case itemType.Name == "":
			p.fail(n, "%s leaves some items without a container; add one with no only, copy_of or index_of", name)
		default:
			p.fail(n, "%s leaves items of the type %s without a container; add one that holds it, with no only", name,
				itemType.Name)
		}
	}
}
