// Package sizing asks the demand engine what a design needs and what it can take: on the scenario's container, on a
// new one, and over a new one's life.
package sizing

import (
	"math"

	"cosmos-loadgen/internal/rank"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/memo"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/progress"
)

// Sizing is what a design needs and what it can take.
type Sizing struct {
	result.Sizing
	// Luck is nil for a design that fails wherever its values land.
	Luck *result.Luck
	// ByLoad is a new container at other loads, as far as any throughput is enough.
	ByLoad []result.LoadPoint
	// Horizon is the scenario's container on the last day of growth, or nil without growth.
	Horizon *result.Need
	Life    Life
	// Parts divide the bill of the Life's first and last month.
	Parts []result.CostPart
	// maxLoad is MaxLoad before it is rounded. It is infinite beyond MostLoad.
	maxLoad float64
	// loggedCost is the bill of a logged container's own partitions, where its throughput is left to be sized.
	loggedCost float64
}

// Oracle runs a layout at a multiple of the load, and reports whether it keeps to the limits.
type Oracle func(layout cosmos.Layout, multiple float64) bool

// Sizer sizes one pool. It is not safe for concurrent use.
type Sizer struct {
	pool  design.Pool
	today *day
	// horizon is nil without growth.
	horizon *day
	// between holds the other days, and modes the sizer for each other mode that has been asked for.
	between *memo.Map[float64, *day]
	modes   map[cosmos.Mode]*Sizer
	// lived is nil until the life has been worked out.
	lived *Life
	// shortfall is the multiple of its modelled need that it took to pass: in a trace's replay, or beside others.
	shortfall float64
	// Oracle, if set, has the last word on the need and the headroom of the scenario's container.
	Oracle Oracle
	// months is the most points of a life that are worked out, and tolerance the share that each may be too high by.
	months    int
	tolerance float64
	// step is called after each day and each load that has been sized.
	step func()
}

// New returns the sizer of a pool whose demand is known.
func New(pool design.Pool, profile demand.Profile) *Sizer {
	z := &Sizer{pool: pool, today: newDay(pool, pool, profile, 0, 1), months: 60, step: func() {}}
	z.between, z.modes = new(memo.Map[float64, *day]), map[cosmos.Mode]*Sizer{z.today.billing: z}
	if growth := pool.Scenario.Growth; growth != nil {
		last := pool.AtHorizon()
		z.horizon = newDay(last, last, profile.On(last), growth.HorizonDays, growth.Traffic)
	}
	return z
}

// roughTolerance is the share by which a need that nobody buys may be too high.
const roughTolerance = 0.005

// Roughen has the sizer work out only so many months of a life, and those roughly.
func (z *Sizer) Roughen(months int) { z.months, z.tolerance = months, roughTolerance }

// Follow has the sizer tell about what share of its work is done.
func (z *Sizer) Follow(report func(share float64)) {
	const stepsADay, loads = 2, 10
	z.step = progress.Steps(report, stepsADay*len(z.lifeDays())+loads)
}

// In returns the sizer of the same pool in a billing mode.
func (z *Sizer) In(mode cosmos.Mode) *Sizer {
	if z.modes[mode] == nil {
		other := *z
		other.today, other.horizon, other.lived = z.today.in(mode), z.horizon.in(mode), nil
		z.modes[mode] = &other
	}
	return z.modes[mode]
}

// For returns the sizer of the same pool once that has been given a mode.
func (z *Sizer) For(pool design.Pool) *Sizer {
	own := z.In(pool.Scenario.Container.Offer.Mode)
	own.pool = pool
	return own
}

// Breaches returns the limits that a layout breaks in the long run.
func (z *Sizer) Breaches(layout cosmos.Layout) []result.Reason {
	on := func(placement demand.Placement) []result.Reason {
		return judge.Breaches(z.pool.Scenario, placement.Rates(layout.Offer, 1, false))
	}
	reasons := on(z.today.profile.Place(layout.Ranges, 0))
	if len(reasons) > 0 || !z.pool.Moves() {
		return reasons
	}
	reasons = on(z.today.judged(layout.Ranges))
	for i := range reasons {
		reasons[i].OnAnotherDate = true
	}
	return reasons
}

// Layout is the container that the design is judged on: the scenario's or, where that states no throughput, the one
// that it needs. Where none is enough it is one that would serve an even key.
func (z *Sizer) Layout() cosmos.Layout {
	if !z.pool.Unstated() {
		return z.pool.Layout()
	}
	if z.pool.LoggedLayout() != nil {
		return z.loggedLayout()
	}
	layout := cosmos.Layout{Offer: z.pool.Scenario.Container.Offer, Scale: 1}
	if c := z.today.newContainer(1); c != nil {
		layout.Ranges, layout.Offer.Throughput = c.Ranges(), c.throughput(layout.Offer.Mode)
		return layout
	}
	layout.Ranges = z.today.split(cosmos.EvenRanges(z.today.fewestPartitions(1)))
	layout.Offer.Throughput = cosmos.MaxPartitionRU * float64(len(layout.Ranges))
	return layout
}

// Judged is the layout that a pool is judged on, and how it did there.
type Judged struct {
	cosmos.Layout
	// Holds says that it keeps to the limits, and Broken that it fails whatever its throughput.
	Holds, Broken bool
}

// Size answers all the questions.
func (z *Sizer) Size(on Judged) *Sizing {
	need := z.need(on)
	if c := z.today.newContainer(1); c != nil && z.pool.Unstated() && z.pool.LoggedLayout() == nil &&
		need.Throughput() > c.throughput(z.today.mode()) {
		z.shortfall, z.lived = need.Throughput()/c.least, nil
	}
	s := z.Rank()
	z.Price(s)
	s.Parts = s.Life.parts()
	s.Need = need
	if z.pool.Unstated() {
		if z.pool.LoggedLayout() == nil {
			s.NewContainer = new(s.Need)
		} else {
			s.loggedCost = z.today.monthlyCost(z.today.judged(on.Ranges), on.Offer.Mode, on.Offer.Throughput, 1)
		}
		s.Horizon = z.lastNeed(&s.Life)
		return s
	}
	placement := z.today.judged(on.Ranges)
	s.PresentCost = new(z.today.monthlyCost(placement, on.Offer.Mode, on.Offer.Throughput, 1))
	s.Headroom = z.headroom(placement, on)
	if !on.Broken && s.Headroom != nil {
		s.Luck = z.luck(on)
		s.PassesWithSlack = !on.Holds && z.holdsWithSlack(placement, on.Offer) && s.Life.Obstacle == nil
	}
	if z.horizon != nil {
		s.Horizon = new(z.horizonNeed(on.Layout))
		if on.Holds {
			s.Life.OutgrownDay = z.outgrownDay(on.Layout)
		}
	}
	return s
}

// Rank works out only what ranking needs, none of which depends on the scenario's throughput.
func (z *Sizer) Rank() *Sizing {
	s := &Sizing{maxLoad: z.today.maxLoad(), Life: z.Life()}
	if !math.IsInf(s.maxLoad, 1) {
		s.MaxLoad = new(roundLoad(s.maxLoad))
		s.MaxLoadObstacle = z.today.unserved(s.maxLoad * 1.02)
	}
	return s
}

// Price adds today's new container, with its bill in each mode, to what Rank gave.
func (z *Sizer) Price(s *Sizing) {
	s.Need = z.today.need(z.today.newContainer(1), 1)
	s.NewContainer = new(s.Need)
}

// newContainerAt keeps the need at a throughput that it took to pass: in a trace's replay, or beside other containers.
func (z *Sizer) newContainerAt(throughput float64) result.Need {
	c := z.today.newContainer(1)
	if c != nil && throughput > c.throughput(z.today.mode()) {
		raised := *c
		raised.least = throughput
		c = &raised
	}
	return z.today.need(c, 1)
}

// Merit is what the judge ranks the design by, but for its values and its charges.
func (s *Sizing) Merit() result.Merit {
	merit := result.Merit{
		Cost:        result.Unbounded(outcome.Round(s.Life.Cost, 2)),
		StorageCost: outcome.Round(s.Life.StorageCost, 2),
		MaxLoad:     result.Unbounded(outcome.Round(min(s.maxLoad, s.Life.Tightest.MaxLoad), 3)),
	}
	if len(s.Life.Months) == 0 {
		merit.Cost = result.Infinite
	}
	return merit
}

// Fragilities says how little room the design has for more load or other hashes, if that is too little.
func (s *Sizing) Fragilities() []result.Reason {
	var reasons []result.Reason
	if tight := s.Life.Tightest; tight.MaxLoad < rank.SoundLoad {
		reasons = append(reasons, result.Reason{
			Code:       result.ReasonLowMaxLoad,
			Value:      roundLoad(tight.MaxLoad),
			Limit:      rank.SoundLoad,
			Day:        new(math.Round(tight.Day)),
			Phase:      tight.Obstacle.Phase,
			HotValue:   tight.Obstacle.Value,
			Serverless: tight.Obstacle.Kind == result.ObstacleServerless,
		})
	}
	if luck := s.Luck; luck != nil && luck.Passes < luck.Placements {
		reasons = append(reasons,
			result.Reason{Code: result.ReasonLucky, Value: float64(luck.Passes), Limit: float64(luck.Placements)})
	}
	return reasons
}

// roundLoad keeps three digits of a multiple of the load, and never rounds up.
func roundLoad(multiple float64) float64 {
	if multiple <= 0 {
		return 0
	}
	digits := 2 - int(math.Floor(math.Log10(multiple)))
	return outcome.Round(math.Floor(multiple*math.Pow10(digits))/math.Pow10(digits), max(0, digits))
}
