// Package keys works out what a partition key means for a scenario: which key values each operation can name, which
// rules the key breaks, and how its logical partitions fill. None of it depends on a container's layout.
package keys

import (
	"sync"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/draw"
	"cosmos-loadgen/loadgen/internal/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Candidate is one key, with the scenario's traffic and the data that the container holds. It is safe to share.
type Candidate struct {
	Scenario *scenario.Scenario
	Source   traffic.Source
	Key      *scenario.Key

	holdings []holding
	// renaming, unless 0, moves the names that we made up to other hashes.
	renaming uint64
	// full holds the key values that can take no more items.
	full      func() map[cosmos.Position]bool
	positions func() []cosmos.Position
}

// holding is a cohort's items in the container, written evenly over a span of time.
type holding struct {
	traffic.Cohort
	count float64
	// newestDays is the age of the newest item, and spanDays how much older the oldest is.
	newestDays, spanDays float64
}

func days(d time.Duration) float64 { return float64(d) / float64(scenario.Day) }

// NewCandidate puts a key on the scenario's container as it is today.
func NewCandidate(s *scenario.Scenario, source traffic.Source, key *scenario.Key) *Candidate {
	c := &Candidate{Scenario: s, Source: source, Key: key}
	c.holdings = c.holdingsOn(0)
	return c.prepared()
}

func (c Candidate) prepared() *Candidate {
	c.full = sync.OnceValue(c.findFull)
	c.positions = sync.OnceValue(c.samplePositions)
	return &c
}

// Renamed returns the candidate as it would be if its made-up names were others. Each n from 1 up is one renaming.
func (c *Candidate) Renamed(n uint64) *Candidate {
	renamed := *c
	renamed.renaming = n
	return renamed.prepared()
}

// AtHorizon returns the candidate with the data that the container holds at the growth horizon.
func (c *Candidate) AtHorizon() *Candidate {
	grown := *c
	grown.holdings = c.holdingsOn(c.Scenario.Growth.HorizonDays)
	return grown.prepared()
}

// holdingsOn returns what is left of the stored items, and what has arrived, so many days from today.
func (c *Candidate) holdingsOn(day float64) []holding {
	items := &c.Scenario.Items
	var holdings []holding
	for _, cohort := range c.Source.Stored() {
		ttl := ttlDays(&items.Types[cohort.Type])
		span := min(days(items.Age), ttl)
		if left := min(span, ttl-day); left > 0 {
			holdings = append(holdings, holding{cohort, items.Existing * cohort.Share * left / span, day, left})
		}
	}
	if day == 0 {
		return holdings
	}
	for _, cohort := range c.Source.Arriving() {
		span := min(day, ttlDays(&items.Types[cohort.Type]))
		holdings = append(holdings, holding{cohort, c.Scenario.Growth.PerDay * cohort.Share * span, 0, span})
	}
	return holdings
}

// StoredItems is how many items the container holds.
func (c *Candidate) StoredItems() float64 {
	sum := 0.0
	for _, h := range c.holdings {
		sum += h.count
	}
	return sum
}

// StoredBytes is their size.
func (c *Candidate) StoredBytes() float64 {
	sum := 0.0
	for _, h := range c.holdings {
		sum += h.count * h.Bytes
	}
	return sum
}

// SampleStored yields about n of the stored items, each standing for an equal part of the stored bytes.
func (c *Candidate) SampleStored(n int, yield func(item *traffic.Item, bytes float64)) {
	total, start := c.StoredBytes(), traffic.Millis(c.Scenario.Start.UnixMilli())
	if total == 0 {
		return
	}
	for _, h := range c.holdings {
		for i := range uint64(float64(n)*h.count*h.Bytes/total + 0.5) {
			age := h.newestDays + draw.Key(0).For(i).Unit()*h.spanDays
			item := h.Sample(i+1, start-traffic.Millis(age*float64(scenario.Day.Milliseconds())))
			yield(&item, h.Bytes)
		}
	}
}

func (c *Candidate) samplePositions() []cosmos.Position {
	const perPartition, least, most = 400, 20_000, 1_000_000
	var positions []cosmos.Position
	namer := c.NewNamer()
	c.SampleStored(min(max(least, perPartition*cosmos.StoragePartitions(c.StoredBytes())), most), func(item *traffic.Item, _ float64) {
		positions = append(positions, namer.Position(item))
	})
	cosmos.SortPositions(positions)
	return positions
}

// Ranges returns a container's ranges once those with too much of this key's data have split.
func (c *Candidate) Ranges(unsplit cosmos.Ranges) cosmos.Ranges {
	if c.StoredBytes() <= cosmos.MaxPhysicalBytes {
		return unsplit
	}
	return unsplit.SplitByData(c.positions(), c.StoredBytes())
}

// Layout is the scenario's own container under this key, at full size.
func (c *Candidate) Layout() cosmos.Layout {
	container := &c.Scenario.Container
	return cosmos.Layout{Ranges: c.Ranges(container.Ranges), Offer: container.Offer, Scale: 1}
}
