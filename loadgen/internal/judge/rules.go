package judge

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// In returns the reasons under the label of the container that they are about.
func In(label string, reasons []result.Reason) []result.Reason {
	reasons = slices.Clone(reasons)
	for i := range reasons {
		reasons[i].Container = label
	}
	return reasons
}

// batchSamples finds a split that comes once in some thousands of batches.
const batchSamples = 20_000

// Rules returns what a container breaks whatever the load: the batches that a run had to split, those that it did not
// meet, and the rules on ids and changing fields.
func Rules(c *design.Container, t *outcome.Tally) []result.Reason {
	var reasons []result.Reason
	for i, totals := range t.Operations {
		if totals.Split > 0 {
			share := float64(totals.Split) / float64(max(totals.Split, t.CountsOf(i).Operations))
			reasons = append(reasons, splitReason(t.Scenario, design.Split{Operation: i, Share: share}))
		}
	}
	for _, split := range Splits(c, batchSamples) {
		if !slices.ContainsFunc(reasons, func(r result.Reason) bool { return r.Operation == split.Operation }) {
			reasons = append(reasons, split)
		}
	}
	return append(reasons, c.Breaches()...)
}

// Splits returns the batches that a container splits at some time, from so many samples of each.
func Splits(c *design.Container, samples int) []result.Reason {
	return list.Map(c.Splits(samples), func(split design.Split) result.Reason { return splitReason(c.Scenario, split) })
}

func splitReason(s *scenario.Scenario, split design.Split) result.Reason {
	op := &s.Operations[split.Operation]
	return result.Reason{
		Code: result.ReasonSplitBatch, Operation: op.Name, Fields: s.Items.Names(op.Batch.Same),
		Value: outcome.Round(split.Share, 6), OnAnotherDate: split.OnAnotherDate,
	}
}
