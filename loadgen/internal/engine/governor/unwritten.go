package governor

import (
	"maps"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// Unwritten holds the items that can be picked although their create has failed or is still waiting.
type Unwritten struct {
	since map[draw.Key]time.Duration
	// No operation picks an item older than keep, so those are swept out.
	keep, nextSweep time.Duration
}

// NewUnwritten returns an empty set for a scenario's run.
func NewUnwritten(s *scenario.Scenario) *Unwritten {
	keep := list.Most(s.Operations, func(op scenario.Operation) time.Duration { return op.Pick.Recent })
	return &Unwritten{since: map[draw.Key]time.Duration{}, keep: keep}
}

// AppendPickable appends the new items of an operation that a later one may pick.
func AppendPickable(items []draw.Key, op *traffic.Op) []draw.Key {
	for i := range op.Actions {
		if action := &op.Actions[i]; action.Remembered {
			items = append(items, action.Item.Identity())
		}
	}
	return items
}

// Add notes that items are not stored yet.
func (u *Unwritten) Add(items []draw.Key, now time.Duration) {
	if len(items) == 0 {
		return
	}
	for _, item := range items {
		u.since[item] = now
	}
	if now > u.nextSweep {
		maps.DeleteFunc(u.since, func(_ draw.Key, at time.Duration) bool { return at < now-u.keep })
		u.nextSweep = now + u.keep
	}
}

// Remove notes that items have been stored.
func (u *Unwritten) Remove(items []draw.Key) {
	for _, item := range items {
		delete(u.since, item)
	}
}

// Misses reports whether an operation gets a 404. A query just finds one item fewer, and an upsert inserts.
func (u *Unwritten) Misses(op *traffic.Op) bool {
	if len(u.since) == 0 {
		return false
	}
	for i := range op.Actions {
		action := &op.Actions[i]
		if action.Inserts || action.Kind == scenario.Query || action.Kind == scenario.Upsert {
			continue
		}
		if _, waiting := u.since[action.Item.Identity()]; waiting {
			return true
		}
	}
	return false
}
