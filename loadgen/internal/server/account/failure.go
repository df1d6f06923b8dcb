package account

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"cosmos-loadgen/loadgen/internal/server/gateway"
)

// The causes of failures that have no HTTP status.
const (
	CauseTimeout = "timeout"
	CauseNetwork = "network"
	CauseGarbage = "garbage"
	CauseBadID   = "id"
)

// Failure is why a request did not succeed. It wraps nothing, since the SDK repeats a request whose error it knows.
type Failure struct {
	// Cause is what failures are counted by: a status such as "500" or "403/1014", or one of the constants.
	Cause string
	// Status is 0 without an HTTP answer.
	Status     int
	Detail     string
	RetryAfter time.Duration
}

func (f *Failure) Error() string {
	if f.Status == 0 {
		return f.Detail
	}
	return strings.TrimSuffix(fmt.Sprintf("the server answered %s %s: %s",
		f.Cause, http.StatusText(f.Status), f.Detail), ": ")
}

// Transient reports whether the same request may succeed later.
func (f *Failure) Transient() bool {
	const retryWith = 449 // the service's answer to concurrent writes of one item
	return f.Status == 0 || f.Status >= http.StatusInternalServerError ||
		f.Status == http.StatusTooManyRequests || f.Status == http.StatusRequestTimeout || f.Status == retryWith
}

// StillCreating reports whether the server refused because the container is not ready yet.
func (f *Failure) StillCreating() bool { return f != nil && f.Cause == "404/1013" }

// StatusOf returns the HTTP status behind an error, or 0.
func StatusOf(err error) int {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure.Status
	}
	return 0
}

// plain strips the SDK's wrapping from a failure.
func plain(err error) error {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	return err
}

func failureOf(err error) *Failure {
	if failure, ok := errors.AsType[*Failure](err); ok {
		return failure
	}
	if strings.Contains(err.Error(), "malformed") { // net/http has no type for it
		return &Failure{Cause: CauseGarbage, Detail: "the server's answer is not HTTP"}
	}
	return &Failure{Cause: CauseNetwork, Detail: "the connection failed: " + excerpt(err.Error())}
}

var errMalformed = &Failure{Cause: CauseGarbage, Detail: "the server's answer is not the JSON that Cosmos DB sends"}

func refusalOf(response *http.Response) *Failure {
	f := &Failure{Cause: strconv.Itoa(response.StatusCode), Status: response.StatusCode}
	if substatus, _ := strconv.Atoi(response.Header.Get(SubstatusHeader)); substatus > 0 {
		f.Cause += "/" + strconv.Itoa(substatus)
	}
	if f.Status == http.StatusTooManyRequests {
		const unstated, longest = 100, 3_600_000
		millis, _ := strconv.ParseFloat(response.Header.Get(RetryAfterHeader), 64)
		if !(millis > 0) {
			millis = unstated
		}
		f.RetryAfter = time.Duration(min(millis, longest) * float64(time.Millisecond))
		return f
	}
	body, _ := io.ReadAll(response.Body) // it is in memory
	var explained struct{ Message string }
	_ = json.Unmarshal(body, &explained) // any other body is shown as it is
	f.Detail = excerpt(cmp.Or(explained.Message, string(body)))
	return f
}

// excerpt is the start of another program's text, on one line.
func excerpt(text string) string {
	return fmt.Sprintf("%.300s", gateway.OneLine(text))
}
