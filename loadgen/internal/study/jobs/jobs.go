// Package jobs works out how long a scenario's jobs take under a design, and what throughput meets their deadlines.
package jobs

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/pace"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// safetyMargin is that of a need: a partition that is full to the last per cent soon falls behind.
const safetyMargin = 1.01

// Of plans one job, alone beside the traffic, on the design's layouts. profiles and sizers hold one for each pool.
func Of(job scenario.Job, d *design.Design, profiles []demand.Profile, sizers []*sizing.Sizer) result.Job {
	planned := result.Job{Name: job.Name, Count: job.Count, WithinSeconds: job.Within.Seconds()}
	seconds := 0.0
	var parts []*part
	for i, pool := range d.Pools {
		p := newPart(job, pool, profiles[i])
		if p.whole.charge == 0 {
			continue
		}
		p.sizer = sizers[i]
		own := p.runOn(pool.Layout())
		if own > seconds {
			seconds, planned.Slowest = own, pool.Label()
		}
		planned.Throughput += p.layout.Provisioned()
		parts = append(parts, p)
	}
	if math.IsInf(seconds, 1) {
		return planned
	}
	planned.Seconds, planned.Rate = new(outcome.Round(seconds, 2)), new(roundedDown(job.Count/max(seconds, 1e-3)))
	if planned.IsLate() {
		return planned
	}
	for _, p := range parts {
		planned.Cost = outcome.Round(planned.Cost+p.cost(seconds), 2)
		if usual := p.pool.Layout(); p.layout.Provisioned() > usual.Provisioned() {
			planned.Meanwhile = append(planned.Meanwhile, p.meanwhile())
		}
	}
	return planned
}

// Raising returns a function for the most that the scenario's deadlines make of a pool's layout.
func Raising(pool design.Pool, traffic demand.Profile) func(cosmos.Layout) cosmos.Layout {
	var parts []*part
	for _, job := range pool.Scenario.Jobs {
		if job.Within == 0 {
			continue
		}
		if p := newPart(job, pool, traffic); p.whole.charge > 0 {
			parts = append(parts, p)
		}
	}
	return func(layout cosmos.Layout) cosmos.Layout {
		for _, p := range parts {
			p.runOn(layout)
			layout = p.layout
		}
		return layout
	}
}

// roundedDown keeps three digits.
func roundedDown(x float64) float64 {
	unit := math.Pow10(int(math.Floor(math.Log10(x))) - 2)
	return outcome.Round(math.Floor(x/unit)*unit, 9)
}

// part is what a job asks of one pool.
type part struct {
	scenario.Job
	pool    design.Pool
	traffic demand.Profile
	sizer   *sizing.Sizer
	// values are those of sorted input. unsampled says that it has more, which may lie on any partition.
	whole     *stretch
	values    []*stretch
	unsampled bool
	// layout is the one that the job runs on.
	layout cosmos.Layout
}

func newPart(job scenario.Job, pool design.Pool, traffic demand.Profile) *part {
	s := newSampler(job, pool)
	p := &part{Job: job, pool: pool, traffic: traffic, whole: s.sample(wholeSamples, nil)}
	p.values, p.unsampled = s.values()
	return p
}

// runOn returns the job's seconds on a layout, which it raises if a deadline needs that.
func (p *part) runOn(layout cosmos.Layout) float64 {
	p.layout = layout
	seconds := p.seconds(layout)
	if p.Within == 0 || seconds <= p.Within.Seconds() {
		return seconds
	}
	return p.raise(seconds)
}

// seconds is how long the job takes at the one rate that all of it can keep.
func (p *part) seconds(layout cosmos.Layout) float64 {
	spare := pace.Spare(p.pool.Scenario, p.traffic, layout)
	each := p.secondsEach(p.whole, p.whole.on(layout.Ranges), spare)
	if p.unsampled {
		spare = slices.Repeat([]float64{slices.Min(spare)}, len(spare))
	}
	for _, value := range p.values {
		// A partition has a second's budget in hand, so values that take less than that are worked on side by side.
		own := p.secondsEach(value, value.on(layout.Ranges), spare)
		each = max(each, own*min(1, own*value.share*p.Count))
	}
	return each * p.Count
}

// secondsEach is the time for one operation that asks so many RU of each partition.
func (p *part) secondsEach(s *stretch, ru, spare []float64) float64 {
	slowest := pace.Of(ru, nil, spare)
	if slowest.Seconds == 0 || math.IsInf(slowest.Seconds, 1) {
		return slowest.Seconds
	}
	return slowest.Seconds * max(safetyMargin, 1/demand.MostOf(p.pool.Scenario, spare[slowest.Slowest], s.charge))
}

// raise gives the pool the least throughput that meets the deadline, and returns the seconds that the job then takes.
// Where none does, those are the fewest that any gives.
func (p *part) raise(unraised float64) float64 {
	at, fewest := p.layout, unraised
	if at.Offer.Mode == cosmos.Serverless {
		return fewest
	}
	at.Offer.Redistribution = nil
	secondsAt := func(throughput float64) float64 {
		at.Offer.Throughput = throughput
		return p.seconds(at)
	}
	inTime := func(throughput float64) bool { return secondsAt(throughput) <= p.Within.Seconds() }
	for from := at.Offer.Throughput; len(at.Ranges) <= scenario.MaxPartitions; at.Ranges = at.Ranges.Halved() {
		most := cosmos.MaxPartitionRU * float64(len(at.Ranges))
		if fewest = min(fewest, secondsAt(most)); fewest <= p.Within.Seconds() {
			seconds := secondsAt(pace.Least(at.Offer.Mode, from, most, inTime))
			p.layout = at
			return seconds
		}
		from = most + 1
	}
	return fewest
}

// cost is the most that the job adds to the pool's bill.
func (p *part) cost(seconds float64) float64 {
	s, before := p.pool.Scenario, p.pool.Layout()
	paid := before.Provisioned()
	switch before.Offer.Mode {
	case cosmos.Serverless:
		return s.Prices.Consumed(p.Count * list.Total(p.whole.on(p.layout.Ranges)))
	case cosmos.Autoscale:
		paid = min(paid, max(paid/10, p.traffic.Place(before.Ranges, 0).Usage().RUPerSecond))
	}
	// Azure bills by the started hour.
	hours := math.Ceil(seconds / 3600)
	return s.Prices.Provisioned(before.Offer.Mode, p.layout.Provisioned()-paid, hours, s.Container.Regions)
}

// meanwhile says what the raised pool is set to, and what that leaves for good.
func (p *part) meanwhile() result.Meanwhile {
	before := p.pool.Layout()
	m := result.Meanwhile{Container: p.pool.Label(), Throughput: p.layout.Provisioned()}
	if len(p.layout.Ranges) > len(before.Ranges) {
		m.SplitsTo = len(p.layout.Ranges)
	}
	if least := p.sizer.Afterwards(p.layout); least > before.Provisioned() {
		m.Afterwards = least
	}
	return m
}
