package export

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"cosmos-loadgen/internal/list"
)

// Expression is our own code, which stands unquoted among values.
type Expression string

// syntax is how Bicep or HCL writes a value.
type syntax struct {
	quote func(string) string
	// assign follows a property's name, and separator a list's element.
	assign, separator string
}

var (
	identifier    = regexp.MustCompile(`^[A-Za-z]\w*$`)
	notIdentifier = regexp.MustCompile(`\W+`)
)

var bicep = syntax{assign: ": ", quote: func(text string) string {
	return "'" + escaped(text, `'\$`, func(r rune) string {
		if strings.ContainsRune(`'\$`, r) {
			return `\` + string(r)
		}
		return fmt.Sprintf(`\u{%X}`, r)
	}) + "'"
}}

// An escaped $ or % starts no template, whatever stands around it.
var hcl = syntax{assign: " = ", separator: ",", quote: func(text string) string {
	return `"` + escaped(text, `"\$%`, unicodeEscape) + `"`
}}

func (s syntax) literal(value any) string {
	var lines string
	switch value := value.(type) {
	case string:
		return s.quote(value)
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case nil:
		return "null"
	case []any:
		for _, element := range value {
			lines += "\n" + s.literal(element) + s.separator
		}
		return "[" + indent("  ", lines) + "\n]"
	case object:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			written := name
			if !identifier.MatchString(name) || name == "for" {
				written = s.quote(name)
			}
			lines += "\n" + written + s.assign + s.literal(value[name])
		}
		return "{" + indent("  ", lines) + "\n}"
	default:
		return fmt.Sprint(value)
	}
}

// indent moves all lines but the first.
func indent(by, text string) string { return strings.ReplaceAll(text, "\n", "\n"+by) }

// symbol names a container in code. Its number keeps it from keywords and from its neighbours.
func symbol(name string, i int) string {
	words := notIdentifier.ReplaceAllString(name, "_")
	return strings.TrimRight(fmt.Sprint("container", i+1, "_", words), "_")
}

// escaped writes as printable ASCII whatever is not, and each character of special.
func escaped(text, special string, escape func(rune) string) string {
	var out strings.Builder
	for _, r := range text {
		if r < ' ' || r > '~' || strings.ContainsRune(special, r) {
			out.WriteString(escape(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// unicodeEscape is understood by C#, Python and HCL.
func unicodeEscape(r rune) string {
	switch {
	case r == '"' || r == '\\':
		return `\` + string(r)
	case r > 0xFFFF:
		return fmt.Sprintf(`\U%08x`, r)
	default:
		return fmt.Sprintf(`\u%04x`, r)
	}
}

// asciiJSON can stand in a comment of any language, whatever that takes for the end of a line.
func asciiJSON(value any) string {
	text, _ := json.Marshal(value) // it holds only what JSON can
	return escaped(string(text), "", func(r rune) string {
		units := list.Map(utf16.AppendRune(nil, r), func(unit uint16) string { return fmt.Sprintf(`\u%04x`, unit) })
		return strings.Join(units, "")
	})
}

func anys(texts []string) []any { return list.Map(texts, func(text string) any { return text }) }

func comments(mark string, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(mark + " " + line + "\n")
	}
	return out.String()
}
