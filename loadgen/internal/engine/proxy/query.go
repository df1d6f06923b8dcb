package proxy

import (
	"net/http"
	"slices"
	"sync"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/recording"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// query is a parsed text, with what identifies and names its operation.
type query struct {
	*sql.Query
	shape, name string
}

// queryCache spares the parser, and starts afresh when it is full.
type queryCache struct {
	mutex  sync.Mutex
	parsed map[string]*query
	bytes  int
}

// get returns nil for a text that does not parse.
func (c *queryCache) get(text string) *query {
	const mostBytes = 256 * cosmos.KB
	c.mutex.Lock()
	q := c.parsed[text]
	c.mutex.Unlock()
	if q != nil {
		return q
	}
	parsed, err := sql.Parse(text)
	if err != nil {
		return nil
	}
	q = &query{parsed, recording.Shape(text), recording.QueryName(parsed)}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.parsed == nil || c.bytes > mostBytes {
		c.parsed, c.bytes = map[string]*query{}, 0
	}
	c.parsed[text] = q
	c.bytes += len(text)
	return q
}

// readQuery takes a read of the whole feed for the query that it equals.
func (c *call) readQuery(cache *queryCache) error {
	body := struct {
		Text       string `json:"query"`
		Parameters []struct {
			Name  string `json:"name"`
			Value any    `json:"value"`
		} `json:"parameters"`
	}{Text: "SELECT * FROM c"}
	if c.Method == http.MethodPost && !decode(c.body, &body) {
		return errUnreadable
	}
	if len(body.Text) > sql.MaxLength {
		return limitError("The SQL query text exceeded the maximum limit of 524288 characters.")
	}
	c.query = cache.get(body.Text)
	if c.query == nil {
		return unknownError("queries that could not be parsed")
	}
	c.kind, c.params = scenario.Query, sql.Params{}
	c.service = c.container.policy.Serve(c.query.Query)
	c.loadsMatches = design.LoadsMatches(c.container.policy, c.query.Query)
	c.continued = c.Header.Get(continuationHeader) != ""
	for _, parameter := range body.Parameters {
		c.params[parameter.Name] = parameter.Value
	}
	return nil
}

// queriedKeys returns the key values that a query visits, all of one depth. At a depth of 0 it visits everything.
func (c *call) queriedKeys() [][]cosmos.Value {
	levels, named := len(c.container.key), [][]cosmos.Value{c.key}
	if len(c.key) == levels {
		return named
	}
	route, err := c.query.Route(c.container.key, c.params)
	if err != nil || route.All {
		return named
	}
	if len(route.Keys) == 0 {
		return [][]cosmos.Value{make([]cosmos.Value, levels)} // one partition still has to say so
	}
	depth := len(slices.MinFunc(route.Keys, func(a, b []any) int { return len(a) - len(b) }))
	if depth < len(c.key) {
		return named
	}
	return list.Map(route.Keys, func(key []any) []cosmos.Value { return list.Map(key[:depth], cosmos.ValueOf) })
}

func (c *call) routeQuery() {
	keys := c.queriedKeys()
	depth := len(keys[0])
	step := design.Call{Work: cosmos.Work{Depth: depth}}
	for i := 0; i < len(keys) && depth > 0; i++ {
		addTarget(&step, keys[i])
	}
	switch {
	case depth == 0:
		step.Scope = cosmos.ScopeAll
	case depth < len(c.container.key):
		step.Scope = cosmos.ScopePrefixes
	default:
		step.Scope = cosmos.ScopeValues
	}
	c.access.Route = step.QueryRoute()
	c.access.Calls = []design.Call{step}
}
