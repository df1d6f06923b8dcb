// Package governor holds the life of an operation, once for every engine: which requests a partition admits, when a
// refused one is sent again, how pages and look-ups follow one another, and which items are not written yet.
//
// It has no clock and does no I/O. An engine tells it the time, and carries out what it answers. Nothing here is safe
// for concurrent use.
package governor

import (
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// Governor stands for one pool's physical partitions.
type Governor struct {
	budgets []cosmos.Budget
}

// New returns a pool's governor as a run begins.
func New(layout cosmos.Layout) *Governor { return &Governor{budgets: layout.NewBudgets()} }

// Answer is what a partition does with a request.
type Answer uint8

// The answers.
const (
	// Admitted requests have been charged.
	Admitted Answer = iota
	// Throttled is a 429, which costs nothing.
	Throttled
	// Full is a 403 for a write to a logical partition that holds 20 GB.
	Full
)

// Admit answers a leg's next request. retryAfter goes with Throttled.
func (g *Governor) Admit(now time.Duration, leg *Leg) (answer Answer, retryAfter time.Duration) {
	if leg.Full {
		return Full, 0
	}
	retryAfter, admitted := g.budgets[leg.Partition].Admit(now, leg.RU)
	if !admitted {
		return Throttled, retryAfter
	}
	return Admitted, 0
}

// Refusal names the partition that makes a request wait longest.
type Refusal struct {
	Partition  int
	RetryAfter time.Duration
}

// AdmitWhole answers one request that stands for several visits: it charges all of them, or none.
func (g *Governor) AdmitWhole(now time.Duration, visits []cosmos.Visit) (refusal Refusal, admitted bool) {
	for _, visit := range visits {
		if wait, _ := g.budgets[visit.Partition].Admit(now, 0); wait > refusal.RetryAfter {
			refusal = Refusal{visit.Partition, wait}
		}
	}
	if refusal.RetryAfter > 0 {
		return refusal, false
	}
	for _, visit := range visits {
		g.budgets[visit.Partition].Settle(visit.Charge())
	}
	return refusal, true
}

// Settle replaces the charges that a request was admitted with by those that its answer shows, visit by visit.
func (g *Governor) Settle(estimated, final []cosmos.Visit) {
	for i, visit := range final {
		g.budgets[visit.Partition].Settle(visit.Charge() - estimated[i].Charge())
	}
}
