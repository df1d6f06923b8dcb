package sizing

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/study/search"
)

// container is some ranges that can serve a day's load, and the throughput at which they do.
type container struct {
	demand.Placement
	// created is the partition count before data split any.
	created int
	// least is the least throughput that keeps to the limits, to 100 RU/s, down to what Azure allows under manual.
	least              float64
	bytes, highestEver float64
	// missed is the share by which its need lay above the estimate.
	missed float64
}

// aim shortens the search for a throughput.
type aim struct {
	// missed is as in a like container, and tolerance the share by which the throughput may be more than the least.
	missed, tolerance float64
}

func (d *day) aimed(a aim) *day {
	other := *d
	other.aim = a
	return &other
}

// throughput is what the container must be set to in a mode.
func (c *container) throughput(mode cosmos.Mode) float64 {
	return max(mode.RoundUp(c.least), mode.Floor(c.bytes, c.highestEver))
}

// safetyMargin is what a need adds to the least throughput that passes. A busy partition goes from no 429s to mostly
// 429s within a per cent of its demand, which is as much as a sample, or one short run, can be off by.
const safetyMargin = 1.01

// fit finds the least throughput at which a placement keeps to the limits, or returns nil.
func (d *day) fit(placement demand.Placement, multiple, highestEver float64) *container {
	partitions := float64(len(placement.Ranges()))
	c := &container{Placement: placement, created: int(partitions), bytes: d.bytes, highestEver: highestEver}
	holds := func(throughput float64) bool {
		if throughput < cosmos.MaxPartitionRU*partitions {
			throughput /= safetyMargin
		}
		return d.holds(placement, d.offer(throughput), multiple)
	}
	estimate := placement.Estimate().At(multiple) / d.ceiling() * cosmos.MaxPartitionRU * partitions * safetyMargin
	if !c.search(estimate*(1+d.aim.missed), d.aim.tolerance, holds) {
		return nil
	}
	if estimate > 0 && c.least > cosmos.Manual.Floor(c.bytes, c.highestEver) {
		c.missed = c.least/estimate - 1
	}
	return c
}

// search sets least, from a guess, and reports whether any throughput holds.
func (c *container) search(guess, tolerance float64, holds func(throughput float64) bool) bool {
	step := cosmos.Manual.Step()
	most := int(cosmos.MaxPartitionRU * float64(len(c.Ranges())) / step)
	least := min(most, int(cosmos.Manual.Floor(c.bytes, c.highestEver)/step))
	guess = min(guess/step, float64(most))
	fewest := search.NearFirst(int(guess)+1, least, most, int(guess*tolerance),
		func(n int) bool { return holds(float64(n) * step) })
	c.least = float64(fewest) * step
	return fewest <= most
}

// raise fits a container that exists. Where its partitions cannot serve the load, more throughput halves them all, as
// often as it takes. place says which placement of some ranges counts. tooWide says that this is why it gave up.
func (d *day) raise(
	ranges cosmos.Ranges, multiple, highestEver float64, place func(cosmos.Ranges) demand.Placement,
) (c *container, tooWide bool) {
	for {
		placement := place(ranges)
		if c := d.fit(placement, multiple, highestEver); c != nil {
			return c, false
		}
		tooWide = d.tooWide(placement)
		if tooWide || 2*len(ranges) > scenario.MaxPartitions || !d.anyEnough(multiple) {
			return nil, tooWide
		}
		ranges = ranges.Halved()
		highestEver = cosmos.MaxPartitionRU * float64(len(ranges))
	}
}

// tooWide reports whether a fan-out over a placement's partitions breaks a limit under any load.
func (d *day) tooWide(placement demand.Placement) bool {
	return !d.holdsAtCeiling(placement, leastLoad)
}

// tooManyInTurn reports whether even the fewest partitions for a multiple of today's load are too many for a client
// that asks them in turn. Isolated values cannot tell, since they stand on only a few.
func (d *day) tooManyInTurn(multiple float64) bool {
	if d.data.Scenario.Parallel == 0 {
		return false
	}
	return d.tooWide(d.profile.Place(cosmos.EvenRanges(d.fewestPartitions(multiple)), 0))
}

// need says how to buy a container, which may be nil, and what it costs.
func (d *day) need(c *container, multiple float64) result.Need {
	if c == nil {
		return result.Need{Obstacle: d.obstacle(multiple)}
	}
	need := d.unpriced(c)
	need.Cost = d.bill(c, multiple)
	return need
}

func (d *day) unpriced(c *container) result.Need {
	mode := d.mode()
	throughput := c.throughput(mode)
	need := result.Need{RUNeeded: &throughput, Partitions: new(c.created)}
	need.AtMinimum = throughput == mode.Floor(c.bytes, c.highestEver)
	if need.AtMinimum && throughput > mode.Minimum(c.bytes) {
		need.HighestEver = c.highestEver
	}
	if len(c.Ranges()) > c.created {
		need.SplitTo = len(c.Ranges())
	}
	if sameRanges(d.split(cosmos.EvenRanges(c.created)), c.Ranges()) {
		need.CreateAt = throughput
		if mode.Partitions(throughput, d.bytes) != c.created {
			need.CreateAt = float64(c.created) * mode.RUPerNewPartition()
		}
	}
	return need
}

// sameRanges allows for the rounding of halves.
func sameRanges(a, b cosmos.Ranges) bool {
	return slices.EqualFunc(a, b, func(p, q cosmos.Position) bool {
		return math.Abs(cosmos.HashShare(p)-cosmos.HashShare(q)) < 1e-9
	})
}
