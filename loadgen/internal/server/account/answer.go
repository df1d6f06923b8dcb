package account

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

const activityHeader = "X-Ms-Activity-Id"

// Answer is what the governor or the proxy says in the service's place. It costs nothing.
func Answer(r *http.Request, status int, body []byte) *http.Response {
	response := &http.Response{StatusCode: status, Request: r, Header: http.Header{
		"Content-Type": {"application/json"},
		ChargeHeader:   {"0"},
		activityHeader: {cmp.Or(r.Header.Get(activityHeader), "00000000-0000-0000-0000-000000000000")},
	}}
	SetBody(response, body)
	return response
}

// Refusal is an error in the service's form.
func Refusal(r *http.Request, status int, message string) *http.Response {
	return Answer(r, status, ErrorBody(status, message))
}

// Throttled is the service's 429.
func Throttled(r *http.Request, wait time.Duration) *http.Response {
	response := Refusal(r, http.StatusTooManyRequests, "Request rate is large. More Request Units may be needed, "+
		"so no changes were made. Please retry this request later.")
	response.Header.Set(SubstatusHeader, strconv.Itoa(cosmos.SubstatusThrottled))
	response.Header.Set(RetryAfterHeader, strconv.FormatInt(wait.Milliseconds(), 10))
	return response
}

// ErrorBody is the body of a Refusal.
func ErrorBody(status int, message string) []byte {
	code := strings.ReplaceAll(http.StatusText(status), " ", "")
	body, _ := json.Marshal(map[string]string{"code": code, "message": message}) // strings always marshal
	return body
}

// ReadBody makes room at once for a body of the expected length, unless that is more than a page.
func ReadBody(r io.Reader, expected int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, min(max(0, expected), cosmos.MaxPageBytes)+bytes.MinRead))
	_, err := buffer.ReadFrom(r)
	return buffer.Bytes(), err
}

// SetBody gives an answer a body that is in memory.
func SetBody(response *http.Response, body []byte) {
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.ContentLength = int64(len(body))
	if len(body) > 0 {
		response.Header["Content-Length"] = []string{strconv.Itoa(len(body))}
	}
}
