package account

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// The service's headers, in the form in which net/http keeps them.
const (
	ChargeHeader       = "X-Ms-Request-Charge"
	SubstatusHeader    = "X-Ms-Substatus"
	RetryAfterHeader   = "X-Ms-Retry-After-Ms"
	keyHeader          = "X-Ms-Documentdb-Partitionkey"
	rangeHeader        = "X-Ms-Documentdb-Partitionkeyrangeid"
	continuationHeader = "X-Ms-Continuation"
)

// maxAnswerBytes is well above the largest page, and keeps an endless answer from filling the memory.
const maxAnswerBytes = 8 * cosmos.MaxPageBytes

// maxIdle is shorter than servers keep an idle connection, so that a request does not meet one that is closing.
const maxIdle = 4 * time.Second

// transport lies under the SDK. It sends everything to the one endpoint, whatever address the account document
// names, and keeps from the SDK every failure that it would answer with a request of its own.
type transport struct {
	Config
	wire *http.Transport
	// life ends the requests that the SDK makes without its caller's context.
	life context.Context
	end  context.CancelFunc
}

func newTransport(config Config) *transport {
	t := &transport{Config: config, wire: &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         config.dial,
		TLSClientConfig:     &tls.Config{RootCAs: config.Roots, Renegotiation: tls.RenegotiateFreelyAsClient},
		TLSHandshakeTimeout: config.Timeout,
		MaxIdleConnsPerHost: config.Concurrency,
		IdleConnTimeout:     maxIdle,
		DisableCompression:  true,
	}}
	t.life, t.end = context.WithCancel(context.Background())
	return t
}

func (t *transport) close() {
	t.end()
	t.wire.CloseIdleConnections()
}

// exchange ties a request for items to its reply. It is the context that the SDK hands down.
type exchange struct {
	context.Context
	request *Request
	reply   Reply
	// readsChanges marks a read of the change feed, for which the SDK chooses the ranges.
	readsChanges bool
	// forwarded counts the requests that reached the server.
	forwarded int64
}

type exchangeKey struct{}

func (x *exchange) Value(key any) any {
	if key == (exchangeKey{}) {
		return x
	}
	return x.Context.Value(key)
}

// Do is the SDK's way out.
func (t *transport) Do(request *http.Request) (*http.Response, error) {
	request.Host = t.Endpoint.Host
	request.URL.Host = t.Endpoint.Host
	// The SDK's own reads of the account inherit the context of whichever request set them off.
	if x, ok := request.Context().Value(exchangeKey{}).(*exchange); ok && strings.Contains(request.URL.Path, "/docs") {
		return t.exchange(x, request)
	}
	response, err := t.RoundTrip(request)
	if err != nil {
		return nil, failureOf(err)
	}
	// The SDK reads a container's ranges as a feed, which ends with 304.
	if response.StatusCode >= http.StatusMultipleChoices && response.StatusCode != http.StatusNotModified {
		return nil, refusalOf(response)
	}
	return response, nil
}

// RoundTrip sends a request that is not for items.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	timeout := t.Timeout
	if request.Method == http.MethodPost {
		timeout *= setupTimeouts
	}
	return t.fetch(ctx, request, timeout)
}

func (t *transport) exchange(x *exchange, request *http.Request) (response *http.Response, err error) {
	// The SDK's spelling of a key is not always JSON, and has no form for a missing value.
	if x.request.Key != "" {
		request.Header[keyHeader] = []string{x.request.Key}
	} else if !x.readsChanges {
		request.Header[rangeHeader] = []string{x.request.Range}
	}
	if x.request.Intercept != nil {
		response = x.request.Intercept(request)
	}
	if response == nil {
		x.reply.Forwarded = true
		x.forwarded++
		sent := time.Now()
		response, err = t.fetch(x.Context, sentOnce(request), t.Timeout)
		x.reply.ServerTime = time.Since(sent)
		if err != nil {
			x.reply.Failure = failureOf(err)
			return nil, x.reply.Failure
		}
	}
	x.reply.Status = response.StatusCode
	charge, err := strconv.ParseFloat(response.Header.Get(ChargeHeader), 64)
	if err == nil && charge > 0 && charge < 1e9 {
		x.reply.Charge = charge
	}
	// To a reader of changes, 304 means that there are none, and 410 that the SDK must follow a split.
	forSDK := response.StatusCode == http.StatusNotModified || response.StatusCode == http.StatusGone
	if response.StatusCode < http.StatusMultipleChoices || x.readsChanges && forSDK {
		return response, nil
	}
	x.reply.Failure = refusalOf(response)
	if response.StatusCode == http.StatusTooManyRequests {
		return response, nil
	}
	return nil, x.reply.Failure
}

// sentOnce keeps net/http from sending a read again when its connection dies, which would hide the failure. It repeats
// no request whose body it cannot rewind, and an empty body under the identity encoding adds nothing on the wire.
func sentOnce(request *http.Request) *http.Request {
	if request.Method == http.MethodGet {
		request.Body = io.NopCloser(strings.NewReader(""))
		request.GetBody = nil
		request.TransferEncoding = []string{"identity"}
	}
	return request
}

// fetch returns an answer whose body is in memory, so that the deadline covers that too.
func (t *transport) fetch(ctx context.Context, request *http.Request, timeout time.Duration) (*http.Response, error) {
	deadline := time.Now().Add(timeout)
	ctx, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	var body []byte
	response, err := t.wire.RoundTrip(request.WithContext(ctx))
	if err == nil {
		body, err = ReadBody(io.LimitReader(response.Body, maxAnswerBytes), response.ContentLength)
		_ = response.Body.Close()
	}
	switch {
	case err != nil && !time.Now().Before(deadline):
		return nil, &Failure{Cause: CauseTimeout, Detail: fmt.Sprintf("no answer within %s", timeout)}
	case err != nil:
		return nil, err
	case response.StatusCode >= http.StatusMultipleChoices:
		body = []byte(t.withoutSecrets(string(body), request))
	}
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.Request = request
	return response, nil
}

// withoutSecrets guards against a server or a proxy that quotes a request in its refusal.
func (t *transport) withoutSecrets(text string, request *http.Request) string {
	sent := request.Header.Get("Authorization")
	unescaped, _ := url.QueryUnescape(sent)
	_, signature, _ := strings.Cut(unescaped, "sig=")
	for _, secret := range []string{sent, signature, t.Key} {
		if secret != "" {
			text = strings.ReplaceAll(text, secret, "[secret]")
		}
	}
	return text
}
