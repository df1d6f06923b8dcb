// Package setting is the table of a scenario's settings. That is scenarios/scenario.schema.json, whose annotations,
// which start with x-, say what JSON Schema cannot.
package setting

import (
	"sync"

	"cosmos-loadgen/internal/list"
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
	Name string `json:"-"`
	// Section names the section that its maps are, if any.
	Section string `json:"-"`
	// Words are all that the items of its list may be, if it has such a list.
	Words []string `json:"-"`
	// Privacy names what anonymizing does to its values. Without one the setting is dropped.
	Privacy string `json:"x-privacy"`
	// NamePrivacy is the same for the names, and is set where the setting maps a user's names to values.
	NamePrivacy string `json:"x-names"`
	// OfStream marks one that makes the stream of operations, which no design may change.
	OfStream bool `json:"x-stream"`
	// NotDrawn says why the crosscheck's random scenarios lack it.
	NotDrawn string `json:"x-not-drawn"`
}

// Sections returns the whole table.
var Sections = sync.OnceValue(readSchema)

// In returns one section.
func In(section string) Section { return Sections()[section] }

// Names lists the section's settings.
func (s Section) Names() []string {
	return list.Map(s.Settings, func(s Setting) string { return s.Name })
}

// Get returns a setting, which is zero if the section has none of that name.
func (s Section) Get(name string) Setting {
	return list.Find(s.Settings, func(s Setting) bool { return s.Name == name })
}
