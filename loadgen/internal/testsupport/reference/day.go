package reference

import (
	"iter"
	"maps"
	"math"
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// Day is a design on one day.
type Day struct {
	Pools []*PoolDay

	world   *world
	traffic float64
	// A day has either views or, for a trace, a replay.
	views  []view
	replay []arrival
	// Views are of all times, and ofTheRun of the time that the load covers.
	ofTheRun []view
	// moments are views in which a recent window that holds few items stands still. fewFor is the longest such.
	moments []view
	fewFor  time.Duration
	// turns holds, for each lens, views between which only such windows differ.
	turns [][]view
}

// PoolDay is a container, or all that share a throughput, on one day and in one region: at first the busiest.
type PoolDay struct {
	Name     string
	Settings scenario.Container
	GB       float64
	// Partitions is how many there are, and MayHave how many there would be if full ones split a little off 50 GB,
	// or on other dates.
	Partitions int
	MayHave    Range
	// Placed marks a container in which the manual says on which partition each request lands.
	Placed bool

	day    *Day
	pool   *pool
	region int
	// expiring is the RU/s that deleting the load's new items at their TTL takes.
	expiring float64
	// stretches holds what there is to play under each view.
	stretches map[int][]stretch
	// The rest are empty until they are asked for. peaks holds the RU/s of each hour and partition, others the
	// other regions, and byHeat the moments by what their hottest partition is asked.
	peaks  [][]float64
	others []*PoolDay
	byHeat []int
	demand []float64
	need   Range
}

func newPoolDay(day *Day, p *pool) *PoolDay {
	w, first := day.world, p.members[0]
	counts := w.partitionCounts(p)
	return &PoolDay{
		Name: first.Key.Name, Settings: first.Container, GB: sum(p.layout.bytes) / cosmos.GB,
		Partitions: counts[0], MayHave: Range{float64(slices.Min(counts)), float64(slices.Max(counts))},
		Placed: w.areFixed(p, 1) && slices.Max(counts) == len(first.Ranges),
		day:    day, pool: p, expiring: w.expiringRU(first) * day.traffic, stretches: map[int][]stretch{},
	}
}

// meets reports whether a request comes to these partitions.
func (c *PoolDay) meets(r *request) bool {
	return c.day.world.containers[r.container].pool == c.pool && r.isIn(c.region)
}

// weighed is a call, and how often a second one like it is made.
type weighed struct {
	operation int
	call      call
	rate      float64
}

// callsIn yields a view's calls in a phase that runs at the given rate.
func (d *Day) callsIn(sampled view, phase *scenario.Phase, rate float64) iter.Seq[weighed] {
	return func(yield func(weighed) bool) {
		for op, calls := range sampled[d.world.alike(phase)] {
			each := d.traffic * rateOf(d.world.operations, op, phase, rate) / float64(len(calls))
			for _, made := range calls {
				if !yield(weighed{op, made, each}) {
					return
				}
			}
		}
	}
}

// callsOf yields the calls of the whole load under some views, each at its mean rate over the measured phases.
func (d *Day) callsOf(views []view) iter.Seq[weighed] {
	phases, seconds := measured(d.world.Scenario)
	return func(yield func(weighed) bool) {
		for _, a := range d.replay {
			if !yield(weighed{a.operation, a.call, d.traffic / d.world.rows.seconds}) {
				return
			}
		}
		for _, sampled := range views {
			for _, phase := range phases {
				for c := range d.callsIn(sampled, phase, (phase.Rate+phase.To)/2) {
					c.rate *= phase.Duration.Seconds() / seconds / float64(len(views))
					if !yield(c) {
						return
					}
				}
			}
		}
	}
}

// meanOf takes a figure under each view of the run. Whether two dates share a partition is a toss-up in each, so
// the mean comes with two standard errors on either side.
func (d *Day) meanOf(figure func(calls iter.Seq[weighed]) float64) Range {
	if len(d.ofTheRun) <= 1 {
		return exactly(figure(d.callsOf(d.ofTheRun)))
	}
	count := float64(len(d.ofTheRun))
	mean, meanSquare := 0.0, 0.0
	for i := range d.ofTheRun {
		own := figure(d.callsOf(d.ofTheRun[i : i+1]))
		mean += own / count
		meanSquare += own * own / count
	}
	standardError := math.Sqrt(max(0, meanSquare-mean*mean) / (count - 1))
	return Range{mean - 2*standardError, mean + 2*standardError}
}

// OperationRU is the mean charge of an operation that the load calls, with its steps and copies.
func (d *Day) OperationRU(name string) Range {
	return d.meanOf(func(calls iter.Seq[weighed]) float64 {
		ru, rate := 0.0, 0.0
		for c := range calls {
			if d.world.operations[c.operation].Name == name && !c.call.isElsewhere() {
				ru += c.rate * c.call.ruIn(busiest)
				rate += c.rate
			}
		}
		return ru / rate
	})
}

// Demand is the mean RU/s that first attempts ask of each partition.
func (c *PoolDay) Demand() []float64 {
	if c.demand == nil {
		c.demand = c.demandOf(c.day.callsOf(c.day.views))
	}
	return c.demand
}

// TotalDemand is that of all its partitions.
func (c *PoolDay) TotalDemand() Range {
	return c.day.meanOf(func(calls iter.Seq[weighed]) float64 { return sum(c.demandOf(calls)) })
}

func sum(figures []float64) float64 {
	total := 0.0
	for _, figure := range figures {
		total += figure
	}
	return total
}

func (c *PoolDay) demandOf(calls iter.Seq[weighed]) []float64 {
	demand := make([]float64, c.Partitions)
	for made := range calls {
		for i := range made.call {
			if r := &made.call[i]; c.meets(r) {
				demand[r.partition] += made.rate * r.ru * float64(r.pages)
			}
		}
	}
	return demand
}

// HottestValue is the most RU/s that point operations ask of one key value in a steady phase. No split eases that.
func (c *PoolDay) HottestValue() float64 {
	hottest := 0.0
	for _, phase := range c.day.hardestPhases() {
		demand := map[cosmos.Position]float64{{}: 0}
		for made := range c.day.callsIn(c.day.moments[0], phase, max(phase.Rate, phase.To)) {
			for _, r := range made.call {
				if c.meets(&r) && r.value != (cosmos.Position{}) && !phase.Spike {
					demand[r.value] += made.rate * r.ru
				}
			}
		}
		hottest = max(hottest, slices.Max(slices.Collect(maps.Values(demand))))
	}
	return hottest
}

// hardestPhases leaves out each steady phase that is like another but for a lower rate.
func (d *Day) hardestPhases() []*scenario.Phase {
	var hardest []*scenario.Phase
	phases, _ := measured(d.world.Scenario)
	for _, phase := range phases {
		twin := slices.IndexFunc(hardest, func(other *scenario.Phase) bool {
			return !phase.Spike && !other.Spike && phase.HasSkewsOf(other) && slices.Equal(phase.Plus, other.Plus)
		})
		switch {
		case twin < 0:
			hardest = append(hardest, phase)
		case max(phase.Rate, phase.To) > max(hardest[twin].Rate, hardest[twin].To):
			hardest[twin] = phase
		}
	}
	return hardest
}
