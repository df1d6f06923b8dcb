package design

import (
	"sync"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/memo"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Container is a key, and the data that it holds on one day.
type Container struct {
	// Name is the design's where that has no other container.
	Name string
	// Scenario is as the container meets it, with its own settings and the design's operations.
	Scenario *scenario.Scenario
	Source   traffic.Source
	Key      *scenario.Key
	// plan is nil in a plain design. index is the container's place in it.
	plan  *plan
	index int

	stored  *traffic.Stored
	matches *memo.Map[matchesKey, *cosmos.Matches]
	// spreadSamples is the most matches that are placed for one, and spreadFinder is only ever read, to sample them.
	spreadSamples int
	spreadFinder  func() *finder
	// renaming, unless 0, moves the names that we made up to other hashes.
	renaming uint64
	large    func() []LogicalPartition
	// positions holds a sample of the items in each pool that it is the first of.
	positions *memo.Map[poolDay, []cosmos.Position]
	// full holds the key values that can take no more items.
	full func() map[cosmos.Position]bool
	// coarse makes the samples of its data coarser times smaller.
	coarse bool
}

const coarser = 8

// poolDay tells a container's pools apart: it is alone, or with all that share its throughput.
type poolDay struct {
	day        float64
	containers int
}

func newContainer(s *scenario.Scenario, source traffic.Source, key *scenario.Key) *Container {
	today := dataOf(s, source).On(0)
	return withFreshCaches(Container{Name: key.Name, Scenario: s, Source: source, Key: key, stored: today})
}

func withFreshCaches(c Container) *Container {
	c.large, c.full = sync.OnceValue(c.findLarge), sync.OnceValue(c.findFull)
	c.positions = new(memo.Map[poolDay, []cosmos.Position])
	c.matches, c.spreadSamples = new(memo.Map[matchesKey, *cosmos.Matches]), mostSpreadSamples
	c.spreadFinder = sync.OnceValue(func() *finder { return newFinder(c.Scenario, c.stored, &c) })
	return &c
}

func (c *Container) isAlone() bool { return c.plan == nil || len(c.plan.Containers) == 1 }

// Index is the container's place in its design.
func (c *Container) Index() int { return c.index }

// Label says which of a design's containers a finding is about. It is empty where there is no other.
func (c *Container) Label() string {
	if c.isAlone() {
		return ""
	}
	return c.Name
}

// Renamed returns the container as it would be if its made-up names were others. Each n from 1 up is one renaming.
func (c *Container) Renamed(n uint64) *Container {
	renamed := *c
	renamed.renaming = n
	return withFreshCaches(renamed)
}

// OnDay returns the container with the data that it holds so many days from today. The scenario must have growth.
func (c *Container) OnDay(day float64) *Container {
	grown := *c
	grown.stored = c.stored.On(day)
	later := withFreshCaches(grown)
	later.positions = c.positions
	later.full = c.full // the data is projected as if a value that fills still took writes
	return later
}

// AtHorizon returns the container on the last day of the scenario's growth.
func (c *Container) AtHorizon() *Container { return c.OnDay(c.Scenario.Growth.HorizonDays) }
