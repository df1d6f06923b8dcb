package sizing

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// worthMore is what more partitions must save, since they cannot be given back.
const worthMore = 1.03

// option is a count of partitions that a new container could be created with.
type option struct {
	created int
	own     demand.Estimate
	*renamings
}

func (d *day) option(created int) *option {
	if o := d.options[created]; o != nil {
		return o
	}
	o := &option{created: created, renamings: d.renamings(d.split(cosmos.EvenRanges(created)))}
	o.own = o.known[0].Estimate
	// Splits follow the data, and so the hashes that it really has.
	o.whole = o.whole || len(o.ranges) > created && !d.data.Moves()
	d.options[created] = o
	return o
}

// creation is the throughput that a new container must have had, at least for a moment, to get so many partitions.
func (d *day) creation(partitions int) float64 {
	if partitions <= cosmos.StoragePartitions(d.bytes) {
		return d.forJobs.Offer.Throughput
	}
	return max(d.forJobs.Offer.Throughput, float64(partitions)*d.mode().RUPerNewPartition())
}

// fewestPartitions hold the day's data, and would serve its load if that fell evenly.
func (d *day) fewestPartitions(multiple float64) int {
	fewest := min(max(cosmos.StoragePartitions(d.bytes), len(d.forJobs.Ranges)), scenario.MaxPartitions)
	// The partitions of a logged container are its past, which a new one does not share.
	if s := d.data.Scenario; s.Container.Unstated() && (s.Trace == nil || s.Trace.Log == nil) {
		fewest = max(fewest, len(s.Container.Ranges))
	}
	forLoad := math.Ceil(d.option(fewest).own.Total * multiple / d.ceiling())
	return max(fewest, int(min(forLoad, scenario.MaxPartitions)))
}

// newContainer finds the new container that serves a multiple of today's load with least throughput, or returns nil.
func (d *day) newContainer(multiple float64) *container {
	c, known := d.containers[multiple]
	if !known && d.anyEnough(multiple) {
		c = d.findContainer(multiple)
		d.containers[multiple] = c
	}
	return c
}

func (d *day) findContainer(multiple float64) *container {
	fewest := d.fewestPartitions(multiple)
	// An estimate can miss by a little, or by much under unusual limits, so the search goes on from the best one.
	for o := d.cheapestOption(fewest, multiple); ; {
		if c := d.fitOption(o, multiple); c != nil {
			return d.fewerIfAsGood(c, d.option(fewest), multiple)
		}
		if o.created == scenario.MaxPartitions {
			return d.fitOption(d.option(fewest), multiple)
		}
		o = d.option(min(o.created+1+(o.created-fewest)/2+o.created/32, scenario.MaxPartitions))
	}
}

func (d *day) fitOption(o *option, multiple float64) *container {
	c := d.fit(d.profile.Place(o.ranges, d.worstLikely(o.all(), multiple).renaming), multiple, d.creation(o.created))
	if c == nil || !d.raiseForOwnNames(c, multiple) {
		return nil
	}
	c.created = o.created
	return c
}

// raiseForOwnNames sees to it that a container passes as it is judged: with the scenario's own names, at the throughput
// that is bought. Estimates chose the placement that it was fitted to, and these can fare worse than they look.
func (d *day) raiseForOwnNames(c *container, multiple float64) (holds bool) {
	own, fitted, mode := d.profile.Place(c.Ranges(), 0), c.least, d.mode()
	holdsAt := func(least float64) bool {
		bought := max(mode.RoundUp(least), mode.Floor(c.bytes, c.highestEver))
		return least >= fitted && d.holds(own, d.offer(bought), multiple)
	}
	return holdsAt(fitted) || c.search(fitted, 0, holdsAt)
}

// fewerIfAsGood tries the fewest partitions in full where rare, large requests leave their estimate in doubt.
func (d *day) fewerIfAsGood(c *container, fewest *option, multiple float64) *container {
	const doubtful = 0.2
	if c.created == fewest.created || fewest.own.Margin < doubtful*fewest.own.At(multiple) {
		return c
	}
	mode := d.mode()
	if fewer := d.fitOption(fewest, multiple); fewer != nil && fewer.throughput(mode) <= c.throughput(mode)*worthMore {
		return fewer
	}
	return c
}

// cheapestOption goes by estimates. More partitions move every boundary, so each count is estimated on its own.
func (d *day) cheapestOption(fewest int, multiple float64) *option {
	alone := d.isolated().Estimate().At(multiple)
	best, bestPrice := d.option(fewest), math.Inf(1)
	last := scenario.MaxPartitions
	for n := fewest; n <= last; n += 1 + (n-fewest)/8 + n/64 {
		o := d.option(n)
		price := func(budget float64) float64 {
			if budget > d.ceiling() {
				return math.Inf(1)
			}
			return max(budget*float64(len(o.ranges)), d.mode().Floor(d.bytes, d.creation(n))) * worthMore
		}
		// No larger count does better than an even spread, or than the hottest value alone on its partition.
		even := o.own.Total * multiple / float64(len(o.ranges))
		if price(min(max(even, alone), d.ceiling())) >= bestPrice {
			break
		}
		// Further renamings can only raise the price.
		own := price(d.worstLikely(o.known, multiple).At(multiple))
		for own < bestPrice && !o.whole {
			o.tryNext()
			own = price(d.worstLikely(o.known, multiple).At(multiple))
		}
		if own < bestPrice {
			best, bestPrice = o, own/worthMore
			last = min(last, 3*n+16)
		}
	}
	return best
}

// ByLoad runs from a quarter of the load to a hundred times it, or to just short of where no throughput is enough.
func (z *Sizer) ByLoad(s *Sizing) []result.LoadPoint {
	maxLoad := s.maxLoad
	loads := []float64{0.25, 0.5, 1, 2, 3, 5, 10, 20, 50, 100}
	if end := roundLoad(0.9 * maxLoad); maxLoad < 100 && end > 0 {
		loads = append(slices.DeleteFunc(loads, func(load float64) bool { return load >= maxLoad || load == end }), end)
		slices.Sort(loads)
	}
	var points []result.LoadPoint
	for _, load := range loads {
		c := z.today.aimed(aim{tolerance: roughTolerance}).newContainer(load)
		z.step()
		if c == nil {
			continue
		}
		if cost := z.today.costInOwnMode(c, load); cost != nil {
			points = append(points, result.LoadPoint{
				Load: load, RUNeeded: c.throughput(z.today.mode()), MonthlyCost: *cost,
			})
		}
	}
	return points
}
