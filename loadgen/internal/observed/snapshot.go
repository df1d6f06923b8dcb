package observed

import (
	"errors"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// Shard is every Count-th operation of a stream, from the one numbered Index. The zero Shard is the whole stream.
type Shard struct{ Index, Count int }

// MaxShards is the most that a run can have.
const MaxShards = 1000

// Has reports whether the operation with a sequence number is the shard's.
func (s Shard) Has(seq uint64) bool { return s.Count <= 1 || seq%uint64(s.Count) == uint64(s.Index) }

// Snapshot is a record as plain data, which a shard hands on to be added to the others'.
type Snapshot struct {
	Elapsed time.Duration
	Keys    []KeySnapshot
}

// KeySnapshot is one key's part of a snapshot.
type KeySnapshot struct {
	Tally           *outcome.Snapshot
	Lag, ServerTime []byte
	// Books holds the counters.
	Books StoredCounters
}

// StoredCounters are a design's plain counts. Gob matches fields by name, so no field of a snapshot may be renamed.
type StoredCounters struct {
	Wire                       result.Wire
	Scheduled, Started, Unsent int64
	// DearestCharge holds the tally's MaxCharge.
	DearestCharge float64
}

// Snapshot leaves out the examples of errors, which may quote the user's values.
func (r *Record) Snapshot() *Snapshot {
	s := &Snapshot{Elapsed: r.Elapsed}
	for _, d := range r.Designs {
		sum := d.Sum()
		s.Keys = append(s.Keys, KeySnapshot{
			d.Outcome.Snapshot(), outcome.Encode(d.Lag), outcome.Encode(sum.ServerTime),
			StoredCounters{*sum.Wire, d.Scheduled, d.Started, d.Unsent, d.Outcome.MaxCharge},
		})
	}
	return s
}

// Names are what a snapshot leaves out: the phases' names and, for each key, those of the operations that ran.
type Names struct {
	Phases     []string
	Operations [][]string
}

// Add adds a shard's snapshot to a record, which may be empty.
func (r *Record) Add(s *Snapshot, names Names) error {
	var errs []error
	r.Elapsed = max(r.Elapsed, s.Elapsed)
	for i, more := range s.Keys {
		if i == len(r.Designs) {
			r.Designs = append(r.Designs, NewDesignRecord(outcome.Of(more.Tally.Empty(names.Phases), 0)))
		}
		r.Designs[i].Outcome.Elapsed = r.Elapsed
		errs = append(errs, r.Designs[i].add(&more, names.Operations[i]))
	}
	return errors.Join(errs...)
}

// add takes the design to have one container, as every design in a shard has.
func (d *DesignRecord) add(more *KeySnapshot, operations []string) error {
	container, counts := &d.Containers[0], &more.Books
	addWire(container.Wire, &counts.Wire)
	d.Scheduled += counts.Scheduled
	d.Started += counts.Started
	d.Unsent += counts.Unsent
	d.Outcome.MaxCharge = max(d.Outcome.MaxCharge, counts.DearestCharge)
	return errors.Join(
		d.Outcome.Add(more.Tally, operations),
		outcome.AddEncoded(&d.Lag, more.Lag),
		outcome.AddEncoded(&container.ServerTime, more.ServerTime))
}
