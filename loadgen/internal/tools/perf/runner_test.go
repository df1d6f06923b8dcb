//go:build unix

package perf

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/data/azcosmos"
	"golang.org/x/sync/errgroup"

	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
)

const (
	liveDuration = 5 * time.Second
	pacedRate    = 2000
	// busyRate keeps the generator from falling asleep between requests, as a loop without pauses never does.
	busyRate = 8000
	workers  = 16
)

// idleServer answers every request for an item with the same small one, and leaves setting up to the fake gateway.
// Each tool is held to the requests that it saw.
type idleServer struct {
	url      string
	gateway  http.Handler
	requests atomic.Int64
}

func startIdle(b *testing.B) *idleServer {
	s := &idleServer{gateway: fakegateway.New(fakegateway.Options{})}
	server := httptest.NewServer(s)
	b.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func (s *idleServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !strings.Contains(r.URL.Path, "/docs") {
		s.gateway.ServeHTTP(w, r)
		return
	}
	s.requests.Add(1)
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Ms-Request-Charge", "1")
	fmt.Fprint(w, `{"id":"item","tenantId":"contoso"}`)
}

func pointReads(rate int) string {
	return fmt.Sprintf(`
container: {throughput: 60000}
items: {existing: 10, fields: {tenantId: {distinct: 10}}}
operations: {read: {kind: read, knows: [id]}}
load: [{for: %v, rate: %d}]
keys: {id: /id}`, liveDuration, rate)
}

func (s *idleServer) counted(u usage) usage {
	u.done = float64(s.requests.Swap(0))
	return u
}

func (s *idleServer) loadgen(b *testing.B, rate int) usage {
	u, result := run(b, pointReads(rate), "--target", s.url, "--scale", "1", "--no-sizing")
	b.ReportMetric(result.Target.Pace.SendLagP99Millis, "p99-lag-ms")
	return s.counted(u)
}

func (s *idleServer) bare(b *testing.B, rate int) usage {
	return s.counted(measure(b, exec.Command(os.Args[0], "-bare-loop", s.url, "-bare-rate", strconv.Itoa(rate))))
}

func (s *idleServer) vegeta(b *testing.B, rate int) usage {
	command := exec.Command(*vegeta, "attack", "-duration", liveDuration.String(), "-rate", strconv.Itoa(rate),
		"-max-workers", strconv.Itoa(workers))
	command.Stdin = strings.NewReader("GET " + s.url + "/dbs/d/colls/c/docs/item\n")
	return s.counted(measure(b, command))
}

func BenchmarkLiveOverBareSDK(b *testing.B) { liveOver(b, (*idleServer).bare) }

func BenchmarkLiveOverVegeta(b *testing.B) { liveOver(b, (*idleServer).vegeta) }

func liveOver(b *testing.B, other func(s *idleServer, b *testing.B, rate int) usage) {
	for _, rates := range []struct{ own, other int }{{pacedRate, pacedRate}, {busyRate, 0}} {
		b.Run(fmt.Sprint("rate=", rates.own), func(b *testing.B) {
			s := startIdle(b)
			for b.Loop() {
				own, base := s.loadgen(b, rates.own), other(s, b, rates.other)
				report(b, "CPU", "µs/request", own.microsEach(), base.microsEach())
			}
		})
	}
}

func BenchmarkExactOverVegeta(b *testing.B) {
	s := startIdle(b)
	for b.Loop() {
		own, base := exact(b, skewed(100, 100, 1)), s.vegeta(b, 0)
		report(b, "speed", "ops/CPU-s", own.done/own.cpuSeconds, base.done/base.cpuSeconds)
	}
}

// bareLoop reads one item again and again through azcosmos with its default settings, and measures nothing.
func bareLoop(url string, rate int) error {
	key, err := azcosmos.NewKeyCredential(fakegateway.PublicKey)
	if err != nil {
		return err
	}
	client, err := azcosmos.NewClientWithKey(url, key, nil)
	if err != nil {
		return err
	}
	container, err := client.NewContainer("d", "c")
	if err != nil {
		return err
	}
	var turn sync.Mutex
	start, sent := time.Now(), 0
	var group errgroup.Group
	for range workers {
		group.Go(func() error {
			for time.Since(start) < liveDuration {
				if rate > 0 {
					turn.Lock()
					sent++
					time.Sleep(time.Until(start.Add(time.Duration(sent) * time.Second / time.Duration(rate))))
					turn.Unlock()
				}
				_, err := container.ReadItem(context.Background(), azcosmos.NewPartitionKeyString("item"), "item",
					nil)
				if err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
