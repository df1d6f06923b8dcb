package anonymize

import (
	"path"
	"regexp"
	"strings"

	"cosmos-loadgen/internal/list"
)

var (
	templateToken = regexp.MustCompile(`(?:\{\{|\}\}|[^{}])+|\{[^{}]*\}|[{}]`)
	// placeholder has a field as its group, alone or as a function's first argument.
	placeholder  = regexp.MustCompile(`^\{\s*(?:(?i:random)\s*\(|(?:\w+\s*\()?([^,)}]*))`)
	braceEscapes = strings.NewReplacer("{{", "{", "}}", "}")
	braceEscaper = strings.NewReplacer("{", "{{", "}", "}}")
	// literalWords is a stretch of text without the punctuation at its ends.
	literalWords = regexp.MustCompile(`(?s)[\pL\pM\pN\p{So}](?:.*[\pL\pM\pN\p{So}])?`)

	traceFormat = regexp.MustCompile(`(?i)(\.(csv|tsv|jsonl?|ndjson))?(\.gz)?$`)
)

// template keeps a path or the placeholders. The text between them is part of every value that it makes.
func (a *aliases) template(template string) string {
	if strings.HasPrefix(template, "/") && !strings.Contains(template, "{") {
		return a.field(template)
	}
	return templateToken.ReplaceAllStringFunc(template, func(token string) string {
		if token[0] == '{' && !strings.HasPrefix(token, "{{") {
			a.learnField(placeholder.FindStringSubmatch(token)[1])
			return a.text(token)
		}
		return braceEscaper.Replace(a.literal(braceEscapes.Replace(token)))
	})
}

// format keeps only the place of a generated value's number.
func (a *aliases) format(pattern string) string {
	return strings.Join(list.Map(strings.Split(pattern, "{n}"), a.literal), "{n}")
}

// literal keeps the punctuation of part of a value, and aliases the rest.
func (a *aliases) literal(text string) string {
	if a.isLearning() {
		return text // numbers are given out once it is known which parts are values
	}
	return a.replace(text, func(unknown string) string {
		return literalWords.ReplaceAllStringFunc(unknown, func(words string) string {
			return a.numbered("text-", words)
		})
	})
}

// traceFile keeps only a trace's format.
func (a *aliases) traceFile(file string) string {
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	a.hide(base, hidden)
	return "trace" + traceFormat.FindString(base)
}
