package anonymize

import (
	"regexp"
	"slices"
	"strings"
)

var (
	// fieldPart is one property in the name of a field or in the path of a key.
	fieldPart = regexp.MustCompile(`[^./"]+`)
	// plainProperty is named as programmers name one, unlike an address or an id that is the key of a map.
	plainProperty = regexp.MustCompile(`^[@$#]?[\pL\pM _-]*(?:\pN[\pL\pM _-]*){0,3}$`)

	pathSegment = regexp.MustCompile(`/(?:"(?:[^"\\]|\\.)*"|[^/"]+)`)
	// ownSegment is an array's element, or a property that every item has.
	ownSegment = regexp.MustCompile(`^(?:\[\d{0,3}\]|id|_ts)$`)
	// indexTerm is a path of a composite index, and the order that ends it.
	indexTerm = regexp.MustCompile(`(?s)(/.*?)( (?:ASC|DESC)(?:, |\)$))`)
)

// field is for the name of a field, or a key's path. It stays, but for the parts that look like data.
func (a *aliases) field(name string) string {
	a.learnField(name)
	return a.text(name)
}

func (a *aliases) learnField(name string) {
	if !a.isLearning() {
		return
	}
	parts := fieldPart.FindAllString(strings.TrimSpace(name), -1)
	holdsData := slices.ContainsFunc(parts, func(part string) bool { return !plainProperty.MatchString(part) })
	for i, part := range parts {
		// An address has dots of its own, so only the outermost property is sure to be no part of it.
		if holdsData && (i > 0 || !plainProperty.MatchString(part)) {
			a.hide(part, a.numbered("property-", part))
			continue
		}
		a.properties[part] = true
		for _, w := range word.FindAllString(part, -1) {
			a.fieldWords[strings.ToLower(w)] = true
		}
	}
}

// queryPath keeps only the properties that a field has too. Any other may be the key of a map, which is data.
func (a *aliases) queryPath(path string) string {
	if a.isLearning() {
		return path
	}
	var out strings.Builder
	for _, segment := range pathSegment.FindAllString(path, -1) {
		if property := segment[1:]; a.properties[property] || ownSegment.MatchString(property) {
			out.WriteString(a.text(segment))
		} else {
			out.WriteString("/" + a.numbered("property-", property))
		}
	}
	return out.String()
}

// compositeIndex is queryPath for text such as "(/a ASC, /b DESC)".
func (a *aliases) compositeIndex(index string) string {
	out := "("
	for _, term := range indexTerm.FindAllStringSubmatch(index, -1) {
		out += a.queryPath(term[1]) + term[2]
	}
	return out
}
