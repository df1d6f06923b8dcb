package proxy

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
	"github.com/go-json-experiment/json/jsontext"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/cosmos/index"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// call is a request for items that the proxy understands.
type call struct {
	*exchange
	container   *container
	kind        scenario.Kind
	consistency cosmos.Consistency
	// key is what the key header names, which for a query may be nothing.
	key []cosmos.Value

	// members are the items of a point operation or a batch. A batch that is not atomic is bulk work.
	members []member
	atomic  bool

	query  *query
	params sql.Params
	// service and loadsMatches say what the index does for the query.
	service      index.Service
	loadsMatches bool
	// inScope is what is stored under the key values or prefixes that it names, or else everywhere.
	inScope holding
	// continued marks a query's later page, and results is its answer.
	continued bool
	results   []jsontext.Value

	access design.Access
	// fingerprint is the same for a request and its retries.
	fingerprint uint64
	attempt
	arrived time.Time
}

// member is one operation on one item.
type member struct {
	kind scenario.Kind
	id   string
	key  []cosmos.Value
	// document is the item, if it was sent or has been returned.
	document []byte
	// changes are a patch's paths, and unindexed counts those that the policy leaves out.
	changes   []sql.Path
	unindexed int
	shape
	// remembered marks an item that an earlier request has shown.
	remembered bool
	// status is 0 until the answer.
	status int
}

// unknownError says what a request is that the proxy passes on. limitError is a breach of the service's limits.
type (
	unknownError string
	limitError   string
)

func (e unknownError) Error() string { return string(e) }
func (e limitError) Error() string   { return string(e) }

const errUnreadable = unknownError("requests that could not be read")

var kindOfMethod = map[string]scenario.Kind{
	http.MethodGet: scenario.Read, http.MethodPut: scenario.Replace, http.MethodPatch: scenario.Patch,
	http.MethodDelete: scenario.Delete,
}

// readCall returns an unknownError or a limitError, if any.
func (p *Proxy) readCall(x *exchange, within *container) (*call, error) {
	c := &call{exchange: x, container: within, consistency: p.consistencyOf(x), key: parseKey(x.Header.Get(keyHeader))}
	if len(c.key) > len(within.key) {
		return nil, errUnreadable
	}
	var err error
	switch onFeed := len(x.path) == 5; {
	case x.path[4] == "sprocs":
		err = unknownError("stored procedures")
	case len(x.path) == 6 && kindOfMethod[x.Method] != "":
		c.kind = kindOfMethod[x.Method]
		err = c.addMember(member{kind: c.kind, id: x.path[5], key: c.key}, x.body)
	case onFeed && x.Method == http.MethodGet && x.Header.Get(changeFeedHeader) != "":
		err = unknownError("reads of the change feed")
	case onFeed && (x.Method == http.MethodGet || x.Method == http.MethodPost && x.isQuery()):
		err = c.readQuery(&p.queries)
	case !onFeed || x.Method != http.MethodPost:
		err = errUnreadable
	case x.flag(batchHeader):
		err = c.readBatch()
	default:
		c.kind = scenario.Create
		if x.flag(upsertHeader) {
			c.kind = scenario.Upsert
		}
		err = c.addMember(member{kind: c.kind, key: c.key}, x.body)
	}
	address := x.Method + x.URL.Path + x.Header.Get(keyHeader) + x.Header.Get(continuationHeader)
	c.fingerprint = xxhash.Sum64String(address) + xxhash.Sum64(x.body)
	return c, err
}

func (p *Proxy) consistencyOf(x *exchange) cosmos.Consistency {
	switch asked := x.Header.Get(consistencyHeader); {
	case asked == "BoundedStaleness":
		return cosmos.BoundedStaleness
	case asked != "":
		return cosmos.Consistency(strings.ToLower(asked))
	case p.config.Scenario != nil:
		return p.config.Scenario.Container.Consistency
	default:
		return cosmos.Session
	}
}

// parseKey returns nil for anything but an array.
func parseKey(header string) []cosmos.Value {
	var levels []any
	if header == "" || !decode([]byte(header), &levels) {
		return nil
	}
	return list.Map(levels, cosmos.ValueOf)
}

func (c *call) addMember(m member, body []byte) error {
	switch m.kind {
	case scenario.Read, scenario.Delete:
	case scenario.Create, scenario.Upsert, scenario.Replace:
		var document struct {
			ID string `json:"id"`
		}
		if !decode(body, &document) {
			return errUnreadable
		}
		m.id, m.document, m.shape = document.ID, body, c.container.shapeOf(body)
	case scenario.Patch:
		m.changes = patchedPaths(body)
		m.unindexed = len(m.changes) - len(list.Where(m.changes, c.container.policy.Indexed))
	default:
		return errUnreadable
	}
	switch {
	case len(m.id) > cosmos.MaxIDBytes:
		return limitError("The id is longer than 1023 bytes.")
	case slices.ContainsFunc(m.key, func(v cosmos.Value) bool { return len(v.Str) > cosmos.MaxKeyValueBytes }):
		return limitError("The partition key value is longer than 2048 bytes.")
	}
	// The levels that a request leaves out are missing, and a container without a key has that one value.
	m.key = append(m.key, make([]cosmos.Value, max(0, max(1, len(c.container.key))-len(m.key)))...)
	c.members = append(c.members, m)
	return nil
}

func patchedPaths(body []byte) []sql.Path {
	var patch struct {
		Operations []struct {
			Path string `json:"path"`
		} `json:"operations"`
	}
	decode(body, &patch)
	var paths []sql.Path
	for _, operation := range patch.Operations {
		if path, err := sql.ParsePath(operation.Path); err == nil && !slices.Contains(paths, path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func (c *call) readBatch() error {
	var operations []struct {
		Kind string         `json:"operationType"`
		ID   string         `json:"id"`
		Key  string         `json:"partitionKey"`
		Body jsontext.Value `json:"resourceBody"`
	}
	if !decode(c.body, &operations) || len(operations) == 0 {
		return unknownError("batches that are not JSON")
	}
	if len(operations) > cosmos.MaxBatchOperations {
		return limitError("Batch request has more operations than what is supported.")
	}
	c.kind, c.atomic = scenario.Batch, c.flag(atomicHeader)
	for _, operation := range operations {
		m := member{kind: scenario.Kind(strings.ToLower(operation.Kind)), id: operation.ID, key: c.key}
		if own := parseKey(operation.Key); own != nil && len(own) <= len(c.container.key) {
			m.key = own
		}
		if err := c.addMember(m, operation.Body); err != nil {
			return err
		}
	}
	return nil
}
