// Package design is the thing that loadgen compares: one or more containers, each under a partition key.
// It works out which key values each operation can name, which rules the key breaks, and how its logical partitions
// fill.
//
// A what-if is a function from design to design: a later day, other hashes, another layout.
package design

import (
	"slices"
	"sync"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Design is one way to store the scenario's items. It is never changed, so it is safe to share.
type Design struct {
	Name     string
	Scenario *scenario.Scenario
	Source   traffic.Source
	// Listed is the design as the scenario lists it.
	Listed *scenario.Key
	// A design of one container is that container. One of several has only parts, each of which is a design of one
	// container that meets its own share of the traffic.
	Container
	parts []*Design
}

// Container is a key, the data that it holds, and the partitions and throughput that serve it.
type Container struct {
	Key *scenario.Key

	// plan is set where operations have steps, or the container is not alone. index is its place there.
	plan  *plan
	index int

	stored *traffic.Stored
	// matches holds the *cosmos.Matches of each matchesKey.
	matches *sync.Map
	// spreadSamples is the most matches that are placed for one, and spreadFinder is only ever read, to sample them.
	spreadSamples int
	spreadFinder  func() *finder
	// renaming, unless 0, moves the names that we made up to other hashes.
	renaming uint64
	// layout, if set, replaces the scenario's ranges and offer.
	layout *cosmos.Layout
	// full holds the key values that can take no more items.
	full      func() map[cosmos.Position]bool
	positions func() []cosmos.Position
}

// New returns a key or a design of the scenario, as it is today.
func New(s *scenario.Scenario, source traffic.Source, key *scenario.Key) *Design {
	if key.Design != nil {
		return newPlanned(s, source, key)
	}
	d := Design{Name: key.Name, Scenario: s, Source: source, Listed: key, Container: Container{Key: key}}
	d.stored = dataOf(s, source).On(0)
	return withFreshCaches(d)
}

// All returns a design for each of the scenario's keys.
func All(s *scenario.Scenario, source traffic.Source) []*Design {
	designs := make([]*Design, len(s.Keys))
	for i := range s.Keys {
		designs[i] = New(s, source, &s.Keys[i])
	}
	return designs
}

func withFreshCaches(d Design) *Design {
	d.full = sync.OnceValue(d.findFull)
	d.matches, d.spreadSamples = new(sync.Map), mostSpreadSamples
	d.spreadFinder = sync.OnceValue(func() *finder { return newFinder(d.Scenario, d.stored, &d.Container) })
	d.positions = sync.OnceValue(d.samplePositions)
	return &d
}

// Renamed returns the design as it would be if its made-up names were others. Each n from 1 up is one renaming.
func (d *Design) Renamed(n uint64) *Design {
	renamed := *d
	renamed.renaming = n
	return withFreshCaches(renamed)
}

// OnDay returns a container with the data that it holds so many days from today. The scenario must have growth.
func (d *Design) OnDay(day float64) *Design {
	grown := *d
	grown.stored = d.stored.On(day)
	later := withFreshCaches(grown)
	later.full = d.full // the data is projected as if a value that fills still took writes
	return later
}

// AtHorizon returns the design on the last day of the scenario's growth.
func (d *Design) AtHorizon() *Design { return d.OnDay(d.Scenario.Growth.HorizonDays) }

// WithLayout returns the design on other ranges and budgets, which its data does not split.
func (d *Design) WithLayout(layout cosmos.Layout) *Design {
	other := *d
	other.layout = &layout
	return &other
}

// Containers returns a design of one container for each of d's.
func (d *Design) Containers() []*Design {
	if d.parts == nil {
		return []*Design{d}
	}
	return d.parts
}

// Layouts holds the layout of each container.
func (d *Design) Layouts() []cosmos.Layout {
	var layouts []cosmos.Layout
	for _, c := range d.Containers() {
		layouts = append(layouts, c.Layout())
	}
	return layouts
}

// WithLayouts is WithLayout for each container.
func (d *Design) WithLayouts(layouts []cosmos.Layout) *Design {
	if d.parts == nil {
		return d.WithLayout(layouts[0])
	}
	other := *d
	other.parts = nil
	for i, part := range d.parts {
		other.parts = append(other.parts, part.WithLayout(layouts[i]))
	}
	return &other
}

// Layout is the design's ranges and budgets. Unless WithLayout set them, they are the scenario's, at full size.
func (d *Design) Layout() cosmos.Layout {
	if d.layout != nil {
		return *d.layout
	}
	container := &d.Scenario.Container
	ranges := container.Ranges
	if logged := d.LoggedLayout(); logged != nil {
		ranges = logged.Ranges
	}
	return cosmos.Layout{Ranges: d.Ranges(ranges), Offer: container.Offer, Scale: 1}
}

// Unstated reports whether any of the design's containers is left to be sized.
func (d *Design) Unstated() bool {
	return slices.ContainsFunc(d.Containers(), func(c *Design) bool { return c.Scenario.Container.Unstated() })
}

// Ranges returns a container's ranges once those with too much of this key's data have split.
func (d *Design) Ranges(unsplit cosmos.Ranges) cosmos.Ranges {
	return d.RangesHolding(unsplit, d.StoredBytes())
}

// RangesHolding is Ranges for so many bytes of data that is spread as this design's is.
func (d *Design) RangesHolding(unsplit cosmos.Ranges, bytes float64) cosmos.Ranges {
	if bytes <= cosmos.MaxPhysicalBytes {
		return unsplit
	}
	return unsplit.SplitByData(d.positions(), bytes)
}
