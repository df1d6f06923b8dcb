package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/result"
)

func TestWhatIsNotModelledGetsACaution(t *testing.T) {
	t.Parallel()
	const text = `
container: {throughput: %d}
items: {existing: %d, fields: {postId: {unique: true}, at: {time: true}}}
operations:
  feed: {kind: query, share: 5%%, order_by: at desc, limit: 100}
  like: {kind: patch, share: 95%%, knows: [id, postId]}
load: [{for: 5s, rate: 200}]
keys: {post: /postId}
limits: {p99: 25ms}`
	for _, c := range []struct {
		throughput, items int
		wide, contended   bool
	}{{120000, 100000, true, false}, {6000, 1, false, true}} {
		path := filepath.Join(t.TempDir(), "posts.yaml")
		if err := os.WriteFile(path, fmt.Appendf(nil, text, c.throughput, c.items), 0o600); err != nil {
			t.Fatal(err)
		}
		r := modelled(t, path)
		wide := slices.ContainsFunc(r.Keys[0].Cautions, func(r result.Reason) bool {
			return r.Code == result.ReasonWideLatency && r.Operation == "feed" && r.Value == 20
		})
		contended := strings.Contains(strings.Join(r.Scenario.Warnings, " "), "like updates one item")
		if wide != c.wide || contended != c.contended {
			t.Errorf("%+v: the cautions are %+v and %q", c, r.Keys[0].Cautions, r.Scenario.Warnings)
		}
	}
}
