// Package sizing asks the demand engine what a design needs and what it can take: on the scenario's container, on a
// new one, and over a new one's life.
package sizing

import (
	"math"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// Sizing is what a design needs and what it can take.
type Sizing struct {
	// Need is on the scenario's container or, where that states no throughput, the same as NewContainer.
	Need
	NewContainer Need
	// PresentCost is a month of the scenario's container as it is set, or nil if it is not.
	PresentCost *float64
	// Headroom is the largest multiple of the load that passes on the scenario's container; nil if none does.
	Headroom *float64
	// PassesWithSlack marks a design that fails only without the slack that the service once showed.
	PassesWithSlack bool
	// Luck is nil for a design that fails wherever its values land.
	Luck *Luck
	// Median is nil unless it was asked for.
	Median *Median
	// MaxLoad is the multiple of the load at which no throughput is enough, and Limit what ends it there. It is
	// infinite beyond MostLoad, and Limit then nil.
	MaxLoad float64
	Limit   *Obstacle
	// ByLoad is a new container at other loads, as far as any throughput is enough.
	ByLoad []LoadPoint
	// Horizon is the scenario's container on the last day of growth, or nil without growth.
	Horizon *Need
	Life    Life
}

// Luck counts the renamings of generated values under which the container keeps to the limits.
type Luck struct{ Passes, Placements int }

// Oracle runs a layout at a multiple of the load, and reports whether it keeps to the limits.
type Oracle func(layout cosmos.Layout, multiple float64) bool

// Sizer sizes one design. It is not safe for concurrent use.
type Sizer struct {
	scenario *scenario.Scenario
	today    *day
	// horizon is nil without growth.
	horizon *day
	// Oracle, if set, has the last word on the need and the headroom of the scenario's container.
	Oracle Oracle
	// Months is the most points of a life that are worked out.
	Months int
}

// New returns the sizer of a design whose demand is known.
func New(d *design.Design, profile demand.Profile) *Sizer {
	z := &Sizer{scenario: d.Scenario, today: newDay(d, d, profile, 0, 1), Months: 60}
	if growth := d.Scenario.Growth; growth != nil {
		last := d.AtHorizon()
		z.horizon = newDay(last, last, profile.On(last), growth.HorizonDays, growth.Traffic)
	}
	return z
}

// Breaches returns the limits that a layout breaks in the long run.
func (z *Sizer) Breaches(layout cosmos.Layout) []judge.Reason {
	on := func(placement demand.Placement) []judge.Reason {
		return judge.Breaches(z.scenario, placement.Rates(layout.Offer, 1, false))
	}
	reasons := on(z.today.profile.Place(layout.Ranges, 0))
	if len(reasons) > 0 || !z.today.design.Moves() {
		return reasons
	}
	reasons = on(z.today.judged(layout.Ranges))
	for i := range reasons {
		reasons[i].Elsewhere = true
	}
	return reasons
}

// Layout is the container that the design is judged on: the scenario's or, where that states no throughput, the one
// that it needs. Where none is enough it is one that would serve an even key.
func (z *Sizer) Layout() cosmos.Layout {
	if !z.scenario.Container.Unstated() {
		return z.today.design.Layout()
	}
	if z.today.design.LoggedLayout() != nil {
		return z.loggedLayout()
	}
	layout := cosmos.Layout{Offer: z.scenario.Container.Offer, Scale: 1}
	if c := z.today.newContainer(1); c != nil {
		layout.Ranges, layout.Offer.Throughput = c.Ranges(), c.throughput(layout.Offer.Mode)
		return layout
	}
	layout.Ranges = z.today.split(cosmos.EvenRanges(z.today.fewestPartitions(1)))
	layout.Offer.Throughput = cosmos.MaxPartitionRU * float64(len(layout.Ranges))
	return layout
}

// Size answers all the questions. holds is whether the design keeps to the limits on layout, which is the one that it
// is judged on, and broken whether it fails whatever the throughput.
func (z *Sizer) Size(layout cosmos.Layout, holds, broken bool) *Sizing {
	s := z.Rank()
	s.ByLoad = z.byLoad(s.MaxLoad)
	s.Need = z.need(layout, holds)
	if z.scenario.Container.Unstated() {
		if z.today.design.LoggedLayout() == nil {
			s.NewContainer = s.Need
		}
		s.Horizon = s.Life.last
		return s
	}
	placement := z.today.judged(layout.Ranges)
	s.PresentCost = new(z.today.monthlyCost(placement, layout.Offer.Mode, layout.Offer.Throughput, 1))
	s.Headroom = z.headroom(placement, layout, holds)
	if !broken && s.Headroom != nil {
		s.Luck = z.luck(layout, holds)
		s.PassesWithSlack = !holds && z.holdsWithSlack(placement, layout.Offer) && s.Life.Obstacle == nil
	}
	if z.horizon != nil {
		s.Horizon = new(z.horizonNeed(layout))
		if holds {
			s.Life.OutgrownDay = z.outgrownDay(layout)
		}
	}
	return s
}

// Rank works out only what ranking needs, none of which depends on the scenario's throughput.
func (z *Sizer) Rank() *Sizing {
	s := &Sizing{NewContainer: z.today.need(z.today.newContainer(1), 1), MaxLoad: z.today.maxLoad(), Life: z.life()}
	if !math.IsInf(s.MaxLoad, 1) {
		s.Limit = z.today.obstacle(s.MaxLoad * 1.02)
	}
	s.ByLoad = z.atLoads(TenTimes)
	if z.today.design.IsCopy() {
		s.Life.StorageCost = 0 // no other design shares it
	}
	return s
}

// newContainerAt keeps the need at a throughput that it took to pass: in a trace's replay, or beside other containers.
func (z *Sizer) newContainerAt(throughput float64) Need {
	c := z.today.newContainer(1)
	if c != nil && throughput > c.throughput(z.today.offer(0).Mode) {
		raised := *c
		raised.least = throughput
		c = &raised
	}
	return z.today.need(c, 1)
}

// Merit is what the judge ranks the design by, but for its fragility and its charges.
func (s *Sizing) Merit() judge.Merit {
	merit := judge.Merit{
		Cost:           s.Life.Cost,
		StorageCost:    s.Life.StorageCost,
		MaxLoad:        s.MaxLoad,
		NeedAtTenTimes: math.Inf(1),
	}
	if len(s.Life.Months) == 0 {
		merit.Cost = math.Inf(1)
	}
	for _, point := range s.ByLoad {
		if point.Load == TenTimes {
			merit.NeedAtTenTimes = point.Throughput
		}
	}
	return merit
}

// Fragilities says how little room the design has for more load or other hashes, if that is too little.
func (s *Sizing) Fragilities() []judge.Reason {
	var reasons []judge.Reason
	if tight := s.Life.Tightest; tight.MaxLoad < judge.SoundLoad {
		reasons = append(reasons, judge.Reason{
			Code:     judge.LowMaxLoad,
			Value:    RoundLoad(tight.MaxLoad),
			Limit:    judge.SoundLoad,
			Day:      new(math.Round(tight.Day)),
			Phase:    tight.Obstacle.Phase,
			HotValue: tight.Obstacle.Value,
		})
	}
	if luck := s.Luck; luck != nil && luck.Passes < luck.Placements {
		reasons = append(reasons,
			judge.Reason{Code: judge.Lucky, Value: float64(luck.Passes), Limit: float64(luck.Placements)})
	}
	return reasons
}

// RoundLoad keeps three digits of a multiple of the load, and never rounds up.
func RoundLoad(multiple float64) float64 {
	if multiple <= 0 {
		return 0
	}
	digits := 2 - int(math.Floor(math.Log10(multiple)))
	return outcome.Round(math.Floor(multiple*math.Pow10(digits))/math.Pow10(digits), max(0, digits))
}
