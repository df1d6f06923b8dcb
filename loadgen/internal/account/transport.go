package account

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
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
		DialContext:         (&net.Dialer{Timeout: config.Timeout}).DialContext,
		TLSClientConfig:     &tls.Config{RootCAs: config.Roots, Renegotiation: tls.RenegotiateFreelyAsClient},
		TLSHandshakeTimeout: config.Timeout,
		MaxIdleConnsPerHost: config.Concurrency,
		IdleConnTimeout:     time.Minute,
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
	request.Host, request.URL.Host = t.Endpoint.Host, t.Endpoint.Host
	var response *http.Response
	var err error
	// The SDK's own reads of the account inherit the context of whichever request set them off.
	if x, ok := request.Context().Value(exchangeKey{}).(*exchange); ok && strings.Contains(request.URL.Path, "/docs") {
		response, err = t.exchange(x, request)
	} else if response, err = t.RoundTrip(request); err != nil {
		err = failureOf(err)
	} else if response.StatusCode >= http.StatusMultipleChoices {
		return nil, refusalOf(response)
	}
	return response, err
}

// RoundTrip sends a request that is not for items.
func (t *transport) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(request.Context())
	defer cancel()
	defer context.AfterFunc(t.life, cancel)()
	timeout := t.Timeout
	if request.Method == http.MethodPost {
		timeout *= patience
	}
	return t.fetch(ctx, request, timeout)
}

func (t *transport) exchange(x *exchange, request *http.Request) (response *http.Response, err error) {
	// The SDK's spelling of a key is not always JSON, and has no form for a missing value.
	if x.request.Key != "" {
		request.Header[keyHeader] = []string{x.request.Key}
	} else {
		request.Header[rangeHeader] = []string{x.request.Range}
	}
	if x.request.Governor != nil {
		response = x.request.Governor.Intercept(request)
	}
	if response == nil {
		x.reply.Forwarded = true
		if response, err = t.fetch(x.Context, request, t.Timeout); err != nil {
			x.reply.Failure = failureOf(err)
			return nil, x.reply.Failure
		}
	}
	x.reply.Status = response.StatusCode
	if charge, err := strconv.ParseFloat(response.Header.Get(ChargeHeader), 64); err == nil && charge > 0 && charge < 1e9 {
		x.reply.Charge = charge
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return response, nil
	}
	if x.reply.Failure = refusalOf(response); response.StatusCode == http.StatusTooManyRequests {
		return response, nil
	}
	return nil, x.reply.Failure
}

// fetch reads the whole answer, so that the deadline covers its body.
func (t *transport) fetch(ctx context.Context, request *http.Request, timeout time.Duration) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	response, err := t.wire.RoundTrip(request.WithContext(ctx))
	if err == nil {
		body := bytes.NewBuffer(make([]byte, 0, min(max(response.ContentLength, 0), cosmos.MaxPageBytes)+bytes.MinRead))
		if _, err = body.ReadFrom(io.LimitReader(response.Body, maxAnswerBytes)); response.StatusCode >= http.StatusMultipleChoices {
			body = bytes.NewBufferString(t.withoutSecrets(body.String(), request))
		}
		_ = response.Body.Close()
		response.Body, response.Request = io.NopCloser(body), request
	}
	switch {
	case err == nil:
		return response, nil
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return nil, &Failure{Cause: CauseTimeout, Detail: fmt.Sprintf("no answer within %s", timeout)}
	default:
		return nil, err
	}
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
