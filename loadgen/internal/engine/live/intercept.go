package live

import (
	"io"
	"net/http"
	"strconv"
	"strings"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/governor"
	"cosmos-loadgen/loadgen/internal/server/account"
)

// Intercept puts the governor under the SDK, as an HTTP layer. It refuses a request as the leg's
// partition would. An emulator has one range, so of a fan-out only the first leg to be admitted reaches the server,
// and the others get an empty page.
func (g *leg) Intercept(request *http.Request) *http.Response {
	if !g.HasMorePages() {
		return nil
	}
	dr := g.flight.design
	dr.mutex.Lock()
	verdict, wait := g.call.container.governor.Admit(dr.run.now(), &g.Leg)
	if verdict == governor.Admitted && g.call.carrier == nil {
		g.call.carrier = g
	}
	carries := g.call.carrier == g
	dr.mutex.Unlock()
	switch {
	case verdict == governor.Full:
		const body = `{"code":"Forbidden","message":"The logical partition is full."}`
		return refusal(request, http.StatusForbidden, cosmos.SubstatusPartitionFull, body)
	case verdict == governor.Throttled:
		response := refusal(request, http.StatusTooManyRequests, cosmos.SubstatusThrottled,
			`{"code":"TooManyRequests"}`)
		response.Header.Set(account.RetryAfterHeader, strconv.FormatInt(wait.Milliseconds(), 10))
		return response
	case carries && (g.PagesServed() == 0 || g.request.Continuation != ""):
		return nil
	default:
		return answer(request, http.StatusOK, `{"Documents":[],"_count":0}`)
	}
}

func refusal(request *http.Request, status, substatus int, body string) *http.Response {
	response := answer(request, status, body)
	response.Header.Set(account.SubstatusHeader, strconv.Itoa(substatus))
	return response
}

func answer(request *http.Request, status int, body string) *http.Response {
	return &http.Response{
		StatusCode: status, Status: strconv.Itoa(status) + " " + http.StatusText(status),
		Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1, Request: request,
		Header:        http.Header{"Content-Type": {"application/json"}},
		Body:          io.NopCloser(strings.NewReader(body)),
		ContentLength: int64(len(body)),
	}
}
