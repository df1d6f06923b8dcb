package main

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

// threeContainers has steps, an asynchronous one, and a copy under a computed key.
const threeContainers = `
container: {throughput: 6000}
items:
  fields:
    userId: {distinct: 500}
    topic: {distinct: 50}
  types:
    user: {share: 10%, id: "{userId}", has: [userId]}
    post: {share: 90%}
operations:
  publish: {kind: create, type: post, share: 40%, then: [{do: count, async: true}]}
  show: {kind: read, type: post, share: 40%, knows: [id, topic], then: [author]}
  remove: {kind: delete, type: post, share: 5%, knows: [id, topic]}
  by-user: {kind: query, type: post, share: 15%, where: [userId], limit: 5, in: by-user}
  author: {kind: read, type: user, knows: [id]}
  count: {kind: patch, type: user, knows: [id]}
load:
  - {for: 3s, rate: 100}
designs:
  copied:
    containers:
      users: {key: /userId, types: [user]}
      posts: {key: /topic, types: [post]}
      by-user: {key: "by-{userId}", copy_of: posts, size: 600B}
`

func throttledShare(f *result.Figures) float64 {
	return float64(f.ThrottledRequests) / float64(f.Requests)
}

func operationsOf(f *result.Figures, name string) int {
	i := slices.IndexFunc(f.ByOperation, func(op result.OperationFigures) bool { return op.Name == name })
	return int(f.ByOperation[i].Operations)
}

func TestLiveDesigns(t *testing.T) {
	t.Parallel()
	simulated.Each(t, map[string]func(*testing.T){
		"each container gets its own requests": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{Ranges: 3})
			ran := runAt(t, server, threeContainers)
			if ran.Result == nil || ran.Keys[0].Live == nil {
				t.Fatalf("%+v", ran.invocation)
			}
			ran.expectNoErrors(t)
			expectNoDatabase(t, server)
			sent := func(container string, kind fakegateway.Kind) int {
				return len(requestsWhere(server, func(r fakegateway.Request) bool {
					return strings.HasSuffix(r.Container, container) && r.Kind == kind &&
						r.Status < http.StatusBadRequest
				}))
			}
			whole, copied := ran.Keys[0].Live, ran.Keys[0].Containers[2].Live
			published, removed := operationsOf(whole, "publish"), operationsOf(whole, "remove")
			for what, counts := range map[string][2]int{
				"steps":              {sent("users", fakegateway.Read), operationsOf(whole, "show")},
				"asynchronous steps": {sent("users", fakegateway.Patch), published},
				"copied items":       {sent("by-user", fakegateway.Upsert) - int(copied.Wire.Loading), published},
				"copied deletes":     {sent("by-user", fakegateway.Delete), removed},
			} {
				if counts[0] != counts[1] || counts[1] == 0 {
					t.Errorf("%s: the server had %d, want %d", what, counts[0], counts[1])
				}
			}
			if copied.Lag == nil || copied.Lag.P50 <= 0 || sent("posts", fakegateway.Feed) == 0 {
				t.Errorf("the copy's lag is %+v", copied.Lag)
			}
			expectNear(t, "the live RU", whole.RU, ran.Keys[0].ModelAtScale.RU, 0.01*whole.RU)
		},
		"429s agree with the model's": func(t *testing.T) {
			scenario := varied(threeContainers, "types: [post]}", "types: [post], throughput: 400}",
				"size: 600B}", "size: 600B, throughput: 400}", "rate: 100", "rate: 200",
				"items:", "client: {retries: 2}\nitems:")
			ran := runAt(t, fakegateway.Simulate(t, fakegateway.Options{}), scenario)
			if ran.Result == nil || ran.Keys[0].ModelAtScale == nil {
				t.Fatalf("%+v", ran.invocation)
			}
			if share := throttledShare(ran.Keys[0].Live); share < 0.1 {
				t.Errorf("only %.3f of the requests were throttled", share)
			}
			for _, key := range append(ran.Keys[0].Containers, ran.Keys[0]) {
				t.Log(key.Name, throttledShare(key.Live), throttledShare(key.ModelAtScale))
				expectNear(t, key.Name+"'s 429 rate", throttledShare(key.Live), throttledShare(key.ModelAtScale), 0.03)
			}
		},
		"a server's 429s fail the container that had them": func(t *testing.T) {
			server := fakegateway.Simulate(t, fakegateway.Options{Charges: true, Throttle: true})
			scenario := varied(threeContainers, "types: [user]}", "types: [user], throughput: 400}",
				"3s, rate: 100", "2s, rate: 120")
			ran := runAt(t, server, scenario, "--throttle", "server")
			if ran.Result == nil || ran.Verdict.Basis != result.BasisMeasured {
				t.Fatalf("%+v", ran.invocation)
			}
			key := ran.Keys[0]
			if key.Pass || key.Containers[0].Pass || !key.Containers[1].Pass || key.Containers[2].Lag == nil {
				t.Errorf("the reasons are %+v", key.Reasons)
			}
		},
	})
}

func TestDesignsThatAServerCannotBeGivenAreRefused(t *testing.T) {
	server := fakegateway.Start(t, fakegateway.Options{})
	for want, c := range map[string]struct{ old, changed, flag string }{
		"a global secondary index": {
			`"by-{userId}", copy_of: posts, size: 600B`, "/userId, index_of: posts", "--throttle=server",
		},
		"redistributed throughput": {"types: [post]}", "types: [post], throughput: [1000, 3000]}", "--throttle=server"},
		"several containers":       {"rate: 100", "rate: 10", "--database=mine"},
	} {
		ran := runAt(t, server, varied(threeContainers, c.old, c.changed), c.flag)
		if ran.status != statusBadInput || !strings.Contains(ran.stderr, "copied has "+want) {
			t.Errorf("%s: %+v", want, ran.invocation)
		}
	}
	if created := server.Containers(); len(created) > 0 {
		t.Errorf("it created %+v", created)
	}
}
