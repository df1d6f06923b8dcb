package judge

import (
	"slices"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// Code names a way in which a design fails. The words are those of the result file, which says what Value and Limit
// mean for each. A design.Rule is a Code too.
type Code string

// The codes.
const (
	Throttled          Code = "throttled"
	Failed             Code = "failed"
	Latency            Code = "p99"
	OverBudget         Code = "over_budget"
	Lag                Code = "lag"
	SplitBatch         Code = "split_batch"
	Storage            Code = "storage"
	NoThroughput       Code = "no_throughput"
	OutgrowsServerless Code = "outgrows_serverless"
	Unproven           Code = "unproven"
	Unfinished         Code = "unfinished"
)

// The ways in which a design that passes is fragile.
const (
	LowMaxLoad  Code = "low_max_load"
	NearStorage Code = "near_storage"
	Lucky       Code = "lucky"
)

// FillsAtThisRate is a caution, which fails nothing.
const FillsAtThisRate Code = "fills_at_this_rate"

// AboutLoad reports whether throughput bears on the breach.
func (c Code) AboutLoad() bool {
	return c == Throttled || c == OverBudget || c == Failed || c == Latency || c == Lag
}

// Reason is one breach.
type Reason struct {
	Code Code
	// Container is set in a design of several.
	Container string
	Phase     string
	// Minute counts from 1 within a phase that is judged minute by minute.
	Minute    int
	Partition *int
	// Range is Azure's id for a partition in its log.
	Range *int
	// OtherPartitions is how many more partitions broke the same limit in that phase.
	OtherPartitions int
	Operation       string
	Fields          []string
	Subject         string
	HotValue        []cosmos.Value
	// InLaterPeriod marks a dated HotValue that stands for the value which has taken its place by then.
	InLaterPeriod bool
	Value, Limit  float64
	// Day, if set, is when in the container's life it holds.
	Day *float64
	// IfItLasts marks a breach of the long run that the run itself did not show. Elsewhere marks one that comes on
	// another date, when the key's values have other hashes.
	IfItLasts, Elsewhere bool
	// AgainstLongRun marks a breach that the run showed beyond chance and the long run missed: the engines disagree.
	AgainstLongRun bool

	// written is the phase as the scenario writes it, and spike says whether it is one.
	written string
	spike   bool
	start   time.Duration
	p99     func() time.Duration
}

// In returns the reasons as those of one container of several.
func In(container string, reasons []Reason) []Reason {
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
func Rules(d *design.Design, t *outcome.Tally) []Reason {
	var reasons []Reason
	for i, totals := range t.Operations {
		if totals.Split > 0 {
			share := float64(totals.Split) / float64(max(totals.Split, t.CountsOf(i).Operations))
			reasons = append(reasons, splitReason(t.Scenario, design.Split{Operation: i, Share: share}))
		}
	}
	for _, split := range Splits(d, batchSamples) {
		if !slices.ContainsFunc(reasons, func(r Reason) bool { return r.Operation == split.Operation }) {
			reasons = append(reasons, split)
		}
	}
	return append(reasons, Broken(d)...)
}

// Splits returns the batches that a design splits at some time, from so many samples of each.
func Splits(d *design.Design, samples int) []Reason {
	return list.Map(d.Splits(samples), func(split design.Split) Reason { return splitReason(d.Scenario, split) })
}

func splitReason(s *scenario.Scenario, split design.Split) Reason {
	op := &s.Operations[split.Operation]
	return Reason{
		Code: SplitBatch, Operation: op.Name, Fields: s.Items.Names(op.Batch.Same),
		Value: outcome.Round(split.Share, 6), Elsewhere: split.OnAnotherDate,
	}
}

// Broken returns the rules on ids and changing fields that a design breaks.
func Broken(d *design.Design) []Reason {
	var reasons []Reason
	for _, b := range d.Breaches() {
		reasons = append(reasons, Reason{
			Code:      Code(b.Rule),
			Operation: b.Operation,
			Fields:    b.Fields,
			Subject:   b.Subject,
		})
	}
	return reasons
}
