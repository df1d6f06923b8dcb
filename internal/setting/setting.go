// Package setting is the table of a scenario's settings. That is scenarios/scenario.schema.json, whose annotations,
// which start with x-, say what JSON Schema cannot.
package setting

import (
	"strings"
	"sync"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/scenarios"
)

// Top names the section that is the file itself. The others have their names in the schema's $defs.
const Top = "scenario"

// Section is a map of known settings.
type Section struct {
	// Settings are in the order in which messages list them.
	Settings []Setting
	// Takes (x-takes) lists the settings that go only with some kinds of operation, or forms of field, for each.
	Takes map[string][]string
}

// Setting is one line of the table.
type Setting struct {
	Name string
	// Section names the section that its maps are, if any.
	Section string
	// Words are all that the items of its list may be, if it has such a list.
	Words []string
	// Privacy (x-privacy) names what anonymizing does to its values. Without one the setting is dropped.
	Privacy string
	// NamePrivacy (x-names) is the same for the names, and is set where the setting maps a user's names to values.
	NamePrivacy string
	// OfStream (x-stream) marks one that makes the stream of operations, which no design may change.
	OfStream bool
	// NotDrawn (x-not-drawn) says why the crosscheck's random scenarios lack it.
	NotDrawn string
}

// Sections returns the whole table.
var Sections = sync.OnceValue(func() map[string]Section {
	root, _ := document.Read(scenarios.Schema) // it is ours, and tested
	sections := map[string]Section{Top: schema{root}.section(root)}
	for _, e := range root.Get("$defs").Entries {
		if e.Value.Get("properties") != nil {
			sections[e.Key.Text] = schema{root}.section(e.Value)
		}
	}
	return sections
})

// In returns one section.
func In(section string) Section { return Sections()[section] }

// Names lists the section's settings.
func (s Section) Names() []string {
	return list.Map(s.Settings, func(s Setting) string { return s.Name })
}

// Get returns a setting, which is zero if the section has none of that name.
func (s Section) Get(name string) Setting {
	for _, setting := range s.Settings {
		if setting.Name == name {
			return setting
		}
	}
	return Setting{}
}

type schema struct{ root *document.Node }

func (s schema) section(definition *document.Node) Section {
	section := Section{Takes: map[string][]string{}}
	for _, e := range definition.Get("properties").Entries {
		// A setting that refers to another has that one's annotations, unless it has its own.
		annotated := e.Value.Over(s.target(e.Value))
		section.Settings = append(section.Settings, Setting{
			Name:        e.Key.Text,
			Section:     s.sectionIn(e.Value),
			Words:       texts(e.Value.Get("items").Get("enum")),
			Privacy:     text(annotated.Get("x-privacy")),
			NamePrivacy: text(annotated.Get("x-names")),
			OfStream:    text(annotated.Get("x-stream")) == "true",
			NotDrawn:    text(annotated.Get("x-not-drawn")),
		})
	}
	if takes := definition.Get("x-takes"); takes != nil {
		for _, e := range takes.Entries {
			section.Takes[e.Key.Text] = texts(e.Value)
		}
	}
	return section
}

// target returns what a schema's $ref points to, labelled with its name, or nil.
func (s schema) target(n *document.Node) *document.Node {
	target := s.root
	for step := range strings.SplitSeq(strings.TrimPrefix(text(n.Get("$ref")), "#/"), "/") {
		target = target.Get(step)
	}
	return target
}

// sectionIn finds the section that a schema allows: itself, as one of its choices, or in its list or map.
func (s schema) sectionIn(n *document.Node) string {
	switch {
	case n == nil:
		return ""
	case n.Get("properties") != nil:
		return n.Label
	}
	for _, inner := range append(items(n.Get("anyOf")), s.target(n), n.Get("items"), n.Get("additionalProperties")) {
		if section := s.sectionIn(inner); section != "" {
			return section
		}
	}
	return ""
}

func text(n *document.Node) string {
	if n == nil {
		return ""
	}
	return n.Text
}

func items(n *document.Node) []*document.Node {
	if n == nil {
		return nil
	}
	return n.Items
}

func texts(n *document.Node) []string { return list.Map(items(n), text) }
