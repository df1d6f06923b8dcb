package design

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/azurelog"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Pool is what is governed, sized and billed: an offer, its ranges, and the containers on them. It has one container
// unless a database shares its throughput.
//
// Azure does not say how it places such containers. We spread each over all the ranges by its key's hash, so a value
// that is hot in two of them is so on one partition.
type Pool struct {
	Containers []*Container
	// Scenario is the first container's. They agree on the throughput, the account and the load.
	Scenario *scenario.Scenario
	Source   traffic.Source
	// layout, if set, replaces the stated one.
	layout *cosmos.Layout
}

// NewPool returns the pool of some containers of one design, on one day.
func NewPool(containers ...*Container) Pool {
	return Pool{Containers: containers, Scenario: containers[0].Scenario, Source: containers[0].Source}
}

func poolsOf(containers []*Container) (pools []Pool) {
	shares := func(c *Container) bool { return c.Scenario.Container.Shared }
	sharing := list.Where(containers, shares)
	for _, c := range containers {
		switch {
		case !shares(c):
			pools = append(pools, NewPool(c))
		case c == sharing[0]:
			pools = append(pools, NewPool(sharing...))
		}
	}
	return pools
}

func (p Pool) with(change func(*Container) *Container) Pool {
	return NewPool(list.Map(p.Containers, change)...)
}

// IsShared reports whether several containers draw on the pool.
func (p Pool) IsShared() bool { return len(p.Containers) > 1 }

// Label says which of a design's pools a finding is about. It is empty where the design has just one container.
func (p Pool) Label() string {
	if p.IsShared() {
		return result.DatabaseName
	}
	return p.Containers[0].Label()
}

// Unstated reports whether the pool is left to be sized.
func (p Pool) Unstated() bool { return p.Scenario.Container.Unstated() }

// IsIndex reports whether the pool is that of a global secondary index, which shares none.
func (p Pool) IsIndex() bool {
	role := p.Containers[0].Role()
	return role != nil && role.Index
}

// HasCopy reports whether a change feed keeps any of its containers.
func (p Pool) HasCopy() bool { return slices.ContainsFunc(p.Containers, (*Container).IsCopy) }

// HasFullValue reports whether a key value of any of them takes no more items.
func (p Pool) HasFullValue() bool {
	return slices.ContainsFunc(p.Containers, (*Container).HasFullValue)
}

// HasHierarchy reports whether any of their keys has several levels.
func (p Pool) HasHierarchy() bool {
	return slices.ContainsFunc(p.Containers, func(c *Container) bool { return len(c.Key.Levels) > 1 })
}

// Layout is the pool's ranges and budgets.
func (p Pool) Layout() cosmos.Layout {
	if p.layout != nil {
		return *p.layout
	}
	return p.StatedLayout()
}

// StatedLayout is the scenario's offer at full size, on its ranges or the log's, as the data has split them.
func (p Pool) StatedLayout() cosmos.Layout {
	ranges := p.Scenario.Container.Ranges
	if logged := p.LoggedLayout(); logged != nil {
		ranges = logged.Ranges
	}
	return cosmos.Layout{Ranges: p.RangesHolding(ranges, p.Bytes()), Offer: p.Scenario.Container.Offer, Scale: 1}
}

// LoggedLayout is nil unless the pool is that of the logged container, which is alone.
func (p Pool) LoggedLayout() *azurelog.Layout { return p.Containers[0].LoggedLayout() }

// RangesHolding returns ranges as they are split by so many bytes of data that is spread as the pool's is.
func (p Pool) RangesHolding(unsplit cosmos.Ranges, bytes float64) cosmos.Ranges {
	if bytes <= cosmos.MaxPhysicalBytes {
		return unsplit
	}
	sample := func() []cosmos.Position { return samplePositions(p.Containers) }
	return unsplit.SplitByData(p.Containers[0].positions.Get(poolDay{p.Day().Day, len(p.Containers)}, sample), bytes)
}

// Bytes is what the pool stores on its day.
func (p Pool) Bytes() float64 { return bytesIn(p.Containers) }

// CopiedBytes is the part of that which lies in copies.
func (p Pool) CopiedBytes() float64 { return bytesIn(list.Where(p.Containers, (*Container).IsCopy)) }

// Day is its first container's data, for what all have in common: which day it is, and how that differs from today.
func (p Pool) Day() *traffic.Stored { return p.Containers[0].stored }

// OnDay returns the pool with the data that it holds so many days from today. The scenario must have growth.
func (p Pool) OnDay(day float64) Pool {
	return p.with(func(c *Container) *Container { return c.OnDay(day) })
}

// AtHorizon returns the pool on the last day of the scenario's growth.
func (p Pool) AtHorizon() Pool { return p.with((*Container).AtHorizon) }

// Renamed returns the pool as it would be if its made-up names were others. Each n from 1 up is one renaming.
func (p Pool) Renamed(n uint64) Pool {
	return p.with(func(c *Container) *Container { return c.Renamed(n) })
}

// ForSample returns the pool for a sample of so many operations.
func (p Pool) ForSample(operations int) Pool {
	return p.with(func(c *Container) *Container { return c.ForSample(operations) })
}

// ExpiryCharge is the RU of deleting an operation's new items once their time to live is up.
func (p Pool) ExpiryCharge(op *traffic.Op) (ru float64) {
	for _, c := range p.Containers {
		ru += c.expiryCharge(op)
	}
	return ru
}

// PoolRouter turns operations into their accesses at one pool. Each goroutine needs its own.
type PoolRouter struct {
	planner    *Planner
	containers []*Container
	joined     Access
}

// NewRouter returns a router for the pool's keys and data.
func (p Pool) NewRouter() *PoolRouter {
	return &PoolRouter{planner: plannerOf(p.Containers), containers: p.Containers}
}

// NewSamplingRouter is NewRouter for a sample, where a few of a step's repeats can stand for all.
func (p Pool) NewSamplingRouter() *PoolRouter {
	r := p.NewRouter()
	r.planner.samples = true
	return r
}

// NewJobRouter is NewSamplingRouter for a job, which begins all its operations in the busiest region.
func (p Pool) NewJobRouter() *PoolRouter {
	r := p.NewSamplingRouter()
	r.planner.scenario = nil
	return r
}

// Route returns the operation's calls at all the pool's containers. They are valid until the next call.
func (r *PoolRouter) Route(op *traffic.Op) *Access {
	accesses := r.planner.Route(op)
	if len(r.containers) == 1 {
		return accesses[r.containers[0].index]
	}
	r.joined = Access{Planned: true, Calls: r.joined.Calls[:0], Visits: r.joined.Visits}
	for _, c := range r.containers {
		r.joined.Route = result.Wider(r.joined.Route, accesses[c.index].Route)
		r.joined.Calls = append(r.joined.Calls, accesses[c.index].Calls...)
	}
	return &r.joined
}
