package reports

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Printable makes users' text safe to show on one line. Control characters, line breaks and the marks that reorder
// text are spelled out, as in "\x1b" and "\u202e".
func Printable(text string) string {
	var out strings.Builder
	for _, c := range text {
		switch {
		case !isControl(c):
			out.WriteRune(c)
		case c < utf8.RuneSelf:
			fmt.Fprintf(&out, `\x%02x`, c)
		default:
			fmt.Fprintf(&out, `\u%04x`, c)
		}
	}
	return out.String()
}

func isControl(c rune) bool {
	return unicode.In(c, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp, unicode.Noncharacter_Code_Point)
}

// printableLines is Printable for text whose lines and tabs matter.
func printableLines(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n")
	return strings.Join(mapped(lines, Printable), "\n")
}

// paragraph is Printable for prose, whose line breaks mean nothing.
func paragraph(text string) string { return Printable(strings.Join(strings.Fields(text), " ")) }

// shorten cuts the middle out of text that is wider than width columns, since names often differ only at their end.
func shorten(text string, width int) string {
	total := uniseg.StringWidth(text)
	if total <= width {
		return text
	}
	tail := width / 3
	var head, end strings.Builder
	at := 0
	for letters := uniseg.NewGraphemes(text); letters.Next(); at += letters.Width() {
		if at+letters.Width() < width-tail {
			head.WriteString(letters.Str())
		} else if at >= total-tail {
			end.WriteString(letters.Str())
		}
	}
	return head.String() + "…" + end.String()
}

// shortName is a name as a sentence shows it.
func shortName(name string) string { return shorten(Printable(name), 60) }

func quoted(name string) string { return "“" + shortName(name) + "”" }

// valueText is a key value with its levels joined.
func valueText(levels []Value) string {
	return strings.Join(mapped(levels, func(v Value) string { return shortName(v.String()) }), " › ")
}

// valuePhrase names a key value inside a sentence.
func valuePhrase(levels []Value) string {
	switch {
	case len(levels) == 0:
		return "one key value"
	case len(levels) == 1 && levels[0] == MissingValue:
		return "the missing value"
	}
	return "“" + valueText(levels) + "”"
}

// listed joins names as a sentence does: "a, b and c". A long list is cut short.
func listed(names []string) string {
	const most = 5
	if len(names) > most {
		names = append(names[:most-1:most-1], fmt.Sprintf("%d more", len(names)-most+1))
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	return strings.Join(names[:len(names)-1], ", ") + " and " + names[len(names)-1]
}

// sentence makes a sentence of a clause that starts with a word of ours or a quotation mark.
func sentence(clause string) string {
	if clause == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + fullStop(clause)[size:]
}

func fullStop(text string) string { return strings.TrimSuffix(text, ".") + "." }

// mapped keeps a nil slice nil, because the result file tells null from [].
func mapped[T, U any](items []T, f func(T) U) []U {
	if items == nil {
		return nil
	}
	out := make([]U, len(items))
	for i, item := range items {
		out[i] = f(item)
	}
	return out
}

// present drops the sentences that did not apply.
func present(texts ...string) []string {
	var out []string
	for _, text := range texts {
		if text != "" {
			out = append(out, text)
		}
	}
	return out
}
