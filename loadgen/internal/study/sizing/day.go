package sizing

import (
	"math"
	"sync"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/study/search"
)

const (
	// placements is how many renamings of the made-up names are tried. A new container must pass all but one.
	placements = 20
	// MostLoad is the largest multiple of the load that is looked at, and leastLoad the smallest.
	MostLoad, leastLoad = 1000, 0.001
)

// day is a pool with the data and the traffic of one day.
type day struct {
	data    design.Pool
	profile demand.Profile
	// number counts from today, and traffic is the multiple of today's load.
	number, traffic float64
	bytes           float64
	// billing is the mode that it is sized and priced in.
	billing cosmos.Mode
	// forJobs is the layout that a new container must have had to meet the jobs' deadlines. Its partitions stay, and
	// its throughput sets a floor.
	forJobs cosmos.Layout
	// spread is the day whose sample of items says how the data lies.
	spread design.Pool
	aim    aim

	isolated, serverless func() demand.Placement
	// options holds what has been estimated of each count of partitions.
	options    map[int]*option
	containers map[float64]*container
}

func newDay(d, spread design.Pool, profile demand.Profile, number, traffic float64) *day {
	today := &day{
		data: d, profile: profile, number: number, traffic: traffic, bytes: d.Bytes(), spread: spread,
		billing: d.Scenario.Container.Offer.Mode, options: map[int]*option{}, containers: map[float64]*container{},
	}
	today.isolated = sync.OnceValue(func() demand.Placement { return profile.Isolate(today.split) })
	today.serverless = sync.OnceValue(today.placeServerless)
	return today
}

// on returns a day between today and the horizon.
func (z *Sizer) on(number float64) *day {
	switch {
	case number == 0:
		return z.today
	case number >= z.horizon.number:
		return z.horizon
	}
	return z.between.Get(number, func() *day { return z.dayBetween(number) }).in(z.today.billing)
}

func (z *Sizer) dayBetween(number float64) *day {
	d := z.pool.OnDay(number)
	spread := z.horizon
	// A time to live can leave the horizon with little of today's data.
	if spread.bytes < z.today.bytes/2 {
		spread = z.today
	}
	return newDay(d, spread.data, z.today.profile.On(d), number, z.pool.Scenario.Growth.TrafficOn(number))
}

// in returns the day under a billing mode. What has been estimated of its partitions holds in any.
func (d *day) in(mode cosmos.Mode) *day {
	if d == nil || d.billing == mode {
		return d
	}
	other := *d
	other.billing, other.containers = mode, map[float64]*container{}
	return &other
}

// split returns ranges as the day's data splits them.
func (d *day) split(ranges cosmos.Ranges) cosmos.Ranges {
	return d.spread.RangesHolding(ranges, d.bytes)
}

// tooLarge reports whether the day's data takes more partitions than loadgen models.
func (d *day) tooLarge() bool { return cosmos.StoragePartitions(d.bytes) > scenario.MaxPartitions }

// mode is the one that its throughput is bought in.
func (d *day) mode() cosmos.Mode { return d.billing.Bought() }

// offer is a provisioned container like the scenario's, at some throughput.
func (d *day) offer(throughput float64) cosmos.Offer {
	offer := d.data.Scenario.Container.Offer
	offer.Mode = d.mode()
	offer.Throughput = throughput
	offer.Redistribution = nil
	return offer
}

// ceiling is the most RU/s that one partition serves.
func (d *day) ceiling() float64 {
	return cosmos.MaxPartitionRU * (1 + d.data.Scenario.Container.Offer.Slack)
}

func (d *day) holds(placement demand.Placement, offer cosmos.Offer, multiple float64) bool {
	return judge.Holds(d.data.Scenario, placement.Rates(offer, multiple, true))
}

// judged is the placement that a container with these ranges is judged by: that of the scenario's own names or, for a
// key whose values move, the worst of many dates.
func (d *day) judged(ranges cosmos.Ranges) demand.Placement {
	if !d.data.Moves() {
		return d.profile.Place(ranges, 0)
	}
	return d.profile.Place(ranges, d.worstLikely(d.estimates(ranges), d.traffic).renaming)
}

// anyEnough reports whether some throughput, on some number of partitions, serves a multiple of today's load.
func (d *day) anyEnough(multiple float64) bool {
	isolated := d.isolated()
	if d.holdsAtCeiling(isolated, multiple) {
		return true
	}
	// Limits are shares of a partition's requests. A quiet value's bursts can break them alone, but not among others.
	quiet := isolated.Estimate().Demand*multiple < d.ceiling()/2
	return quiet && !d.tooLarge() && d.holdsAtCeiling(d.judged(d.option(d.fewestPartitions(multiple)).ranges), multiple)
}

// holdsAtCeiling gives each partition the most that it can serve.
func (d *day) holdsAtCeiling(placement demand.Placement, multiple float64) bool {
	return d.holds(placement, d.offer(cosmos.MaxPartitionRU*float64(len(placement.Ranges()))), multiple)
}

// maxLoad is the multiple of today's load that the mode cannot serve. It is infinite beyond MostLoad times the
// day's own, and 0 where no load is light enough.
func (d *day) maxLoad() float64 {
	const stepsPerE = 300
	step := func(multiple float64) int { return int(math.Ceil(stepsPerE * math.Log(multiple))) }
	low, high := step(leastLoad), step(MostLoad*d.traffic)
	estimate := d.isolated().Estimate()
	guess := min(max((d.ceiling()-estimate.Margin)/estimate.Demand, leastLoad), MostLoad*d.traffic)
	last := search.Last(step(guess), low, high,
		func(n int) bool { return d.serves(math.Exp(float64(n) / stepsPerE)) })
	switch {
	case last == high:
		return math.Inf(1)
	case last < low:
		return 0
	default:
		return math.Exp(float64(last) / stepsPerE)
	}
}

// obstacle names what asks most of one partition at a multiple of today's load, however many there are.
func (d *day) obstacle(multiple float64) *result.Obstacle {
	hottest := d.isolated().Hottest()
	ru := math.Round(hottest.RUPerSecond * multiple)
	obstacle := &result.Obstacle{Kind: result.ObstacleLimits, Ceiling: d.ceiling()}
	// Well under the ceiling, chance bursts can break the limits all the same. Far under it, the load is not the cause.
	if ru < d.ceiling()/2 {
		if d.data.HasFullValue() {
			obstacle.Kind = result.ObstacleFull
		}
		return obstacle
	}
	obstacle.Kind, obstacle.Phase, obstacle.RUPerSecond = result.ObstacleFanOut, hottest.Phase, ru
	if hottest.Value != nil {
		obstacle.Kind = result.ObstacleValue
		obstacle.Value = result.ValuesOf(hottest.Value...)
	}
	return obstacle
}
