package dockertest

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Faults are the ways in which a Proxy differs from the engine behind it.
type Faults struct {
	Host      string        // the loopback address that it listens on; 127.0.0.1 if empty
	Desktop   bool          // it calls itself Docker Desktop
	Asleep    time.Duration // the first pull waits this long for its answer
	LatePorts time.Duration // a container shows no mapped ports for this long after its start
	// Registry maps the images that can be pulled to local ones, which a pull then tags. Any other pull finds no route.
	Registry map[string]string
}

// NoRoute is the engine's error for a pull of an image that is not in Faults.Registry.
const NoRoute = "dial tcp: lookup registry on 203.0.113.53:53: network is unreachable"

type proxy struct {
	Faults
	wake sync.Once

	mu      sync.Mutex
	started time.Time
}

// Proxy serves the engine's API on loopback, with faults, and returns the value for DOCKER_HOST.
// No pull gets through it. It calls Require.
func Proxy(t testing.TB, faults Faults) string {
	t.Helper()
	Require(t)
	socket, ok := strings.CutPrefix(Docker(t, "context", "inspect", "--format", "{{.Endpoints.docker.Host}}"),
		"unix://")
	if !ok {
		t.Skip("the engine is not on a Unix socket")
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(faults.Host, "127.0.0.1"), "0"))
	if err != nil {
		t.Skipf("this machine lacks the address: %v", err)
	}
	p := &proxy{Faults: faults}
	engine := &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) {
			r.Out.URL.Scheme = "http"
			r.Out.URL.Host = "docker"
		},
		Transport: &http.Transport{DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		}},
		FlushInterval:  -1,
		ModifyResponse: p.distort,
		ErrorLog:       log.New(io.Discard, "", 0), // clients hang up on purpose
	}
	mux := http.NewServeMux()
	mux.Handle("/", engine)
	mux.HandleFunc("/images/create", p.pull)
	mux.HandleFunc("/{version}/images/create", p.pull)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: mux}}
	server.Start()
	t.Cleanup(func() {
		server.Close()
		for image := range faults.Registry {
			_, _ = docker(nil, "rmi", image) // it is there only if it was pulled
		}
	})
	return "tcp://" + listener.Addr().String()
}

func (p *proxy) pull(w http.ResponseWriter, r *http.Request) {
	p.wake.Do(func() { time.Sleep(p.Asleep) })
	image := r.FormValue("fromImage") + ":" + r.FormValue("tag")
	local, ok := p.Registry[image]
	if !ok {
		http.Error(w, NoRoute, http.StatusInternalServerError)
		return
	}
	if _, err := docker(nil, "tag", local, image); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	_, _ = io.WriteString(w, `{"status":"Pull complete"}`)
}

func (p *proxy) distort(response *http.Response) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch path := response.Request.URL.Path; {
	case strings.HasSuffix(path, "/start"):
		p.started = time.Now()
	case strings.HasSuffix(path, "/info") && p.Desktop:
		return replaceField(response, "OperatingSystem", `"Docker Desktop"`)
	case containerInspection.MatchString(path) && time.Since(p.started) < p.LatePorts:
		return replaceField(response, "NetworkSettings", `{"Ports":{}}`)
	}
	return nil
}

var containerInspection = regexp.MustCompile(`/containers/[^/]+/json$`)

func replaceField(response *http.Response, name, value string) error {
	var fields map[string]json.RawMessage
	err := json.NewDecoder(response.Body).Decode(&fields)
	_ = response.Body.Close()
	if err != nil {
		return err
	}
	fields[name] = json.RawMessage(value)
	body, err := json.Marshal(fields)
	response.Body = io.NopCloser(bytes.NewReader(body))
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
	return err
}
