package proxy

import (
	"net/http"
	"slices"

	"github.com/cespare/xxhash/v2"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// holding is so many items, of so many bytes in all.
type holding struct{ items, bytes float64 }

// census counts, in fixed memory, the items that were stored through the proxy: in each container, and under each key
// value and prefix. An answer does not say what a scan loaded, so this has to.
type census [1 << 16]struct {
	scope uint64
	holding
}

// scopeOf identifies the items under some levels of a key value, which are given encoded.
func (c *container) scopeOf(prefix []byte) uint64 { return xxhash.Sum64String(c.rid + string(prefix)) }

// count takes in an answered call's inserts and deletes.
func (s *census) count(c *call) {
	for i := range c.members {
		m := &c.members[i]
		var change float64
		switch {
		case m.status == http.StatusCreated:
			change = 1
		case m.status == http.StatusNoContent && m.kind == scenario.Delete:
			change = -1
		default:
			continue
		}
		c.container.stored.add(change, m.bytes)
		var prefix []byte
		for _, level := range m.key {
			prefix = cosmos.AppendEncoded(prefix, level)
			scope := c.container.scopeOf(prefix)
			slot := &s[scope%uint64(len(s))]
			// Where two meet, the one with several items keeps its place, since that is the dear one to scan.
			if slot.scope != scope && slot.items <= 1 {
				slot.scope, slot.holding = scope, holding{}
			}
			if slot.scope == scope {
				slot.add(change, m.bytes)
			}
		}
	}
}

func (h *holding) add(items float64, bytesEach int) {
	h.items = max(0, h.items+items)
	h.bytes = max(0, h.bytes+items*float64(bytesEach))
}

// within is what a routed query has in its scope.
func (s *census) within(c *call) holding {
	names := c.access.Calls[0].Names
	if len(names) == 0 {
		return *c.container.stored
	}
	var sum holding
	for _, name := range names {
		scope := c.container.scopeOf(name.Encoded)
		if slot := &s[scope%uint64(len(s))]; slot.scope == scope {
			sum.items += slot.items
			sum.bytes += slot.bytes
		}
	}
	return sum
}

// scans reports whether a query loads items that it does not return.
func (c *call) scans() bool { return c.service.Residual || c.loadsMatches }

// loaded is how many items a scan read to find its matches. The first page pays for them all.
func (c *call) loaded(matches float64) float64 {
	switch {
	case c.continued:
		return matches
	case c.isNarrowed() || c.reachedLimit():
		// Nothing shows how far it went, so the model's guess for a filter stands.
		return max(matches, min(c.inScope.items, matches/scenario.OthersPass))
	default:
		return max(matches, c.inScope.items)
	}
}

// isNarrowed reports whether the index rules out items that the key has not.
func (c *call) isNarrowed() bool {
	routedBy := c.container.key[:c.access.Calls[0].Depth]
	return c.service.Access != sql.FullScan && slices.ContainsFunc(c.query.Uses, func(use sql.Use) bool {
		return !slices.Contains(routedBy, use.Path) && c.container.policy.Serves(c.query.Query, use)
	})
}

// reachedLimit reports whether TOP or LIMIT let the query stop early.
func (c *call) reachedLimit() bool {
	limits := []*sql.Operand{c.query.Top, c.query.Limit}
	return !c.loadsMatches && slices.ContainsFunc(limits, func(o *sql.Operand) bool {
		if o == nil {
			return false
		}
		value, _ := o.Value(c.params)
		limit, isNumber := value.(float64)
		return isNumber && float64(len(c.results)) >= limit
	})
}
