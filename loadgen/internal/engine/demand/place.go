package demand

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// stage is what one operation's look-ups, or its other calls, ask of each partition. It is nil if there are none.
type stage []stageLoad

// stageLoad is a load for each operation, and the legs that bring it.
type stageLoad struct {
	load
	legs float64
}

func (l *stageLoad) add(other *stageLoad, times float64) {
	l.load.add(&other.load, times)
	l.legs += other.legs * times
}

// independentLegs counts legs that come together as no more than a few, since they meet the same backlog.
func (l *stageLoad) independentLegs() float64 {
	if l.following == 0 {
		return l.legs
	}
	together := 1 + l.following/l.requests/(l.ru/l.legs)
	return l.legs * min(1, pieces/together)
}

// mostRefused bounds the odds that any of an operation's legs gets a 429. If one that comes with others does, so does
// the last of them, whose odds are higher than a lone request's only by the backlog that they add.
func (l *stageLoad) mostRefused(f *throttleOdds) float64 {
	if l.following == 0 || f.steepness == 0 {
		return 1
	}
	return min(1, l.legs) * (f.delayed + f.failed) * math.Exp(f.steepness*l.jump())
}

// refusable is how many requests meet a partition's odds of a 429. A leg sends a page only once the one before has been
// served, so it waits out a backlog just once. That may begin at any of its pages, which at most doubles its 429s.
func (l *stageLoad) refusable() float64 {
	if l.requests <= l.legs {
		return l.requests
	}
	return 2 * l.legs * l.requests / (l.legs + l.requests)
}

// placer puts a mix on some ranges.
type placer struct {
	*mix
	where
	// stages holds one for each row.
	stages []stage
	// whole holds each class's load where its one value lies on one partition.
	whole []stageLoad
	// shares holds each partition's of some matches.
	shares  map[*cosmos.Matches][]float64
	targets []cosmos.Position
	visits  []cosmos.Visit
}

// where says how to place some demand.
type where struct {
	ranges cosmos.Ranges
	// renaming, unless 0, moves the made-up names to other hashes.
	renaming uint64
	// draw, unless 0, puts other items in the recent windows that hold few.
	draw uint64
	// kept, if set, marks the only partitions that count. Each of those holds one value and nothing else.
	kept []bool
	part part
}

func (w *where) Ranges() cosmos.Ranges { return w.ranges }

func (w *where) position(target cosmos.Position, given bool) cosmos.Position {
	if w.renaming == 0 || given {
		return target
	}
	// A prefix that its own data has split would be split wherever it landed.
	if !w.ranges.Splits(target) {
		target[0] = cosmos.Rehash(target[0], w.renaming)
	}
	return target
}

// width is a partition's share of the data that has no place of its own. Where values are isolated, it is that of one
// among the most partitions that loadgen models.
func (w *where) width(partition int) float64 {
	if w.kept != nil {
		return 1.0 / scenario.MaxPartitions
	}
	return w.ranges.Width(partition)
}

func (w *where) meanWidth() float64 {
	if w.kept != nil {
		return w.width(0)
	}
	return 1 / float64(len(w.ranges))
}

// sharesOf returns each partition's share of a spread.
func (w *where) sharesOf(spread *cosmos.Spread) []float64 {
	shares := make([]float64, len(w.ranges))
	for partition := range shares {
		shares[partition] = spread.Even * w.width(partition)
	}
	for i := range spread.Lumps {
		lump := &spread.Lumps[i]
		shares[w.ranges.Find(w.position(lump.Position, lump.Given))] += lump.Share
	}
	return shares
}

func (w *where) counts(partition int) bool { return w.kept == nil || w.kept[partition] }

func (m *mix) place(w where) []stage {
	p := &placer{
		mix:    m,
		where:  w,
		stages: make([]stage, rowsEach*len(m.operations)),
		whole:  make([]stageLoad, len(m.classes)),
		shares: map[*cosmos.Matches][]float64{},
	}
	for i := range m.classes {
		c := &m.classes[i]
		if c.values == 1 {
			p.whole[i] = c.ownLoad(w.meanWidth())
		}
		if p.stages[c.row()] == nil {
			p.stages[c.row()] = make(stage, len(w.ranges))
		}
	}
	for i := range m.hot {
		p.placeHot(&m.hot[i])
	}
	p.placeRest()
	return p.stages
}

func (p *placer) sharesOfMatches(matches *cosmos.Matches, _ cosmos.Ranges) []float64 {
	switch {
	case p.shares[matches] != nil:
	case p.kept == nil && (p.renaming == 0 || !hasMadeUp(matches.Spread())):
		p.shares[matches] = matches.SharesOn(p.ranges) // every renaming has the same
	default:
		p.shares[matches] = p.sharesOf(matches.Spread())
	}
	return p.shares[matches]
}

func (p *placer) add(c *class, partition int, visit *stageLoad, calls float64) {
	if p.counts(partition) {
		p.stages[c.row()][partition].add(visit, calls*p.part.weight(c.container, c.payer))
	}
}

func (p *placer) placeHot(v *hotValue) {
	p.targets = p.targets[:0]
	for i, target := range v.targets {
		p.targets = append(p.targets, p.position(target, v.given[i]))
	}
	first, last := p.ranges.Cover(p.targets[0], 1)
	for i := range v.flows {
		f := &v.flows[i]
		c := &p.classes[f.class]
		switch {
		case c.values == 1 && first == last:
			p.add(c, first, &p.whole[f.class], f.calls)
		case c.targets == 1 && (c.work.Scope != cosmos.ScopePrefixes || c.work.Depth > 1):
			for partition := first; partition <= last; partition++ {
				share := p.shareBefore(v, partition+1, last) - p.shareBefore(v, partition, last)
				p.add(c, partition, &p.whole[f.class], f.calls*share)
			}
		default:
			for _, visit := range p.visitsOf(v, f) {
				own := stageLoad{c.inCompany(jumpOf(visit.Pages, visit.Charge()), p.meanWidth()), 1}
				p.add(c, visit.Partition, &own, f.calls)
			}
		}
	}
}

// visitsOf places a query over the values in p.targets.
func (p *placer) visitsOf(v *hotValue, f *flow) []cosmos.Visit {
	c := &p.classes[f.class]
	stays := c.work.Matches == nil && !slices.Contains(v.given, false)
	if stays && f.ranges.Are(p.ranges) {
		return f.visits
	}
	work := c.work
	work.Targets, work.Shares = p.targets, f.shares
	work.Query.Matches *= cmp.Or(c.share, 1)
	p.visits = p.ranges.AppendVisitsAs(p.visits[:0], &work, p.sharesOfMatches)
	if stays {
		f.ranges, f.visits = p.ranges, append(f.visits[:0], p.visits...)
	}
	return p.visits
}

// shareBefore is the share of a first-level value's RU that lies before a partition. It ends on the partition last.
func (p *placer) shareBefore(v *hotValue, partition, last int) float64 {
	if partition > last {
		return 1
	}
	count := sort.Search(len(v.paths), func(i int) bool {
		position := v.paths[i].position
		position[0] = p.targets[0][0]
		return !position.Less(p.ranges[partition])
	})
	if count == 0 {
		return 0
	}
	return v.paths[count-1].upTo
}

// placeRest places the calls that go everywhere, and those whose values have no place of their own.
func (p *placer) placeRest() {
	type singles struct{ even, onRing stageLoad }
	byRow := make([]singles, len(p.stages))
	for i := range p.classes {
		c := &p.classes[i]
		if c.values != 1 {
			p.placeFanOut(c)
			continue
		}
		row, weight := &byRow[c.row()], p.part.weight(c.container, c.payer)
		row.even.add(&p.whole[i], weight*c.even)
		row.onRing.add(&p.whole[i], weight*c.onRing)
	}
	for partition := 0; partition < len(p.ranges) && p.kept == nil; partition++ {
		width := p.ranges.Width(partition)
		ringShare := p.ringShare(cosmos.HashShare(p.ranges[partition]), width)
		for row, stage := range p.stages {
			if stage != nil {
				stage[partition].add(&byRow[row].even, width)
				stage[partition].add(&byRow[row].onRing, ringShare)
			}
		}
	}
}

// placeFanOut places a class of queries that go to every partition, or to several values that fall evenly.
func (p *placer) placeFanOut(c *class) {
	if c.even == 0 {
		return
	}
	var shares []float64
	var holdings cosmos.Holdings
	if spread := c.spread(); spread != nil && len(spread.Largest()) > 0 {
		holdings = c.work.Matches.HoldingsOn(p.ranges, p.sharesOfMatches)
		shares = p.sharesOfMatches(c.work.Matches, p.ranges)
	}
	visit, lastShare, visited := stageLoad{legs: 1}, -1.0, 0.0
	sized, reached, before := *c, 1.0, 0.0
	for partition := range p.ranges {
		if q := &c.work.Query; q.StopsEarly() && p.kept == nil && partition%q.Parallel == 0 {
			reached = c.reachesAfter(before)
		}
		width := p.width(partition)
		share := width
		if shares != nil {
			share = shares[partition]
		}
		// Most ranges hold as much as the one before, to within rounding.
		bytes, last := c.work.Query.ItemBytes*holdings.Size(partition), &sized.work.Query
		if math.Abs(share-lastShare) > 1e-9 || math.Abs(bytes-last.ItemBytes) > 1e-3 ||
			holdings.OfTop(partition) != last.OfTop {
			lastShare, visited, *last = share, 1, holdings.QueryAt(partition, &c.work.Query)
			if c.targets > 0 {
				visited = -math.Expm1(float64(c.values) * math.Log1p(-width))
			}
			visit.load = c.inCompany(sized.visitLoad(min(1, share/max(visited, math.SmallestNonzeroFloat32))), width)
		}
		p.add(c, partition, &visit, c.even*visited*reached)
		before += share
	}
}

// ringShare is the share of the ring's RU in a part of the hash range. A renaming turns the ring.
func (p *placer) ringShare(start, width float64) float64 {
	if p.ring == nil {
		return width
	}
	if p.renaming != 0 && p.ringMoves {
		start += draw.Key(0).For(p.renaming).Unit()
	}
	upTo := func(point float64) float64 {
		turns, within := math.Modf(point)
		slot, part := math.Modf(within * ringSlots)
		return turns + linear(float64(p.ring[int(slot)]), float64(p.ring[int(slot)+1]), part)
	}
	return upTo(start+width) - upTo(start)
}
