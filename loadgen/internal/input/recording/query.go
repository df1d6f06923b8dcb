package recording

import (
	"regexp"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
)

const quoted = `'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"`

// literalOrName matches a literal as its first group, and passes over the names that could be taken for one.
var literalOrName = regexp.MustCompile(
	`[\pL_@][\pL\w]*(?:\[\s*(?:` + quoted + `|\d+)\s*\])*|--.*|(` + quoted + `|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?)`)

// replaceLiterals rewrites a query's strings and numbers, which it counts from 0.
func replaceLiterals(text string, replace func(i int, literal string) string) string {
	var out strings.Builder
	done, count := 0, 0
	for _, match := range literalOrName.FindAllStringSubmatchIndex(text, -1) {
		if start, end := match[2], match[3]; start >= 0 {
			out.WriteString(text[done:start] + replace(count, text[start:end]))
			done = end
			count++
		}
	}
	return out.String() + text[done:]
}

// QueryName says what a query does, as in list-by-customerId-sorted-by-total.
func QueryName(q *sql.Query) string {
	name := "list"
	if len(q.Aggregates) > 0 {
		name = strings.ToLower(q.Aggregates[0].Function)
	}
	if words := NameOfPaths(q.FilterPaths()); words != "" {
		name += "-by-" + words
	} else {
		name += "-all"
	}
	if len(q.OrderBy) > 0 && q.OrderBy[0].Path != "" {
		name += "-sorted-by-" + NameOfPaths([]sql.Path{q.OrderBy[0].Path})
	}
	return name
}

var unfitForName = regexp.MustCompile(`[^\pL\d_]+`)

// NameOfPaths joins the last words of the first few paths.
func NameOfPaths(paths []sql.Path) string {
	const mostWords = 3
	var words []string
	for _, path := range paths {
		word := ""
		for _, segment := range path.Segments() {
			plain := unfitForName.ReplaceAllString(segment, "")
			if _, err := strconv.Atoi(plain); plain != "" && err != nil {
				word = plain
			}
		}
		words = append(words, word)
	}
	words = list.Distinct(list.NonEmpty(words...))
	return strings.Join(list.First(words, mostWords), "-")
}

// Properties returns the names that lead to a path, or nil if it is the item itself or goes through an array.
func Properties(path sql.Path) []string {
	var names []string
	for _, segment := range path.Segments() {
		if strings.HasPrefix(segment, "[") {
			return nil
		}
		if name, err := strconv.Unquote(segment); err == nil {
			segment = name
		}
		names = append(names, segment)
	}
	return names
}
