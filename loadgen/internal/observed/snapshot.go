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

// StoredCounters are Counters in a shard's file. Gob matches fields by name, so no field of a snapshot may be renamed.
type StoredCounters struct {
	Wire                       result.Wire
	Scheduled, Started, Unsent int64
	// DearestCharge holds MaxCharge.
	DearestCharge float64
}

func (c *Counters) stored() StoredCounters {
	return StoredCounters{
		Wire: c.Wire, Scheduled: c.Scheduled, Started: c.Started, Unsent: c.Unsent, DearestCharge: c.MaxCharge,
	}
}

func (s *StoredCounters) counters() Counters {
	return Counters{
		Wire: s.Wire, Scheduled: s.Scheduled, Started: s.Started, Unsent: s.Unsent, MaxCharge: s.DearestCharge,
	}
}

// Snapshot leaves out the examples of errors, which may quote the user's values.
func (r *Record) Snapshot() *Snapshot {
	s := &Snapshot{Elapsed: r.Elapsed}
	for _, key := range r.Keys {
		s.Keys = append(s.Keys, KeySnapshot{
			key.Tally.Snapshot(), outcome.Encode(key.Lag), outcome.Encode(key.ServerTime), key.stored(),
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
		if i == len(r.Keys) {
			r.Keys = append(r.Keys, NewKeyRecord(more.Tally.Empty(names.Phases)))
		}
		sum := &r.Keys[i]
		errs = append(errs, sum.Tally.Add(more.Tally, names.Operations[i]), outcome.AddEncoded(&sum.Lag, more.Lag))
		errs = append(errs, outcome.AddEncoded(&sum.ServerTime, more.ServerTime))
		sum.Add(more.Books.counters())
	}
	return errors.Join(errs...)
}

// Add sums the counts, and keeps the greater charge.
func (c *Counters) Add(more Counters) {
	c.Wire.Forwarded += more.Wire.Forwarded
	c.Wire.AnsweredLocally += more.Wire.AnsweredLocally
	c.Wire.Refused += more.Wire.Refused
	c.Wire.ServerThrottled += more.Wire.ServerThrottled
	c.Wire.Warmup += more.Wire.Warmup
	c.Wire.Loading += more.Wire.Loading
	c.Wire.FurtherPages += more.Wire.FurtherPages
	c.Wire.FeedReads += more.Wire.FeedReads
	c.Scheduled += more.Scheduled
	c.Started += more.Started
	c.Unsent += more.Unsent
	c.MaxCharge = max(c.MaxCharge, more.MaxCharge)
}
