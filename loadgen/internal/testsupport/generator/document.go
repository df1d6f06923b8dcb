package generator

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Map is a YAML map in the order written. A value is a Map, a List, a string, an int, a float64 or a bool.
type Map []Entry

// Entry is one setting.
type Entry struct {
	Name  string
	Value any
}

// List is a YAML list.
type List []any

// Of makes a Map of names and values in turn.
func Of(pairs ...any) Map {
	m := Map{}
	for pair := range slices.Chunk(pairs, 2) {
		m = append(m, Entry{fmt.Sprint(pair[0]), pair[1]})
	}
	return m
}

// Get returns a setting, or nil.
func (m Map) Get(name string) any {
	if i := slices.IndexFunc(m, func(e Entry) bool { return e.Name == name }); i >= 0 {
		return m[i].Value
	}
	return nil
}

// Map returns a setting that is a map, or nil.
func (m Map) Map(name string) Map {
	inner, _ := m.Get(name).(Map)
	return inner
}

// With returns a copy with one setting replaced or added.
func (m Map) With(name string, value any) Map {
	m = slices.Clone(m)
	if i := slices.IndexFunc(m, func(e Entry) bool { return e.Name == name }); i >= 0 {
		m[i].Value = value
		return m
	}
	return append(m, Entry{name, value})
}

// Without returns a copy that lacks some settings.
func (m Map) Without(names ...string) Map {
	return slices.DeleteFunc(slices.Clone(m), func(e Entry) bool { return slices.Contains(names, e.Name) })
}

// YAML writes the map with a line for each field, operation and phase.
func (m Map) YAML() string {
	var text strings.Builder
	writeBlock(&text, m, "")
	return text.String()
}

func writeBlock(text *strings.Builder, m Map, indent string) {
	blocks := []string{"items", "fields", "types", "operations", "designs"}
	for _, e := range m {
		inner, isMap := e.Value.(Map)
		phases, isList := e.Value.(List)
		switch {
		case isMap && len(inner) > 0 && slices.Contains(blocks, e.Name):
			fmt.Fprintf(text, "%s%s:\n", indent, e.Name)
			writeBlock(text, inner, indent+"  ")
		case isList && len(phases) > 0 && e.Name == "load":
			text.WriteString("load:\n")
			for _, phase := range phases {
				fmt.Fprintf(text, "  - %s\n", flow(phase))
			}
		default:
			fmt.Fprintf(text, "%s%s: %s\n", indent, e.Name, flow(e.Value))
		}
	}
}

var plain = regexp.MustCompile(`^[\w/.%-]+$`)

func flow(value any) string {
	var parts []string
	switch value := value.(type) {
	case Map:
		for _, e := range value {
			parts = append(parts, e.Name+": "+flow(e.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case List:
		for _, item := range value {
			parts = append(parts, flow(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case string:
		if !plain.MatchString(value) {
			return strconv.Quote(value)
		}
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}
