package judge

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/reports"
)

// Evidence is what one key's container showed of a server.
type Evidence struct {
	Tally *measure.Tally
	// DearestCharge is the most that a request cost. Every run writes, or loads what it reads.
	DearestCharge float64
}

// NeverThrottles reports whether a server sent no 429 and is plainly not the service, so that its silence clears no
// key. An account that was merely never pushed to its limit shows none of these signs.
func NeverThrottles(containers []Evidence) bool {
	dearest, impossible := 0.0, false
	for _, c := range containers {
		if slices.ContainsFunc(c.Tally.Partitions, func(p reports.Partition) bool { return p.ThrottledRequests > 0 }) {
			return false
		}
		dearest = max(dearest, c.DearestCharge)
		impossible = impossible || c.Tally.Layout.Offer.Share(len(c.Tally.Layout.Ranges)) > cosmos.MaxPartitionRU || overran(c.Tally)
	}
	const flatCharge = 1 // the service's cheapest write costs about 5 RU
	return impossible || dearest <= flatCharge
}

// overran reports whether a partition served far more than its budget, with what it can carry over, allows.
func overran(t *measure.Tally) bool {
	const margin, carriedSeconds = 1.25, 2
	for i := range t.Windows {
		w := &t.Windows[i]
		most := margin * t.Layout.PartitionBudget() * ((w.End - w.Start).Seconds() + carriedSeconds)
		if !t.Layout.Offer.Burst && slices.ContainsFunc(w.Partitions, func(p measure.PartitionLoad) bool { return p.DemandRU > most }) {
			return true
		}
	}
	return false
}

// Standing returns the reasons that no measurement can clear: those about batches, ids, changes and storage.
func Standing(reasons []reports.Reason) []reports.Reason {
	return slices.DeleteFunc(append([]reports.Reason{}, reasons...), func(r reports.Reason) bool {
		switch r.Code {
		case reports.ReasonThrottled, reports.ReasonOverBudget, reports.ReasonFailed, reports.ReasonLatency,
			reports.ReasonUnproven, reports.ReasonUnfinished:
			return true
		default:
			return false
		}
	})
}
