package export

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// Language is one in which a key can be computed. Its source is fixed but for a table of keys, whose constructors have
// the same names in every language.
type Language struct {
	source, comment string
	// entry formats a container's name and its levels.
	entry    string
	keywords map[cosmos.Kind]string
}

var (
	//go:embed keys.py.txt
	pythonSource string
	//go:embed keys.cs.txt
	csharpSource string
)

// The languages.
var (
	Python = Language{pythonSource, "#", "    %s: Key(%s),\n", map[cosmos.Kind]string{
		cosmos.Missing: "MISSING", cosmos.Null: "None", cosmos.False: "False", cosmos.True: "True",
	}}
	CSharp = Language{csharpSource, "//", "        { %s, new Key(%s) },\n", map[cosmos.Kind]string{
		cosmos.Missing: "Missing", cosmos.Null: "null", cosmos.False: "false", cosmos.True: "true",
	}}
)

// Keys is the code that computes the key of each of a design's containers. Each line of heading becomes a comment.
func (l Language) Keys(heading []string, whole *design.Design) string {
	var table strings.Builder
	tests := []string{
		"Test vectors, for a port to another language: one JSON object a line. In a key, {} is a missing value,",
		"and a random bucket is 0.",
	}
	for _, c := range whole.Containers {
		name := containerName(whole, c)
		writer := keyWriter{l, c.Scenario.Items.Fields}
		fmt.Fprintf(&table, l.entry, quote(name), strings.Join(list.Map(c.Key.Levels, writer.level), ", "))
		tests = append(tests, vectors(name, c.Key, writer.fields)...)
	}
	source := strings.Replace(l.source, "KEYS GO HERE\n", table.String(), 1)
	return comments(l.comment, heading) + source + "\n" + comments(l.comment, tests)
}

func quote(text string) string { return `"` + escaped(text, `"\`, unicodeEscape) + `"` }

func call(function string, arguments ...string) string {
	return function + "(" + strings.Join(arguments, ", ") + ")"
}

func path(names []string) string { return call("At", list.Map(names, quote)...) }

type keyWriter struct {
	Language
	fields []scenario.Field
}

func (w keyWriter) field(f scenario.FieldID) string { return path(w.fields[f].Path()) }

func (w keyWriter) level(level scenario.Level) string {
	rule := w.template(level.Else)
	if level.By != scenario.NoField {
		arguments := []string{w.field(level.By), rule}
		for _, c := range level.Cases {
			arguments = append(arguments, call("Case", w.value(c.Value), w.template(c.Template)))
		}
		rule = call("ByCase", arguments...)
	}
	if level.Computed() {
		return call("Stored", quote(level.Property[0]), rule)
	}
	return rule
}

func (w keyWriter) template(t scenario.Template) string {
	if t.Path {
		return call("Value", w.field(t.Parts[0].Field))
	}
	return call("Joined", list.Map(t.Parts, w.part)...)
}

func (w keyWriter) part(part scenario.Part) string {
	switch part.Kind {
	case scenario.PartField:
		return call("Value", w.field(part.Field))
	case scenario.PartPeriod:
		return call("Period", w.field(part.Field), quote(string(part.Period)))
	case scenario.PartHash:
		return call("Hash", w.field(part.Field), strconv.Itoa(part.Buckets))
	case scenario.PartRandom:
		return call("RandomBucket", strconv.Itoa(part.Buckets))
	default:
		return call("Text", quote(part.Text))
	}
}

func (w keyWriter) value(value cosmos.Value) string {
	switch value.Kind {
	case cosmos.String:
		return quote(value.Str)
	case cosmos.Number:
		return strconv.FormatFloat(value.Num, 'e', -1, 64)
	default:
		return w.keywords[value.Kind]
	}
}
