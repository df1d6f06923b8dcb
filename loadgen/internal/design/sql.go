package design

import (
	"fmt"
	"slices"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// KeyValues returns, for each level of the key that a query names, the different values that it has there.
func (c *Call) KeyValues() [][]cosmos.Value {
	levels := make([][]cosmos.Value, c.Depth)
	for _, name := range c.Names {
		for level, value := range cosmos.Decode(name.Encoded) {
			levels[level] = append(levels[level], value)
		}
	}
	return list.Map(levels, list.Distinct)
}

// KeyedSQL is the user's query as the application would send it under one key.
type KeyedSQL struct {
	Text string
	// Parameters names, for each level of the key, those that were added: one for each of its values, or none.
	Parameters [][]string
}

// KeySQL adds to a query a filter on each level of the key that the caller can name, and the text does not.
// values are a call's KeyValues, of which only the counts matter, and whether one is missing.
func KeySQL(query *sql.Query, key *scenario.Key, values [][]cosmos.Value) KeyedSQL {
	keyed := KeyedSQL{Parameters: make([][]string, len(values))}
	prefix := "@key"
	for strings.Contains(query.Text, prefix) {
		prefix += "_"
	}
	for level, own := range values {
		path := scenario.PathOf(key.Levels[level].Property)
		// No parameter can hold a missing value. The user's own filter chooses the items, so this one can go.
		if fixes(query, path) || slices.Contains(own, cosmos.Value{}) {
			continue
		}
		names := make([]string, len(own))
		for i := range names {
			names[i] = fmt.Sprintf("%s%d_%d", prefix, level+1, i+1)
		}
		// Where FROM gives the item no name there can be no filter on it, and only the request names the partition.
		if filtered, err := query.WithFilter(path, names...); err == nil {
			query, keyed.Parameters[level] = filtered, names
		}
	}
	keyed.Text = query.Text
	return keyed
}

// fixes reports whether every alternative of a query lists the values at a path.
func fixes(query *sql.Query, path sql.Path) bool {
	return !slices.ContainsFunc(query.Filter, func(a sql.Alternative) bool {
		return !slices.ContainsFunc(a.Equal, func(e sql.Equality) bool { return e.Path == path })
	})
}
