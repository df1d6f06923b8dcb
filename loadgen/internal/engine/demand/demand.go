// Package demand is the engine whose cost follows partitions and distinct stretches of load, not operations.
//
// A Profile is where a pool's traffic goes, from a sample that has passed through the real router on a fixed seed.
// Put on some ranges it becomes a Placement, which gives each partition's demand at any rate. A partition far under
// its budget has no 429s. For one near it or over it, a queue runs that demand through the service's rules, and like
// cases share the run. A trace is read once, and keeps its busiest minutes call by call.
//
// It takes partitions to be independent, but for a look-up that fails, and it counts no misses.
package demand

import (
	"context"
	"iter"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/progress"
)

// MostSamples is how many operations are sampled of each mix of a large design.
const MostSamples = 200_000

// SamplesFor is how many a design needs. A partition's error follows from how many of them fall on it.
func SamplesFor(d *design.Design, load float64) int {
	const perPartition, operationsPerPartition = 1000, 500
	s := d.Scenario
	rate := load * list.Most(s.Phases, func(p scenario.Phase) float64 { return p.PeakRate() })
	partitions := list.Most(d.Pools, func(p design.Pool) float64 {
		bytes, traffic := p.Bytes(), 1.0
		if s.Growth != nil {
			bytes, traffic = max(bytes, p.AtHorizon().Bytes()), max(1, s.Growth.Traffic)
		}
		stated := max(len(p.Scenario.Container.Ranges), cosmos.StoragePartitions(bytes))
		return max(float64(stated), rate*traffic/operationsPerPartition)
	})
	return int(min(max(MostSamples/2, perPartition*partitions), MostSamples))
}

// Profile is a pool's demand, whatever the layout. It is safe to share.
type Profile interface {
	// Place puts the demand on ranges, under a renaming of the made-up names, or 0 for none.
	Place(ranges cosmos.Ranges, renaming uint64) Placement
	// Isolate gives each of the hottest values a partition to itself, as if there were no end of partitions. split
	// returns ranges as the pool's data would split them.
	Isolate(split func(cosmos.Ranges) cosmos.Ranges) Placement
	// On returns the demand of the same pool with the data of a later day.
	On(later design.Pool) Profile
	// Lasting returns the demand without its spikes.
	Lasting() Profile
	// Renames reports whether a renaming moves anything that matters.
	Renames() bool
	// WorstMeeting returns a renaming under which the values that draw at least so many RU/s meet as badly as they
	// must be expected to once in so many periods. It is 0 where no two of them can meet.
	WorstMeeting(ranges cosmos.Ranges, periods int, leastRU float64) (renaming uint64)
}

// Placement is a pool's demand on some ranges. In its methods, multiple multiplies the profile's load.
type Placement interface {
	Ranges() cosmos.Ranges
	// Rates yields what to expect of each stretch of the load. With onlyBusiest it is good only for telling whether any
	// limit is broken, and leaves out what cannot change that. Each is valid until the next.
	Rates(offer cosmos.Offer, multiple float64, onlyBusiest bool) iter.Seq[*outcome.Rates]
	// Estimate is about the budget that the hottest partition needs, for choosing among layouts.
	Estimate() Estimate
	// Elsewhere is the demand in a region that serves so many reads for each one of the busiest region's.
	Elsewhere(reads float64) Placement
	// Usage is what a bill follows from.
	Usage() Usage
	// Uses holds one for each operation.
	Uses() []Use
	// Busiest is the most RU/s that each partition is asked for in any stretch that is judged.
	Busiest() []float64
	// Hottest says what asks most of one partition.
	Hottest() Hottest
}

// Estimate is a partition's need in RU/s: its demand, which follows the load, and a margin for noise, which does not.
type Estimate struct {
	Demand, Margin float64
	// Total is the whole pool's demand in its busiest stretch that lasts.
	Total float64
}

// At is the need at a multiple of the load.
func (e Estimate) At(multiple float64) float64 { return e.Demand*multiple + e.Margin }

// Usage is first-attempt demand over the measured phases, which are taken to repeat.
type Usage struct {
	// RUPerSecond is the mean, and ExpiryRUPerSecond what deleting expired items would add to it.
	RUPerSecond, ExpiryRUPerSecond float64
	RUPerOperation                 float64
	// Hours visits each distinct hour. A peak that is left to chance is given as the mean of what autoscale bills
	// for it under that maximum.
	Hours func(multiple, maximum float64, visit hourVisitor)
}

// hourVisitor is given an hour's share of all hours, and each partition's peak in it: RU/s over 5 s.
type hourVisitor func(share float64, peaks []float64)

// meanUsage gives each usage its share of the time.
func meanUsage(each []Usage, shares []float64) (mean Usage) {
	for i, own := range each {
		mean.RUPerSecond += shares[i] * own.RUPerSecond
		mean.ExpiryRUPerSecond += shares[i] * own.ExpiryRUPerSecond
		mean.RUPerOperation += shares[i] * own.RUPerOperation
	}
	mean.Hours = func(multiple, maximum float64, visit hourVisitor) {
		for i, own := range each {
			if shares[i] > 0 {
				own.Hours(multiple, maximum, func(share float64, peaks []float64) { visit(share*shares[i], peaks) })
			}
		}
	}
	return mean
}

// peakSeconds is the time over which autoscale takes a peak.
const peakSeconds = 5

// Hottest is the partition with most demand, in the phase where it has most.
type Hottest struct {
	Phase       string
	RUPerSecond float64
	// Value is the first-level value that draws most there, or nil if queries that go everywhere draw more.
	Value []cosmos.Value
}

// NewProfiles samples each pool's traffic, or reads its trace, at a multiple of the design's load. They share the
// samples, down to a third each. report, if set, is told what share of that is done.
func NewProfiles(
	ctx context.Context, d *design.Design, load float64, samples int, report func(share float64),
) (profiles []Profile, err error) {
	profiles, parts := make([]Profile, len(d.Pools)), progress.Split(report, len(d.Pools))
	for i, pool := range d.Pools {
		if profiles[i], err = newProfile(ctx, pool, load, samples/min(len(d.Pools), 3), parts[i]); err != nil {
			return nil, err
		}
	}
	return profiles, nil
}

// NewProfile does so for one pool.
func NewProfile(ctx context.Context, pool design.Pool, load float64, samples int) (Profile, error) {
	return newProfile(ctx, pool, load, samples, nil)
}

func newProfile(
	ctx context.Context, pool design.Pool, load float64, samples int, report func(share float64),
) (Profile, error) {
	if pool.Scenario.Trace != nil {
		return recordTrace(ctx, pool, load, report)
	}
	return sampleAlignments(ctx, pool, load, samples, report), ctx.Err()
}

// isolatedValues is how many values get a partition each, for each mix or minute.
const isolatedValues = 8

// isolate returns ranges in which each of the first-level hashes is alone, and so is one that no value has.
func isolate(hashes []uint64, split func(cosmos.Ranges) cosmos.Ranges) where {
	hashes = append(hashes, 0)
	var ranges cosmos.Ranges
	for _, hash := range hashes {
		ranges = append(ranges, cosmos.Position{hash}, cosmos.Position{hash + 1})
	}
	cosmos.SortPositions(ranges)
	w := where{ranges: split(slices.Compact(ranges))}
	w.kept = list.Map(w.ranges, func(start cosmos.Position) bool { return slices.Contains(hashes, start[0]) })
	return w
}
