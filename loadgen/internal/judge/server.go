package judge

import (
	"slices"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// Measurement is what one design's containers showed of a server.
type Measurement struct {
	Tally *outcome.Tally
	// MaxCharge is the most that a request cost. Every run writes, or loads what it reads.
	MaxCharge float64
	// Containers holds one for each container of a design that has several. Tally then has no partitions.
	Containers []MeasuredContainer
}

// MeasuredContainer is one container's part of a measurement.
type MeasuredContainer struct {
	Name  string
	Tally *outcome.Tally
}

func (m *Measurement) tallies() []*outcome.Tally {
	if m.Containers == nil {
		return []*outcome.Tally{m.Tally}
	}
	var tallies []*outcome.Tally
	for _, c := range m.Containers {
		tallies = append(tallies, c.Tally)
	}
	return tallies
}

// breaches holds each container to the limits on partitions and lag, and the whole to those on operations.
func (m *Measurement) breaches() []result.Reason {
	var reasons []result.Reason
	for _, c := range m.Containers {
		own := slices.DeleteFunc(Load(c.Tally), func(r result.Reason) bool { return r.Operation != "" })
		reasons = append(reasons, In(c.Name, own)...)
	}
	return append(reasons, Load(m.Tally)...)
}

// neverThrottles reports whether a server sent no 429 and is plainly not the service, so that its silence clears no
// key. An account that was merely never pushed to its limit shows none of these signs.
func neverThrottles(designs []*Measurement) bool {
	maxCharge := 0.0
	var tallies []*outcome.Tally
	for _, m := range designs {
		maxCharge = max(maxCharge, m.MaxCharge)
		tallies = append(tallies, m.tallies()...)
	}
	impossible := false
	for _, t := range tallies {
		for _, partition := range t.Partitions {
			if partition.ThrottledRequests > 0 {
				return false
			}
		}
		impossible = impossible || t.Layout.Offer.Share(len(t.Layout.Ranges)) > cosmos.MaxPartitionRU ||
			exceededBudget(t)
	}
	const flatCharge = 1 // the service's cheapest write costs about 5 RU
	return impossible || maxCharge <= flatCharge
}

// exceededBudget reports whether a partition served far more than its budget, with what it can carry over, allows.
func exceededBudget(t *outcome.Tally) bool {
	const margin, carriedSeconds = 1.25, 2
	for i := range t.Windows {
		w := &t.Windows[i]
		for partition, load := range w.Partitions {
			most := margin * t.Layout.Budget(partition) * ((w.End - w.Start).Seconds() + carriedSeconds)
			if load.DemandRU > most && !t.Layout.Offer.Burst {
				return true
			}
		}
	}
	return false
}

// Measure sets a server's figures in place of the model's.
func (e *Entry) Measure(m *Measurement) {
	e.Measured = m
	e.RUPerOperation = outcome.Round(m.Tally.RUPerOperation(), 6)
}
