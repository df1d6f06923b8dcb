package account

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/data/azcosmos"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// Request is one request for items: a query, a transactional batch, or else the one point operation in Items.
type Request struct {
	// Key is the key header. A query without one goes to the range with the id Range.
	Key, Range string
	Items      []Item
	Batch      bool
	Query      *Query
	// Continuation asks for a query's next page.
	Continuation string
	// Intercept, if set, stands between the SDK and the network. It answers a request, or lets it through with nil.
	Intercept func(*http.Request) *http.Response
}

// Item is a point operation, alone or in a batch.
type Item struct {
	Kind  scenario.Kind
	ID    string
	Body  []byte
	Patch azcosmos.PatchOperations
}

// Query is SQL with its parameters.
type Query struct {
	Text       string
	Parameters []azcosmos.QueryParameter
	// Limit is the most results wanted from a range; 0 means all.
	Limit int
	// PageItems is the most results wanted in one page.
	PageItems int32
}

// Reply is what became of a request.
type Reply struct {
	// Forwarded marks a request that was sent to the server.
	Forwarded bool
	// Status is 0 without an HTTP answer. Of a batch that failed, it is that of the member at fault.
	Status int
	Charge float64
	// ServerTime runs from the sending of a forwarded request to the end of its answer.
	ServerTime time.Duration
	// Failure is nil after a success.
	Failure *Failure
	// Documents and Continuation are a page of a query, or of the change feed.
	Documents    [][]byte
	Continuation string
}

// Send makes exactly one request.
func (c *Container) Send(ctx context.Context, request *Request) Reply {
	x := &exchange{Context: ctx, request: request}
	var err error
	switch {
	case request.Query != nil:
		err = c.sendQuery(x)
	case request.Batch:
		err = c.sendBatch(x)
	default:
		err = c.sendItem(x, &request.Items[0])
	}
	return x.end(err)
}

// ReadChanges reads the next page of the container's change feed, from its beginning without a continuation. The SDK
// asks the ranges in turn until one has changes, so a page without documents means that none has. The feed holds each
// item's latest version, and no deletes. It also returns how many requests reached the server.
func (c *Container) ReadChanges(ctx context.Context, continuation string, items int32) (reply Reply, forwarded int64) {
	x := &exchange{Context: ctx, request: &Request{}, readsChanges: true}
	page, err := c.client.ReadChangeFeed(x, &azcosmos.ChangeFeedOptions{
		MaxItemCount: items, FeedRange: &azcosmos.FeedRange{MaxExclusive: "FF"}, Continuation: &continuation,
	})
	x.reply.Documents = page.Items
	x.reply.Continuation = page.ContinuationToken
	x.reply.Charge = float64(page.RequestCharge)
	return x.end(err), x.forwarded
}

// end returns the reply, given what the SDK made of it.
func (x *exchange) end(err error) Reply {
	switch {
	case err == nil || x.reply.Failure != nil:
	case x.reply.Status != 0:
		x.reply.Failure = errMalformed
	default:
		x.reply.Failure = failureOf(err)
	}
	return x.reply
}

// keyInHeader leaves the key to the transport.
var keyInHeader = azcosmos.NewPartitionKey()

func (c *Container) sendItem(x *exchange, item *Item) (err error) {
	// The SDK cleans its paths, so a delete of the item ".." would be one of the container.
	if item.Kind != scenario.Create && item.Kind != scenario.Upsert &&
		(item.ID == "" || item.ID == "." || item.ID == "..") {
		return &Failure{Cause: CauseBadID, Detail: "an item with the id " + strconv.Quote(item.ID) + " has no address"}
	}
	var response azcosmos.ItemResponse
	switch item.Kind {
	case scenario.Create:
		response, err = c.client.CreateItem(x, keyInHeader, item.Body, nil)
	case scenario.Upsert:
		response, err = c.client.UpsertItem(x, keyInHeader, item.Body, nil)
	case scenario.Replace:
		response, err = c.client.ReplaceItem(x, keyInHeader, item.ID, item.Body, nil)
	case scenario.Patch:
		response, err = c.client.PatchItem(x, keyInHeader, item.ID, item.Patch, nil)
	case scenario.Delete:
		response, err = c.client.DeleteItem(x, keyInHeader, item.ID, nil)
	default:
		response, err = c.client.ReadItem(x, keyInHeader, item.ID, nil)
	}
	if err == nil && (item.Kind == scenario.Read || len(response.Value) > 0) && !json.Valid(response.Value) {
		return errMalformed
	}
	return err
}

func (c *Container) sendBatch(x *exchange) error {
	batch := c.client.NewTransactionalBatch(keyInHeader)
	for _, item := range x.request.Items {
		// The SDK puts a member's id between quotes without escaping it.
		quoted, _ := json.Marshal(item.ID)
		id := string(quoted[1 : len(quoted)-1])
		switch item.Kind {
		case scenario.Create:
			batch.CreateItem(item.Body, nil)
		case scenario.Upsert:
			batch.UpsertItem(item.Body, nil)
		case scenario.Replace:
			batch.ReplaceItem(id, item.Body, nil)
		case scenario.Patch:
			batch.PatchItem(id, item.Patch, nil)
		case scenario.Delete:
			batch.DeleteItem(id, nil)
		default:
			batch.ReadItem(id, nil)
		}
	}
	response, err := c.client.ExecuteTransactionalBatch(x, batch, nil)
	if err != nil {
		return err
	}
	for _, result := range response.OperationResults {
		if status := int(result.StatusCode); status >= http.StatusBadRequest && status != http.StatusFailedDependency {
			refusal := refusalOf(&http.Response{
				StatusCode: status,
				Header:     response.RawResponse.Header,
				Body:       http.NoBody,
			})
			refusal.Detail = "a batch of " + strconv.Itoa(len(x.request.Items)) + " was rolled back"
			x.reply.Status = status
			x.reply.Failure = refusal
			return nil
		}
	}
	if !response.Success {
		return errMalformed
	}
	return nil
}

func (c *Container) sendQuery(x *exchange) error {
	query := x.request.Query
	options := azcosmos.QueryOptions{QueryParameters: query.Parameters, PageSizeHint: query.PageItems}
	if x.request.Continuation != "" {
		options.ContinuationToken = &x.request.Continuation
	}
	page, err := c.client.NewQueryItemsPager(query.Text, keyInHeader, &options).NextPage(x)
	x.reply.Documents = page.Items
	if page.ContinuationToken != nil {
		x.reply.Continuation = *page.ContinuationToken
	}
	return err
}
