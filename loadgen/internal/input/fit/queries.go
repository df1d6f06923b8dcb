package fit

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
	"cosmos-loadgen/loadgen/internal/input/keytext"
	"cosmos-loadgen/loadgen/internal/input/recording"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/input/table"
)

// Query is one of the user's saved queries.
type Query struct {
	*sql.Query
	// Name may be another query's too. Place is its file and line.
	Name, Place string
	// Generalized marks one whose literal ids became parameters.
	Generalized bool
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// ReadQueries reads a file of queries, and reports the faults of all of them.
func ReadQueries(path string) ([]Query, error) {
	data, err := table.ReadText(path)
	if err != nil {
		return nil, err
	}
	text := lineEnds.Replace(string(data))
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			return nil, fmt.Errorf("%s:%d: this is not UTF-8 text; save the file as UTF-8", path, i+1)
		}
	}
	var queries []Query
	var errs []error
	for _, saved := range sql.Split(text) {
		place := fmt.Sprintf("%s:%d", path, saved.Line)
		parsed, err := saved.Parse()
		switch fault, isPlaced := errors.AsType[*sql.Error](err); {
		case isPlaced:
			errs = append(errs, fmt.Errorf("%s:%d: column %d: %s", path, fault.Line, fault.Column, fault.Cause))
		case err != nil || len(parsed.Filter) == 0:
			errs = append(errs, fmt.Errorf("%s: column %d: this query can match no item: it has no FROM, "+
				"or its filter contradicts itself", place, saved.Column))
		default:
			general := recording.WithIDsAsParameters(parsed)
			name := cmp.Or(nameOfComment(saved.Name), recording.QueryName(parsed))
			queries = append(queries, Query{general, name, place, general.Text != parsed.Text})
		}
	}
	if len(queries)+len(errs) == 0 {
		return nil, fmt.Errorf("%s:1: the file holds no query", path)
	}
	return queries, errors.Join(errs...)
}

// nameOfComment is empty for a comment that is too long to be a name.
func nameOfComment(comment string) string {
	const longest = 48
	name := strings.Trim(keytext.Name(comment), "-")
	if utf8.RuneCountInString(name) > longest {
		return ""
	}
	return name
}

// guessedQueryShare is the queries' part of the traffic where nothing tells it.
const guessedQueryShare = 0.8

// yieldToQueries returns the share of a log's queries, which the user's own replace. Where it has none, the other
// shares shrink to make room.
func yieldToQueries(words []string, shares []float64) float64 {
	logged := 0.0
	for i, word := range words {
		if kind, _ := kindIn(word); kind == scenario.Query {
			logged += shares[i]
		}
	}
	if logged > 0 {
		return logged
	}
	for i := range shares {
		shares[i] *= 1 - guessedQueryShare
	}
	return guessedQueryShare
}

// addQueries shares a part of the traffic evenly. taken holds the names of the other operations.
func (d *draft) addQueries(operations *document.Node, share float64, taken []string) {
	d.mark("operations")
	operations.Remark("The queries' shares are guesses. Add your point reads and updates too, as in",
		"open: {kind: read, share: 20%, knows: [id]}")
	for _, q := range d.own.Queries {
		name := keytext.Numbered(q.Name, func(name string) bool { return table.Match(taken, name) >= 0 })
		taken = append(taken, name)
		text := document.Text(q.Text)
		if q.Generalized {
			text.Comment("its ids were taken as examples, and are parameters here")
		}
		query := document.BlockMap().Add("share", percent(share/float64(len(d.own.Queries))))
		operations.Add(name, query.Add("sql", text))
	}
}

// isSought reports whether a query gives a field's value, and so could name a key made of it.
func (p *Profile) isSought(f *Field) bool {
	for _, q := range p.own.Queries {
		for _, alternative := range q.Filter {
			if slices.ContainsFunc(alternative.Equal, func(e sql.Equality) bool { return p.fieldAt(e.Path) == f }) {
				return true
			}
		}
	}
	return false
}
