// Package design is the thing that loadgen compares: a list of containers, each under a partition key, and the pools
// that serve them. It works out which key values each operation can name, which rules a key breaks, and how its logical
// partitions fill.
//
// Nothing here is changed once it is made, so it is safe to share. A what-if returns a copy: with a later day's data,
// other hashes or other layouts.
package design

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Design is one way to store the scenario's items.
type Design struct {
	Name string
	// Scenario is as it is written, without the design's own changes to it.
	Scenario *scenario.Scenario
	Source   traffic.Source
	// Listed is the design as the scenario lists it.
	Listed *scenario.Design
	// Containers is never empty: a key is a list of one. Pools are in the order of their first containers.
	Containers []*Container
	Pools      []Pool
}

// New returns a key or a design of the scenario, as it is today.
func New(s *scenario.Scenario, source traffic.Source, listed *scenario.Design) *Design {
	d := &Design{Name: listed.Name, Scenario: s, Source: source, Listed: listed}
	if listed.Plain {
		d.Containers = []*Container{newContainer(s, source, &listed.Containers[0].Key)}
	} else {
		d.Containers = newPlan(s, source, listed).containers
	}
	d.Pools = poolsOf(d.Containers)
	return d
}

// All returns a design for each of the scenario's keys.
func All(s *scenario.Scenario, source traffic.Source) []*Design {
	return list.Map(s.Designs, func(listed *scenario.Design) *Design { return New(s, source, listed) })
}

// Under returns the design, with its containers set as they are, under another scenario or stream.
func (d *Design) Under(s *scenario.Scenario, source traffic.Source) *Design {
	own := *s
	own.Container = d.Scenario.Container
	return New(&own, source, d.Listed)
}

// OnSameData is Under for a scenario that stores the same items on every day, so that they need no new sample.
func (d *Design) OnSameData(s *scenario.Scenario) *Design { return d.Under(s, d.Source).placedAs(d) }

func (d *Design) placedAs(other *Design) *Design {
	for i, c := range d.Containers {
		same := other.Containers[i]
		c.large, c.full, c.positions = same.large, same.full, same.positions
	}
	return d
}

// Coarsely returns the design with a smaller sample of where its data lies, which moves its splits a little.
func (d *Design) Coarsely() *Design {
	coarse := *d
	coarse.Containers = list.Map(d.Containers, func(c *Container) *Container {
		own := *c
		own.coarse = true
		return withFreshCaches(own)
	})
	coarse.Pools = poolsOf(coarse.Containers)
	return &coarse
}

// InModes returns the design with a mode for each pool, none of which is left to be chosen.
func (d *Design) InModes(modes []cosmos.Mode) *Design {
	s, listed := *d.Scenario, *d.Listed
	listed.Containers = slices.Clone(listed.Containers)
	for i := range listed.Containers {
		c := &listed.Containers[i]
		c.AutoMode, c.Offer.Mode = false, modes[d.PoolOf(i)]
	}
	if listed.IsKey {
		s.Container = listed.Containers[0].Container
	}
	return New(&s, d.Source, &listed).placedAs(d)
}

// PoolOf returns the index of the pool that serves a container.
func (d *Design) PoolOf(container int) int {
	own := d.Containers[container]
	return slices.IndexFunc(d.Pools, func(p Pool) bool { return slices.Contains(p.Containers, own) })
}

// Layouts holds the layout of each pool.
func (d *Design) Layouts() []cosmos.Layout { return list.Map(d.Pools, Pool.Layout) }

// WithLayouts returns the design with each pool on other ranges and budgets, which its data does not split.
func (d *Design) WithLayouts(layouts ...cosmos.Layout) *Design {
	other := *d
	other.Pools = slices.Clone(d.Pools)
	for i, layout := range layouts {
		other.Pools[i].layout = &layout
	}
	return &other
}

// Unstated reports whether any of the design's pools is left to be sized.
func (d *Design) Unstated() bool { return slices.ContainsFunc(d.Pools, Pool.Unstated) }
