// Package note holds what a run has to say beside its figures. A note is a code and its arguments until it is shown,
// so nothing has to recognise a sentence.
package note

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/list"
)

// Note is one remark.
type Note struct {
	Topic Topic `json:"topic"`
	Code  Code  `json:"code"`
	// Args fill the slots of the code's wording, in order.
	Args []string `json:"args,omitempty"`
	// Where is a line of the scenario or a shard, as in "Line 12".
	Where string `json:"where,omitempty"`
}

// Topic decides where a report shows a note.
type Topic string

// The topics.
const (
	Guess   Topic = "guess"
	Warning Topic = "warning"
	Problem Topic = "problem"
	Target  Topic = "target"
)

// Among returns the notes of this topic, or nil if there is none.
func (t Topic) Among(notes []Note) []Note {
	return list.Where(notes, func(n Note) bool { return n.Topic == t })
}

// Code names a kind of note.
type Code string

// Text is the code of a sentence that an earlier release stored without one.
const Text Code = "text"

// Slot says what an argument holds, and so what anonymizing must do to it.
type Slot string

// The slots.
const (
	Figure    Slot = "{figure}" // an amount, or words of our own
	Operation Slot = "{operation}"
	Field     Slot = "{field}"
	Data      Slot = "{data}" // whatever a server, the system or a user's file said
)

var slotPattern = regexp.MustCompile(`\{(?:figure|operation|field|data)\}`)

type definition struct {
	topic   Topic
	wording string
}

var definitions = map[Code]definition{Text: {wording: string(Data)}}

func (t Topic) define(code Code, wording string) Code {
	definitions[code] = definition{t, wording}
	return code
}

// With returns a note of this kind.
func (c Code) With(args ...string) Note {
	return Note{Topic: definitions[c].topic, Code: c, Args: args}
}

// Known is false for a code from a later release.
func (c Code) Known() bool { return definitions[c].wording != "" }

// Slots lists what each argument holds.
func (c Code) Slots() []Slot {
	return list.Map(slotPattern.FindAllString(definitions[c].wording, -1), func(slot string) Slot { return Slot(slot) })
}

// Plain returns a sentence as a note that has no code of its own.
func (t Topic) Plain(sentence string) Note {
	return Note{Topic: t, Code: Text, Args: []string{sentence}}
}

// Parse returns the note for a sentence that an earlier release stored without one.
func (t Topic) Parse(sentence string) Note {
	for _, code := range slices.Sorted(maps.Keys(definitions)) {
		if match := code.pattern().FindStringSubmatch(sentence); match != nil && definitions[code].topic == t {
			return code.With(match[1:]...)
		}
	}
	return t.Plain(sentence)
}

// pattern matches the code's wording. A figure must be a number, since anonymizing keeps it. Data matches nothing.
func (c Code) pattern() *regexp.Regexp {
	slots := strings.NewReplacer(`\{figure\}`, `([\d.,]+%?)`, `\{operation\}`, `(.+)`, `\{field\}`, `(.+)`)
	return regexp.MustCompile("^" + slots.Replace(regexp.QuoteMeta(definitions[c].wording)) + "$")
}

// String is the note in words.
func (n Note) String() string {
	args := n.Args
	text := slotPattern.ReplaceAllStringFunc(definitions[n.Code].wording, func(string) (arg string) {
		if len(args) > 0 {
			arg, args = args[0], args[1:]
		}
		return arg
	})
	if n.Where == "" {
		return text
	}
	return n.Where + ": " + text
}

// Equal reports whether two notes say the same.
func (n Note) Equal(other Note) bool { return n.Topic == other.Topic && n.String() == other.String() }

// Sentences puts notes in words.
func Sentences(notes []Note) []string { return list.Map(notes, Note.String) }

// Join puts notes in one paragraph.
func Join(notes []Note) string { return strings.Join(Sentences(notes), " ") }
