package outcome

import (
	"errors"
	"slices"

	"github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Snapshot is a tally as plain data, with all that it takes to add it to another and to judge the sum. It holds none
// of the user's names or values, so that anonymizing a result need not look into it; the hot values are left out.
type Snapshot struct {
	Layout   cosmos.Layout
	Schedule traffic.Schedule
	Limits   scenario.Limits
	Rules    []Rule

	Windows    []WindowSnapshot
	Operations []OperationTotals
	Partitions []Partition
	Errors     map[string]int64

	ByOperation, ByPhase [][]byte
	Failures, Service    []byte
	ServedRU             float64
	Demand               [][]float64
	Requests, Throttled  []int64
}

// Rule is how an operation is judged.
type Rule struct {
	Kind                     scenario.Kind
	Limits                   scenario.Limits
	Exempt, OwnThrottleLimit bool
}

// WindowSnapshot is a Window's counts. It is empty if no operation fell in the window.
type WindowSnapshot struct {
	Partitions []PartitionLoad
	Operations []Counts
	Slow       [][]byte
}

// Snapshot returns the state of a tally that New made. It shares the tally's slices.
func (t *Tally) Snapshot() *Snapshot {
	d := t.Detail
	s := &Snapshot{
		Layout: t.Layout, Schedule: slices.Clone(t.Schedule), Limits: t.Scenario.Limits,
		Operations: t.Operations, Partitions: t.Partitions, Errors: t.Errors,
		Failures: Encode(d.Failures), Service: Encode(d.Service), ServedRU: d.ServedRU,
		Demand: d.Timeline.Demand, Requests: d.Timeline.Requests, Throttled: d.Timeline.Throttled,
	}
	for i := range s.Schedule {
		s.Schedule[i].Name, s.Schedule[i].Of = "", ""
		s.ByPhase = append(s.ByPhase, Encode(d.ByPhase[i]))
	}
	for i, op := range t.Scenario.Operations {
		s.Rules = append(s.Rules, Rule{op.Kind, op.Limits, op.Exempt, op.OwnThrottleLimit})
		s.ByOperation = append(s.ByOperation, Encode(d.ByOperation[i]))
	}
	for _, w := range t.Windows {
		window := WindowSnapshot{Partitions: w.Partitions}
		for _, op := range w.Operations {
			var slow []byte
			if op.Slow != nil {
				slow, _ = op.Slow.EncodeV2() // it writes only to memory
			}
			window.Operations = append(window.Operations, op.Counts)
			window.Slow = append(window.Slow, slow)
		}
		s.Windows = append(s.Windows, window)
	}
	return s
}

// Empty returns a tally of the snapshot's shape that has counted nothing. phases supplies their names.
func (s *Snapshot) Empty(phases []string) *Tally {
	rules := &scenario.Scenario{Limits: s.Limits}
	for _, rule := range s.Rules {
		rules.Operations = append(rules.Operations, scenario.Operation{
			Kind: rule.Kind, Limits: rule.Limits, Exempt: rule.Exempt, OwnThrottleLimit: rule.OwnThrottleLimit,
		})
	}
	schedule := slices.Clone(s.Schedule)
	for i := range min(len(schedule), len(phases)) {
		schedule[i].Name = phases[i]
	}
	t := New(rules, schedule, s.Layout)
	if len(s.Requests) > len(t.Detail.Timeline.Requests) {
		t.Detail.Timeline = timelineOf(schedule.Duration(), len(t.Partitions), wideColumns)
	}
	return t
}

// Add adds a snapshot of the same scenario and layout to a tally that Empty made. names are those of the
// operations that ended in the snapshot's own tally, in order.
func (t *Tally) Add(s *Snapshot, names []string) error {
	d := t.Detail
	errs := []error{AddEncoded(&d.Failures, s.Failures), AddEncoded(&d.Service, s.Service)}
	ended := make([]bool, len(s.Operations))
	for i, w := range s.Windows {
		errs = append(errs, t.addWindow(&t.Windows[i], w))
		for op, counts := range w.Operations {
			ended[op] = ended[op] || counts.Operations > 0
		}
	}
	t.addTotals(s.Operations, s.Errors)
	for i := range s.Operations {
		errs = append(errs, AddEncoded(&d.ByOperation[i], s.ByOperation[i]))
		if ended[i] && len(names) > 0 {
			t.Scenario.Operations[i].Name = names[0]
			names = names[1:]
		}
	}
	for i, more := range s.Partitions {
		t.Partitions[i].add(more)
		addEach(d.Timeline.Demand[i], s.Demand[i])
	}
	for i, encoded := range s.ByPhase {
		errs = append(errs, AddEncoded(&d.ByPhase[i], encoded))
	}
	d.ServedRU += s.ServedRU
	addEach(d.Timeline.Requests, s.Requests)
	addEach(d.Timeline.Throttled, s.Throttled)
	return errors.Join(errs...)
}

func (t *Tally) addWindow(w *Window, more WindowSnapshot) error {
	if len(more.Partitions) > 0 {
		t.open(w)
	}
	for i, load := range more.Partitions {
		w.Partitions[i].add(load)
	}
	for i, counts := range more.Operations {
		sum := &w.Operations[i]
		sum.Add(counts)
		if len(more.Slow[i]) == 0 {
			continue
		}
		slow, err := hdrhistogram.Decode(more.Slow[i])
		if err != nil {
			return err
		}
		sum.slow().MergeFrom(slow)
	}
	return nil
}

func addEach[N int64 | float64](sums, more []N) {
	for i, n := range more {
		sums[i] += n
	}
}
