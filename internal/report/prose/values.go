package prose

import (
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// ValueText is a key value with its levels joined.
func ValueText(levels []result.Value) string {
	return strings.Join(list.Map(levels, func(v result.Value) string { return format.ShortName(v.String()) }), " › ")
}

// ValuePhrase names a key value inside a sentence.
func ValuePhrase(levels []result.Value) string {
	switch {
	case len(levels) == 0:
		return "one key value"
	case len(levels) == 1 && levels[0] == result.MissingValue:
		return "the missing value"
	}
	return "“" + ValueText(levels) + "”"
}
