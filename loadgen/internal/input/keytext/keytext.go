// Package keytext writes keys as a scenario file has them, for the commands that propose keys. scenario.ParseKey reads
// them back.
package keytext

import (
	"fmt"
	"regexp"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
)

var notInName = regexp.MustCompile(`[^\pL\pN]+`)

// Name makes text fit for a key's name, with a hyphen for whatever is neither letter nor digit.
func Name(text string) string { return notInName.ReplaceAllString(text, "-") }

// Path is the key that is just a field.
func Path(field string) string { return path(field).String() }

func path(field string) *document.Node {
	return document.Text("/" + strings.ReplaceAll(field, ".", "/"))
}

// Hierarchy is the key with a level for each field, which for one field is its Path.
func Hierarchy(fields ...string) string {
	if len(fields) == 1 {
		return Path(fields[0])
	}
	return document.List(list.Map(fields, path)...).String()
}

// Joined is the key that joins the values of its parts into one. A part is a field, or a function such as day(at).
func Joined(parts ...string) string {
	return document.Text("{" + strings.Join(parts, "}_{") + "}").String()
}

// Bucketed is the key that spreads each value of a field over so many buckets, by a hash of another field.
func Bucketed(field, by, buckets string) string {
	return document.Text("{" + field + "}-{hash(" + by + ", " + buckets + ")}").String()
}

// Numbered is the first of name, name-2, name-3 and so on that is not taken.
func Numbered(name string, taken func(string) bool) string {
	numbered := name
	for n := 2; taken(numbered); n++ {
		numbered = fmt.Sprint(name, "-", n)
	}
	return numbered
}
