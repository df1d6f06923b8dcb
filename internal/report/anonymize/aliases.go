package anonymize

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/result"
)

// hidden stands for a place: a path, a host or a URL.
const hidden = "HIDDEN"

// distinctLength is the length from which a value is unlikely to be part of an unrelated word or number.
const distinctLength = 4

// aliases numbers real values in the order in which they are met, so that an alias tells nothing of its value.
type aliases struct {
	byValue map[result.Value]string
	// byText holds what to replace inside names and sentences.
	byText map[string]string
	// named holds the aliases of the values that the scenario spells out, and spelled their texts in order.
	named   map[string]string
	spelled []string
	// wholes holds the aliases of names and of the text in templates, which are not looked for elsewhere.
	wholes map[string]string
	// issued counts the aliases under each prefix.
	issued map[string]int
	// byInitial indexes byText by its first letter in lower case, longest first. It is nil until finishLearning.
	byInitial map[rune][]string
	// properties are those that the fields' names show, and fieldWords their words in lower case.
	properties, fieldWords map[string]bool

	scenarioName string
	// root is the scenario's text as a tree, or nil.
	root *document.Node
}

func newAliases() *aliases {
	return &aliases{
		byValue: map[result.Value]string{}, byText: map[string]string{}, named: map[string]string{},
		wholes:     map[string]string{},
		issued:     map[string]int{},
		properties: map[string]bool{}, fieldWords: map[string]bool{},
	}
}

// learnNamed learns a value that the scenario spells out.
func (a *aliases) learnNamed(v result.Value) {
	alias, isReal := a.alias(v)
	if _, known := a.named[v.String()]; isReal && !known {
		a.named[v.String()] = alias
		a.spelled = append(a.spelled, v.String())
	}
}

// namedValue goes by a value's text, which is how all of the scenario's settings spell it.
func (a *aliases) namedValue(text string) string {
	if slices.Contains([]string{"", "null", "true", "false"}, text) {
		return text
	}
	if _, known := a.named[text]; !known {
		spelled, _ := json.Marshal(text) // a string always has a JSON form
		a.learnNamed(result.Value(spelled))
	}
	return a.named[text]
}

// learnPlaces learns the hosts that a name or a label may mention.
func (a *aliases) learnPlaces(r *result.Result) {
	if endpoint, err := url.Parse(r.Target.Endpoint); err == nil {
		a.hide(endpoint.Hostname(), hidden)
		// An Azure account's name is also in its regional hosts.
		if account, domain, _ := strings.Cut(endpoint.Hostname(), "."); strings.Contains(domain, "azure") {
			a.hide(account, hidden)
		}
	}
}

func (a *aliases) hide(text, alias string) {
	if _, known := a.byText[text]; !known && strings.TrimSpace(text) != "" {
		a.byText[text] = alias
	}
}

// alias leaves alone the values that say nothing about anyone. A composite value is named after the named value in
// it, as "value-1.3", since the rest of it may be real too.
func (a *aliases) alias(v result.Value) (alias string, isReal bool) {
	if slices.Contains([]result.Value{result.MissingValue, "null", "true", "false", `""`}, v) {
		return "", false
	}
	// One value can be spelled with and without JSON escapes.
	text := v.String()
	if strings.HasPrefix(string(v), `"`) {
		v = result.Value(strconv.Quote(text))
	}
	if alias, known := a.byValue[v]; known {
		return alias, true
	}
	prefix, longest := "value-", 0
	for _, part := range a.spelled {
		at := strings.Index(text, part)
		if at >= 0 && part != text && len(part) > longest && standsAlone(text, at, at+len(part)) {
			prefix, longest = a.named[part]+".", len(part)
		}
	}
	a.issued[prefix]++
	alias = fmt.Sprint(prefix, a.issued[prefix])
	a.byValue[v] = alias
	// A small number is in a name, such as "phase 1" or "top-5", only by chance.
	if len(text) >= distinctLength || strings.Trim(text, "-.0123456789") != "" {
		a.hide(text, alias)
	}
	return alias, true
}

func (a *aliases) value(v result.Value) result.Value {
	if alias, isReal := a.alias(v); isReal {
		return result.Value(strconv.Quote(alias))
	}
	return v
}

func (a *aliases) isLearning() bool { return a.byInitial == nil }

// finishLearning ends the learning.
func (a *aliases) finishLearning() {
	// In a name, "Acme GmbH" may be "Acme-GmbH" or the like. These come last, so as not to take a real value's place.
	for _, text := range slices.Sorted(maps.Keys(a.byText)) {
		words := strings.FieldsFunc(text, func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsNumber(c) })
		if len(words) > 1 && strings.ContainsFunc(text, unicode.IsLetter) {
			for _, joint := range []string{"-", "_", ""} {
				a.hide(strings.Join(words, joint), a.byText[text])
			}
		}
	}
	a.byInitial = map[rune][]string{}
	longestFirst := func(x, y string) int { return cmp.Or(len(y)-len(x), strings.Compare(x, y)) }
	for _, text := range slices.SortedFunc(maps.Keys(a.byText), longestFirst) {
		initial, _ := utf8.DecodeRuneInString(text)
		a.byInitial[unicode.ToLower(initial)] = append(a.byInitial[unicode.ToLower(initial)], text)
	}
}

// text replaces the real values inside text, in any letter case. Short ones and numbers count only as whole words.
func (a *aliases) text(text string) string {
	return a.replace(text, func(rest string) string { return rest })
}

// replace is text, with each stretch between the real values passed through ofRest.
func (a *aliases) replace(text string, ofRest func(string) string) string {
	var out strings.Builder
	done := 0
	for at := range text {
		if at < done {
			continue
		}
		if secret := a.secretAt(text, at); secret != "" {
			end := at + len(secret)
			out.WriteString(ofRest(text[done:at]) + cmp.Or(a.byText[text[at:end]], a.byText[secret]))
			done = end
		}
	}
	return out.String() + ofRest(text[done:])
}

// secretAt returns the longest real value that starts at that place in text, or "".
func (a *aliases) secretAt(text string, at int) string {
	initial, _ := utf8.DecodeRuneInString(text[at:])
	for _, secret := range a.byInitial[unicode.ToLower(initial)] {
		end := at + len(secret)
		if end > len(text) || !strings.EqualFold(text[at:end], secret) {
			continue
		}
		if len(secret) >= distinctLength && !isDigits(secret) || standsAlone(text, at, end) {
			return secret
		}
	}
	return ""
}

func isDigits(text string) bool { return strings.Trim(text, "0123456789") == "" }

// standsAlone reports whether text[start:end] is a word or a number of its own. A capital starts a word,
// as in "salesUS".
func standsAlone(text string, start, end int) bool {
	breaksAt := func(at int) bool {
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at:])
		cased := func(c rune) bool { return unicode.IsLower(c) || unicode.IsUpper(c) }
		if unicode.IsDigit(before) {
			return !unicode.IsDigit(after)
		}
		return !cased(before) || !cased(after) || unicode.IsLower(before) && unicode.IsUpper(after)
	}
	return breaksAt(start) && breaksAt(end)
}
