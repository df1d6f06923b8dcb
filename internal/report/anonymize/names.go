package anonymize

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	// word is a run of letters that no capital interrupts, as in "tenant" and "Id", or a number.
	word = regexp.MustCompile(`\p{Lu}?\p{Ll}[\p{Ll}\pM]*|[\p{Lu}\pM]+|[\p{Lo}\p{Lm}\p{Lt}\pM]+|\pN+`)
	// simpleName has no punctuation but that which joins words, and at most one short number.
	simpleName = regexp.MustCompile(`^[\pL\pM _-]*\pN{0,3}[\pL\pM _-]*$`)
	// likeAlias is a name that could be taken for another's alias.
	likeAlias = regexp.MustCompile(`^(?:name|operation)-\d+$`)
	// curveStep is what loadgen adds to a phase's name for each step of its curve.
	curveStep = regexp.MustCompile(`, (?:step \d{1,4}|(?:day \d{1,3} )?\d\d:\d\d)$`)
)

// name is for a key, a design, a container or a document type.
func (a *aliases) name(name string) string { return a.keepOrNumber("name-", name) }

func (a *aliases) operation(name string) string { return a.keepOrNumber("operation-", name) }

func (a *aliases) phase(name string) string {
	step := curveStep.FindString(name)
	return a.name(strings.TrimSuffix(name, step)) + step
}

// currency keeps a sign or a code.
func (a *aliases) currency(text string) string {
	if len([]rune(strings.TrimSpace(text))) <= len("USD") {
		return text
	}
	return a.name(text)
}

// keepOrNumber keeps a name only if each of its words is known to be public, or is a value that has an alias.
// Where the name came from does not matter, since a scenario that has been edited no longer says.
func (a *aliases) keepOrNumber(prefix, name string) string {
	if a.isLearning() {
		return name
	}
	var rest []string
	kept := a.replace(name, func(between string) string {
		rest = append(rest, between)
		return between
	})
	if a.isPublic(strings.Join(rest, " ")) && !likeAlias.MatchString(name) {
		return kept
	}
	return a.numbered(prefix, name)
}

func (a *aliases) isPublic(text string) bool {
	for _, w := range word.FindAllString(text, -1) {
		w = strings.ToLower(w)
		isNumber := !strings.ContainsFunc(w, unicode.IsLetter)
		if !isNumber && !a.isPublicWord(w) && !a.isPublicWord(strings.TrimSuffix(w, "s")) {
			return false
		}
	}
	return simpleName.MatchString(text)
}

func (a *aliases) isPublicWord(w string) bool {
	return slices.Contains(commonWords, w) || a.fieldWords[w]
}

// numbered gives each text under a prefix its own number.
func (a *aliases) numbered(prefix, text string) string {
	if _, known := a.wholes[prefix+text]; !known {
		a.issued[prefix]++
		a.wholes[prefix+text] = fmt.Sprint(prefix, a.issued[prefix])
	}
	return a.wholes[prefix+text]
}
