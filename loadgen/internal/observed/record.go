// Package observed holds what a live run and the proxy counted, as plain data that needs no server.
package observed

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/HdrHistogram/hdrhistogram-go"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// Past any of these a run is not valid.
const (
	maxErrorShare    = 0.01
	maxLagP99        = 250 * time.Millisecond
	minAchievedShare = 0.9
)

// Record is what a live run counted.
type Record struct {
	// Elapsed is how much of the schedule ran.
	Elapsed time.Duration
	Keys    []KeyRecord
}

// KeyRecord is one design's part of a record, or one container's part of that.
type KeyRecord struct {
	// Name is set for a container.
	Name  string
	Tally *outcome.Tally
	// Lag is how late the first requests of operations were.
	Lag *hdrhistogram.Histogram
	// ServerTime is how long the server took over each request that it served.
	ServerTime *hdrhistogram.Histogram
	// Examples holds the first error of each cause.
	Examples map[string]string
	Counters
	// Containers holds one for each container of a design that has several.
	Containers []KeyRecord
}

// Counters are the plain counts that a live run adds to a tally.
type Counters struct {
	Wire result.Wire
	// Of the Scheduled operations, Started made a request before the schedule ended.
	Scheduled, Started int64
	// Unsent requests were given up while they waited for a connection.
	Unsent int64
	// MaxCharge is the most that the server charged for a request, loading included.
	MaxCharge float64
}

// NewKeyRecord returns an empty record around a tally.
func NewKeyRecord(tally *outcome.Tally) KeyRecord {
	return KeyRecord{
		Tally: tally, Lag: outcome.NewHistogram(), ServerTime: outcome.NewHistogram(), Examples: map[string]string{},
	}
}

// Outcome is what happened to one design.
func (r *Record) Outcome(key int) *outcome.Outcome {
	whole := &outcome.Outcome{Tally: r.Keys[key].Tally, Elapsed: r.Elapsed}
	for _, c := range r.Keys[key].Containers {
		whole.Containers = append(whole.Containers, &outcome.Outcome{Tally: c.Tally, Elapsed: r.Elapsed})
	}
	return whole
}

// Measurement is what the judge needs to go by the server.
func (k *KeyRecord) Measurement() *judge.Measurement {
	m := &judge.Measurement{Tally: k.Tally, MaxCharge: k.MaxCharge}
	for _, c := range k.Containers {
		m.Containers = append(m.Containers, judge.MeasuredContainer{Name: c.Name, Tally: c.Tally})
	}
	return m
}

// Measured reports whether the schedule began.
func (r *Record) Measured() bool { return r.Elapsed > 0 }

// Pace compares the sending with the schedule.
func (r *Record) Pace() result.Pace {
	lag := outcome.NewHistogram()
	pace := result.Pace{}
	for _, key := range r.Keys {
		lag.Merge(key.Lag)
		pace.IntendedRate += float64(key.Scheduled)
		pace.AchievedRate += float64(key.Started)
	}
	if seconds := r.Outcome(0).Measured().Seconds() * float64(len(r.Keys)); seconds > 0 {
		pace.IntendedRate = outcome.Round(pace.IntendedRate/seconds, 2)
		pace.AchievedRate = outcome.Round(pace.AchievedRate/seconds, 2)
	}
	pace.SendLagP99Millis = outcome.Millis(lag.ValueAtPercentile(99))
	return pace
}

// Problems says why the run is not valid, if it is not. One that was cut short is not held to its intended rate.
func (r *Record) Problems(complete bool) []note.Note {
	var problems []note.Note
	var unsent int64
	for _, key := range r.Keys {
		unsent += key.Unsent
	}
	pace := r.Pace()
	if pace.SendLagP99Millis > outcome.Millis(maxLagP99.Microseconds()) {
		problems = append(problems, note.SendLag.With(
			format.Millis(pace.SendLagP99Millis), format.Millis(outcome.Millis(maxLagP99.Microseconds()))))
	}
	if unsent > 0 || complete && pace.AchievedRate < minAchievedShare*pace.IntendedRate {
		problems = append(problems, note.ConnectionsWaiting.With(
			format.Number(pace.AchievedRate), format.Number(pace.IntendedRate), format.Count(unsent)))
	}
	return append(problems, r.errorProblems()...)
}

func (r *Record) errorProblems() []note.Note {
	counts := map[string]int64{}
	examples := map[string]string{}
	var failed, sent int64
	for _, key := range r.Keys {
		sent += key.Wire.Forwarded
		for cause, count := range key.Tally.Errors {
			// A full logical partition is the key's failure, not the server's.
			if cause != outcome.CausePartitionFull {
				counts[cause] += count
				failed += count
				examples[cause] = key.Examples[cause]
			}
		}
	}
	if float64(failed) <= maxErrorShare*float64(sent) {
		return nil
	}
	causes := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	var listed []string
	for _, cause := range causes {
		listed = append(listed, fmt.Sprintf("%s (%s)", cause, format.Count(counts[cause])))
	}
	problem := note.ServerErrors
	if causes[0] == "409" {
		problem = note.Conflicts
	}
	share := format.Percent(float64(failed) / float64(max(sent, failed)))
	return []note.Note{problem.With(share, strings.Join(listed, ", "), strings.TrimSuffix(examples[causes[0]], "."))}
}
