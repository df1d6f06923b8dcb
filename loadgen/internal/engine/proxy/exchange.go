package proxy

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The headers of requests, in the form in which net/http keeps them.
const (
	keyHeader          = "X-Ms-Documentdb-Partitionkey"
	queryHeader        = "X-Ms-Documentdb-Isquery"
	planHeader         = "X-Ms-Cosmos-Is-Query-Plan-Request"
	upsertHeader       = "X-Ms-Documentdb-Is-Upsert"
	batchHeader        = "X-Ms-Cosmos-Is-Batch-Request"
	atomicHeader       = "X-Ms-Cosmos-Batch-Atomic"
	continuationHeader = "X-Ms-Continuation"
	pageHeader         = "X-Ms-Max-Item-Count"
	consistencyHeader  = "X-Ms-Consistency-Level"
	formatsHeader      = "X-Ms-Cosmos-Supported-Serialization-Formats"
	manualHeader       = "X-Ms-Offer-Throughput"
	autoscaleHeader    = "X-Ms-Cosmos-Offer-Autopilot-Settings"
	changeFeedHeader   = "A-Im"
)

// serviceSpelling writes the service's own headers in lower case, as it does. net/http would capitalise them, and
// the Python SDK looks them up by their exact spelling.
type serviceSpelling struct{ http.ResponseWriter }

func (w serviceSpelling) WriteHeader(status int) {
	header := w.Header()
	for name, values := range header {
		if strings.HasPrefix(name, "X-Ms-") || name == "Etag" || name == "Lsn" {
			delete(header, name)
			header[strings.ToLower(name)] = values
		}
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w serviceSpelling) Unwrap() http.ResponseWriter { return w.ResponseWriter }

// exchange is a request on its way to the target, with its path split and its body read.
type exchange struct {
	*http.Request
	// path holds resource types and names in turn: dbs, NAME, colls, NAME, docs, ID. A name may be a _rid.
	path []string
	body []byte
}

// splitPath passes over empty segments, since SDKs differ in their slashes.
func splitPath(address *url.URL) []string {
	path := strings.FieldsFunc(address.EscapedPath(), func(r rune) bool { return r == '/' })
	for i := range path {
		path[i], _ = url.PathUnescape(path[i]) // EscapedPath is always validly escaped
	}
	return path
}

func (x *exchange) flag(header string) bool { return strings.EqualFold(x.Header.Get(header), "true") }

// isForItems includes stored procedures, which work on items. A query plan is no work at a partition.
func (x *exchange) isForItems() bool {
	if len(x.path) < 5 || x.path[0] != "dbs" || x.path[2] != "colls" || x.flag(planHeader) {
		return false
	}
	return x.path[4] == "docs" || x.path[4] == "sprocs" && len(x.path) == 6 && x.Method == http.MethodPost
}

func (x *exchange) isQuery() bool {
	return x.flag(queryHeader) || strings.HasPrefix(x.Header.Get("Content-Type"), "application/query+json")
}

var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// decode reports whether text is JSON of the wanted form.
func decode(text []byte, into any) bool { return json.Unmarshal(text, into, lenient) == nil }
