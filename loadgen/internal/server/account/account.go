// Package account is the connection to a Cosmos DB account or emulator, through azcosmos: its credentials, the
// databases and containers of a run, and single requests. One call is one request: the SDK repeats nothing.
package account

import (
	"cmp"
	"context"
	"crypto/x509"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/data/azcosmos"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/loadgen/internal/server/gateway"
)

// setupTimeouts is how many request time-outs a starting server, or the creation of a resource, may take.
const setupTimeouts = 6

// Config says where an account is and how to sign in.
type Config struct {
	Endpoint *url.URL
	// Token, if set, replaces Key.
	Key   string
	Token azcore.TokenCredential
	// Roots replaces the system's certificates.
	Roots *x509.CertPool
	// Timeout is the deadline of each request for items.
	Timeout time.Duration
	// Concurrency is the most requests that will be on the wire at once.
	Concurrency int
	// Dial, if set, replaces the system's network.
	Dial Dial
}

// Dial opens a connection.
type Dial func(ctx context.Context, network, address string) (net.Conn, error)

func (c Config) dial(ctx context.Context, network, address string) (net.Conn, error) {
	if c.Dial != nil {
		return c.Dial(ctx, network, address)
	}
	return (&net.Dialer{Timeout: c.Timeout}).DialContext(ctx, network, address)
}

// Account is an open connection. It is safe for concurrent use.
type Account struct {
	Config
	client    *azcosmos.Client
	transport *transport
}

// IsLoopback reports whether a URL names this machine.
func IsLoopback(endpoint *url.URL) bool {
	address, err := netip.ParseAddr(endpoint.Hostname())
	return strings.EqualFold(endpoint.Hostname(), "localhost") || err == nil && address.IsLoopback()
}

// Open returns once the account serves requests.
func Open(ctx context.Context, config Config) (*Account, error) {
	a := &Account{Config: config, transport: newTransport(config)}
	// The SDK remembers a failed first request for minutes, so it is made only when the server is ready.
	var err error
	if config.Token == nil {
		err = a.waitReady(ctx)
	}
	if err == nil {
		err = describe("reading the account at "+a.Endpoint.String(), a.list(ctx, "", "", func(*feed) {}))
	}
	if err == nil {
		a.client, err = a.newClient()
	}
	if err != nil {
		a.transport.close()
		return nil, err
	}
	return a, nil
}

func (a *Account) waitReady(ctx context.Context) error {
	wait := a.Timeout
	if IsLoopback(a.Endpoint) {
		// An emulator takes long to start, but its port is open from the first moment.
		wait *= setupTimeouts
		address := net.JoinHostPort(a.Endpoint.Hostname(), cmp.Or(a.Endpoint.Port(), a.Endpoint.Scheme))
		connection, err := a.dial(ctx, "tcp", address)
		if err != nil {
			return fmt.Errorf("nothing answers at %s: %w", a.Endpoint, err)
		}
		_ = connection.Close()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, wait, fmt.Errorf("gave up after %s", format.Duration(wait)))
	defer cancel()
	return gateway.WaitReady(ctx, &http.Client{
		Transport:     a.transport,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}, a.Endpoint.String(), a.Key)
}

func (a *Account) newClient() (*azcosmos.Client, error) {
	options := &azcosmos.ClientOptions{ClientOptions: azcore.ClientOptions{
		Transport: a.transport,
		Retry:     policy.RetryOptions{MaxRetries: -1},
		Telemetry: policy.TelemetryOptions{Disabled: true},
	}}
	if a.Token != nil {
		return azcosmos.NewClient(a.Endpoint.String(), a.Token, options)
	}
	key, err := azcosmos.NewKeyCredential(a.Key)
	if err != nil {
		return nil, err
	}
	return azcosmos.NewClientWithKey(a.Endpoint.String(), key, options)
}

// Close ends whatever the SDK still has on the wire, and its connections.
func (a *Account) Close() {
	a.client.Close()
	a.transport.close()
}

func describe(doing string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", doing, plain(err))
}
