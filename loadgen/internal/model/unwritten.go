package model

import (
	"maps"
	"time"

	"cosmos-loadgen/loadgen/internal/draw"
	"cosmos-loadgen/loadgen/internal/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// unwritten holds the items that can be picked although their create has failed or is still waiting.
type unwritten struct {
	since map[draw.Key]time.Duration
	// No operation picks an item older than keep, so those are swept out.
	keep, nextSweep time.Duration
}

func newUnwritten(s *scenario.Scenario) unwritten {
	u := unwritten{since: map[draw.Key]time.Duration{}}
	for i := range s.Operations {
		u.keep = max(u.keep, s.Operations[i].Pick.Recent)
	}
	return u
}

func (u *unwritten) add(f *flight, now time.Duration) {
	if f.delayed || len(f.writes) == 0 {
		return
	}
	f.delayed = true
	for _, item := range f.writes {
		u.since[item] = now
	}
	if now > u.nextSweep {
		maps.DeleteFunc(u.since, func(_ draw.Key, at time.Duration) bool { return at < now-u.keep })
		u.nextSweep = now + u.keep
	}
}

func (u *unwritten) remove(f *flight) {
	for _, item := range f.writes {
		delete(u.since, item)
	}
}

// misses reports whether the action gets a 404. A query just finds one item fewer, and an upsert inserts.
func (u *unwritten) misses(action *traffic.Action) bool {
	if len(u.since) == 0 || action.Inserts || action.Kind == scenario.Query || action.Kind == scenario.Upsert {
		return false
	}
	_, waiting := u.since[action.Item.Identity()]
	return waiting
}
