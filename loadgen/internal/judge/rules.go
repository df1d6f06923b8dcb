package judge

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// In returns the reasons as those of one container of several.
func In(container string, reasons []result.Reason) []result.Reason {
	reasons = slices.Clone(reasons)
	for i := range reasons {
		reasons[i].Container = container
	}
	return reasons
}

// batchSamples finds a split that comes once in some thousands of batches.
const batchSamples = 20_000

// Rules returns what a design breaks whatever the load: the batches that a run had to split, those that it did not
// meet, and the rules on ids and changing fields.
func Rules(d *design.Design, t *outcome.Tally) []result.Reason {
	var reasons []result.Reason
	for i, totals := range t.Operations {
		if totals.Split > 0 {
			share := float64(totals.Split) / float64(max(totals.Split, t.CountsOf(i).Operations))
			reasons = append(reasons, splitReason(t.Scenario, design.Split{Operation: i, Share: share}))
		}
	}
	for _, split := range Splits(d, batchSamples) {
		if !slices.ContainsFunc(reasons, func(r result.Reason) bool { return r.Operation == split.Operation }) {
			reasons = append(reasons, split)
		}
	}
	return append(reasons, d.Breaches()...)
}

// Splits returns the batches that a design splits at some time, from so many samples of each.
func Splits(d *design.Design, samples int) []result.Reason {
	return list.Map(d.Splits(samples), func(split design.Split) result.Reason { return splitReason(d.Scenario, split) })
}

func splitReason(s *scenario.Scenario, split design.Split) result.Reason {
	op := &s.Operations[split.Operation]
	return result.Reason{
		Code: result.ReasonSplitBatch, Operation: op.Name, Fields: s.Items.Names(op.Batch.Same),
		Value: outcome.Round(split.Share, 6), OnAnotherDate: split.OnAnotherDate,
	}
}
