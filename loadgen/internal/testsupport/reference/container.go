package reference

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// container knows the bytes of each logical and physical partition.
type container struct {
	*scenario.NamedContainer
	index int
	// moves marks a key whose values lie elsewhere under another lens.
	moves bool
	// logical holds the bytes of each key value, and most is the largest that any has been.
	logical map[cosmos.Position]float64
	most    float64
	// mostByDay holds most at the end of each day, and first today's.
	mostByDay []float64
	// A partition that is about full may or may not have split. So beside the layout, one splits early and one late.
	layout, early, late layout
}

const nearlyFull = 0.05

func containersOf(listed *scenario.Design) []*container {
	named := listed.Containers
	containers := make([]*container, len(named))
	for i := range named {
		containers[i] = &container{
			NamedContainer: &named[i], index: i, logical: map[cosmos.Position]float64{},
			layout: newLayout(named[i].Ranges, cosmos.MaxPhysicalBytes),
			early:  newLayout(named[i].Ranges, cosmos.MaxPhysicalBytes*(1-nearlyFull)),
			late:   newLayout(named[i].Ranges, cosmos.MaxPhysicalBytes*(1+nearlyFull)),
		}
	}
	return containers
}

func (c *container) bytesOf(it *item) float64 { return cmp.Or(c.Bytes, it.bytes) }

func (c *container) accepts(it *item) bool {
	return c.Types[it.kind] && (c.Only == nil || slices.Contains(c.Only.Values, it.values[c.Only.Field]))
}

// ownerOf returns the container that an item is written to. The parser has seen to it that there is one.
func (w *world) ownerOf(it *item) *container {
	return w.containers[slices.IndexFunc(w.containers, func(c *container) bool { return c.Owns() && c.accepts(it) })]
}

func (w *world) holds(c *container, it *item) bool {
	if c.Owns() {
		return w.ownerOf(it) == c
	}
	return c.accepts(it) && w.holds(w.containers[c.Source], it)
}

func (c *container) add(position cosmos.Position, bytes float64) {
	held := c.logical[position] + bytes
	c.logical[position] = held
	c.most = max(c.most, held)
	for _, l := range []*layout{&c.layout, &c.early, &c.late} {
		l.bytes[l.find(position)] += bytes
	}
}

func (c *container) endDay() {
	c.mostByDay = append(c.mostByDay, c.most)
	for _, l := range []*layout{&c.layout, &c.early, &c.late} {
		// No split helps a value that is larger than a partition.
		if c.most < l.capacity {
			l.splitFull(c.logical)
		}
	}
}

// partitionCounts lists how many partitions the container may have. Where its values are few, which of them share a
// partition depends on the dates, and on the names that the manual does not spell.
func (w *world) partitionCounts(c *container) []int {
	counts := []int{len(c.layout.starts), len(c.early.starts), len(c.late.starts)}
	if w.isFixed(c.Key.Levels) || sum(c.layout.bytes) <= c.layout.capacity || c.most >= c.layout.capacity {
		return counts
	}
	for _, through := range w.lenses() {
		logical, other := map[cosmos.Position]float64{}, newLayout(c.Ranges, c.layout.capacity)
		for _, it := range slices.Concat(w.store.byKind...) {
			if !it.gone && w.holds(c, it) {
				position := w.positionOf(it, c, through)
				logical[position] += c.bytesOf(it)
				other.bytes[other.find(position)] += c.bytesOf(it)
			}
		}
		if slices.Max(slices.Collect(maps.Values(logical))) < other.capacity {
			other.splitFull(logical)
			counts = append(counts, len(other.starts))
		}
	}
	return counts
}

// layout is the physical partitions in hash order.
type layout struct {
	starts   []cosmos.Position
	bytes    []float64
	capacity float64
}

func newLayout(starts []cosmos.Position, capacity float64) layout {
	return layout{starts: slices.Clone(starts), bytes: make([]float64, len(starts)), capacity: capacity}
}

func comparePositions(a, b cosmos.Position) int { return slices.Compare(a[:], b[:]) }

func (l *layout) find(position cosmos.Position) int {
	partition := len(l.starts) - 1
	for position.Less(l.starts[partition]) {
		partition--
	}
	return partition
}

func (l *layout) splitFull(logical map[cosmos.Position]float64) {
	for partition := 0; partition < len(l.starts); partition++ {
		for l.bytes[partition] > l.capacity {
			l.split(partition, logical)
		}
	}
}

// split cuts a partition between the two key values where its halves are most alike.
func (l *layout) split(partition int, logical map[cosmos.Position]float64) {
	var held []cosmos.Position
	for position, bytes := range logical {
		if bytes > 0 && l.find(position) == partition {
			held = append(held, position)
		}
	}
	slices.SortFunc(held, comparePositions)
	whole := l.bytes[partition]
	cut, below := 1, logical[held[0]]
	for cut+1 < len(held) && below+logical[held[cut]]/2 < whole/2 {
		below += logical[held[cut]]
		cut++
	}
	l.starts = slices.Insert(l.starts, partition+1, held[cut])
	l.bytes = slices.Insert(l.bytes, partition+1, whole-below)
	l.bytes[partition] = below
}

// Largest is the largest logical partition that a container has from today to the horizon.
type Largest struct {
	GB Range
	// DaysToLimit is infinite where it does not fill by the horizon.
	DaysToLimit Range
}

func (w *world) largestOf(c *container) Largest {
	// The largest of many values is above their mean by chance, which the manual's figure may leave out.
	const deviations = 4
	itemBytes := 0.0
	for _, it := range slices.Concat(w.store.byKind...) {
		itemBytes = max(itemBytes, c.bytesOf(it))
	}
	chance := func(bytes float64) float64 { return deviations * math.Sqrt(bytes*itemBytes) }

	// The clock gives a dated key one alignment. At its worst, a period comes up to its own length earlier or later.
	periodDays := c.longestPeriod().Hours() / 24
	later := 1.0
	if w.Growth != nil {
		later = math.Pow(w.Growth.Traffic, periodDays/w.Growth.HorizonDays)
	}
	firstDayWith := func(bytes float64) float64 {
		if day := slices.IndexFunc(c.mostByDay, func(most float64) bool { return most >= bytes }); day >= 0 {
			return float64(day)
		}
		return math.Inf(1)
	}
	const limit = cosmos.MaxLogicalBytes
	return Largest{
		GB: Range{max(0, c.most-chance(c.most)) / cosmos.GB, (c.most*later + itemBytes) / cosmos.GB},
		DaysToLimit: Range{
			max(0, firstDayWith((limit-chance(limit)/2)/later)-periodDays-1),
			firstDayWith(limit + chance(limit)/2),
		},
	}
}
