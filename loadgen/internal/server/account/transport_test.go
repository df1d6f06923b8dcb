package account

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"
)

// wired is a transport to a server of its own.
type wired struct {
	*transport
	connections, requests atomic.Int64
}

// eachScheme runs a test over HTTP and HTTPS. The server answers as the path says.
func eachScheme(t *testing.T, test func(*testing.T, *wired)) {
	t.Helper()
	for _, scheme := range []string{"http", "https"} {
		t.Run(scheme, func(t *testing.T) {
			w := &wired{}
			config := Config{Timeout: time.Minute, Concurrency: 4, Roots: x509.NewCertPool()}
			server := httptest.NewUnstartedServer(w)
			server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
				if state == http.StateNew {
					w.connections.Add(1)
				}
			}
			if scheme == "https" {
				server.StartTLS()
				config.Roots.AddCert(server.Certificate())
			} else {
				server.Start()
			}
			defer server.Close()
			config.Endpoint, _ = url.Parse(server.URL)
			w.transport = newTransport(config)
			defer w.close()
			test(t, w)
		})
	}
}

func (w *wired) ServeHTTP(answer http.ResponseWriter, request *http.Request) {
	w.requests.Add(1)
	switch request.URL.Path {
	case "/last":
		answer.Header().Set("Connection", "close")
	case "/drop":
		panic(http.ErrAbortHandler)
	case "/stall":
		_ = http.NewResponseController(answer).Flush()
		<-request.Context().Done()
		panic(http.ErrAbortHandler)
	}
	fmt.Fprint(answer, request.URL.Path)
}

func (w *wired) ask(ctx context.Context, method, path string, timeout time.Duration) (string, error) {
	request, err := http.NewRequestWithContext(ctx, method, w.Endpoint.String()+path, nil)
	if err != nil {
		return "", err
	}
	response, err := w.fetch(ctx, sentOnce(request), timeout)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func TestAConnectionIsKeptUntilTheServerEndsIt(t *testing.T) {
	eachScheme(t, func(t *testing.T, w *wired) {
		for _, path := range []string{"/a", "/b", "/last", "/c", "/d"} {
			if body, err := w.ask(t.Context(), http.MethodGet, path, w.Timeout); body != path || err != nil {
				t.Fatalf("%s gave %q, %v", path, body, err)
			}
		}
		if got := w.connections.Load(); got != 2 {
			t.Errorf("%d connections were made, want 2", got)
		}
	})
}

func TestARequestIsUnharmedByTheEndOfAnEarlierOnesContext(t *testing.T) {
	eachScheme(t, func(t *testing.T, w *wired) {
		for range 3 {
			ctx, cancel := context.WithCancel(t.Context())
			body, err := w.ask(ctx, http.MethodPost, "/a", w.Timeout)
			cancel()
			if body != "/a" || err != nil {
				t.Fatalf("got %q, %v", body, err)
			}
		}
	})
}

func TestADroppedRequestIsNotSentAgain(t *testing.T) {
	for _, method := range []string{http.MethodPost, http.MethodGet} {
		eachScheme(t, func(t *testing.T, w *wired) {
			for _, path := range []string{"/a", "/drop", "/b"} {
				if _, err := w.ask(t.Context(), method, path, w.Timeout); (err != nil) != (path == "/drop") {
					t.Errorf("%s %s gave %v", method, path, err)
				}
			}
			if got := w.requests.Load(); got != 3 {
				t.Errorf("the server saw %d requests by %s, want 3", got, method)
			}
		})
	}
}

func TestAStalledBodyEndsAtTheDeadlineOrWithTheRun(t *testing.T) {
	eachScheme(t, func(t *testing.T, w *wired) {
		_, err := w.ask(t.Context(), http.MethodGet, "/stall", 50*time.Millisecond)
		if failure, ok := errors.AsType[*Failure](err); !ok || failure.Cause != CauseTimeout {
			t.Errorf("at the deadline: %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
		defer cancel()
		if _, err := w.ask(ctx, http.MethodGet, "/stall", time.Hour); err == nil {
			t.Error("a request outlived its run")
		}
		if body, err := w.ask(t.Context(), http.MethodGet, "/a", w.Timeout); body != "/a" || err != nil {
			t.Errorf("the next request gave %q, %v", body, err)
		}
	})
}
