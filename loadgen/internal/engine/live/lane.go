package live

import (
	"sync"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/governor"
	"cosmos-loadgen/loadgen/internal/engine/live/payload"
	"cosmos-loadgen/loadgen/internal/observed"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// lane is one design's part of a run.
type lane struct {
	run   *Runner
	sites []*site
	// planner belongs to the goroutine that starts operations.
	planner *design.Planner

	// mutex guards the rest, and the state of the lane's sites and flights.
	mutex sync.Mutex
	observed.KeyRecord
	tallies   *outcome.Tallies
	unwritten *governor.Unwritten
}

// site is one container of a lane.
type site struct {
	lane      *lane
	index     int
	design    *design.Design
	container *account.Container
	writer    *payload.Writer
	// copiers read this container's change feed.
	copiers []*copier

	observed.KeyRecord
	namer    *design.Namer
	governor *governor.Governor
	// rates holds, for each operation, how the server's charges compare with ours.
	rates []chargeRate
	// queues holds the copiers' work that waits for this container.
	queues map[queueID][]*task
}

func (r *Runner) newLane(d *design.Design, containers []*account.Container) *lane {
	var layouts []cosmos.Layout
	for i, c := range d.Containers() {
		layouts = append(layouts, r.layoutOf(c, containers[i]))
	}
	tallies := outcome.NewTallies(d, r.schedule, layouts, outcome.New)
	l := &lane{
		run: r, planner: d.NewPlanner(), KeyRecord: observed.NewKeyRecord(tallies.Whole), tallies: tallies,
		unwritten: governor.NewUnwritten(d.Scenario),
	}
	for i, c := range d.Containers() {
		l.sites = append(l.sites, l.newSite(c, containers[i], tallies.Containers[i]))
	}
	for _, s := range l.sites {
		if s.design.IsCopy() {
			source := l.sites[s.design.Role().Source]
			source.copiers = append(source.copiers, r.newCopier(source, s))
		}
	}
	return l
}

func (r *Runner) layoutOf(d *design.Design, container *account.Container) cosmos.Layout {
	if !r.Governed {
		return cosmos.Layout{Ranges: container.Ranges, Offer: container.Offer, Scale: 1}
	}
	layout := d.Layout()
	layout.Scale = r.Pace.Scale
	return layout
}

// newSite returns the lane's next site.
func (l *lane) newSite(d *design.Design, container *account.Container, tally *outcome.Tally) *site {
	s := &site{
		lane: l, index: len(l.sites), design: d, container: container, writer: payload.NewWriter(d.Scenario, d.Key),
		KeyRecord: observed.NewKeyRecord(tally), namer: d.NewNamer(), governor: governor.New(tally.Layout),
		rates: make([]chargeRate, len(d.Scenario.Operations)), queues: map[queueID][]*task{},
	}
	s.Name = d.Name
	return s
}

// shaped gives an action the size that its item has in this container.
func (s *site) shaped(action traffic.Action) traffic.Action {
	own := s.design.Scenario
	if s.resizes() || s.design.Role() != nil && own.Trace == nil {
		action.Bytes, action.Indexed = action.Item.Shape(own, &own.Operations[action.Operation])
	}
	return action
}

// resizes reports whether the container states its items' size.
func (s *site) resizes() bool { return s.design.Role() != nil && s.design.Role().Bytes > 0 }

// record ends the counting, and adds the containers' counts up.
func (l *lane) record(elapsed time.Duration) observed.KeyRecord {
	l.tallies.Outcome(elapsed)
	for _, s := range l.sites {
		l.Add(s.Counters)
		l.ServerTime.Merge(s.ServerTime)
		if len(l.sites) > 1 {
			l.Containers = append(l.Containers, s.KeyRecord)
		}
	}
	return l.KeyRecord
}
