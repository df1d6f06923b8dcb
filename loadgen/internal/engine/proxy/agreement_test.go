package proxy

import (
	"fmt"
	"math"
	"net/http"
	"slices"
	"sort"
	"testing"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/exact"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/testsupport/scenariotest"
	"cosmos-loadgen/loadgen/internal/traffic"
)

const hotCustomer = `
container: {throughput: 1200, partitions: 4}
items: {size: 100B, indexed: 4, existing: 1000, fields: {customer: {distinct: 50, hot: {big: 50%%}}}}
operations:
  write: {kind: create, share: 70%%}
  read: {kind: read, share: 25%%, knows: [id, customer]}
  find: {kind: query, share: 5%%, where: [customer], matches: 0}
load: [{for: 12s, rate: %d}]
keys: {customer: /customer}`

// pending is a request of the stream, with the retries that it has had.
type pending struct {
	at           time.Duration
	kind         scenario.Kind
	id, customer string
	backoff      cosmos.Backoff
}

// The client here is an SDK's retry policy on the test's clock. It knows only the statuses and headers that it gets.
func TestTheProxyAndTheModelAgree(t *testing.T) {
	for _, rate := range []int{60, 105, 120, 180} {
		d := scenariotest.Designs(t, fmt.Sprintf(hotCustomer, rate))[0]
		modelled, err := exact.Run(t.Context(), d, exact.Options{Load: 1})
		if err != nil {
			t.Fatal(err)
		}
		want := float64(modelled.Total().Throttled) / float64(modelled.Total().Requests)
		got := newBench(t, Config{Scenario: d.Scenario}).throttledShare(streamOf(t, d))
		t.Logf("%d a second: the proxy %.1f%%, the model %.1f%%", rate, 100*got, 100*want)
		if math.Abs(got-want) > 0.03 || rate == 180 && want < 0.2 {
			t.Errorf("at %d a second the proxy throttled %.1f%%, and the model %.1f%%", rate, 100*got, 100*want)
		}
	}
}

func streamOf(t *testing.T, d *design.Design) (stream []pending) {
	router := d.Containers[0].NewRouter()
	scenariotest.Each(t, d.Source, func(op *traffic.Op) {
		customer := cosmos.Decode(router.Route(op).Calls[0].Names[0].Encoded)[0].Str
		next := pending{at: op.At, kind: op.Actions[0].Kind, id: fmt.Sprint(op.Seq), customer: customer}
		stream = append(stream, next)
	})
	return stream
}

func (b *bench) throttledShare(queue []pending) float64 {
	began := b.now
	b.containerAt(b.t.Context(), splitPath(signed("GET", orders, "").URL)) // its seconds start with the model's
	requests, throttled := 0.0, 0.0
	for ; len(queue) > 0; requests++ {
		next := queue[0]
		queue = queue[1:]
		b.now = began.Add(next.at)
		var a answer
		switch next.kind {
		case scenario.Create:
			a = b.create(next.id, next.customer)
		case scenario.Read:
			a = b.send("GET", orders+"/docs/"+next.id, "", keyHeader, `["`+next.customer+`"]`)
		default:
			a = b.query("SELECT * FROM c WHERE c.status = 'lost' AND c.customer = '" + next.customer + "'")
		}
		if a.Code != http.StatusTooManyRequests {
			continue
		}
		throttled++
		wait := time.Duration(a.number("x-ms-retry-after-ms")) * time.Millisecond
		if next.backoff.Retry(cosmos.DefaultRetryPolicy, wait) {
			next.at += wait
			place := sort.Search(len(queue), func(i int) bool { return queue[i].at > next.at })
			queue = slices.Insert(queue, place, next)
		}
	}
	return throttled / requests
}
