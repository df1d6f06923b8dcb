package demand

import (
	"cmp"
	"context"
	"math"
	"slices"
	"sort"
	"time"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// traceProfile is the Profile of a trace: its busiest minutes, and how busy each hour of its rows' clock was.
type traceProfile struct {
	design   *design.Design
	scenario *scenario.Scenario
	minutes  []*minute
	// examples holds one of each kind of query, and growth what multiplies the matches of that kind on a later day.
	examples []traffic.Op
	growth   []float64
	// passes holds one for each of the design's clocks. The trace is judged at the worst, and billed at their mean.
	passes  []*tracePass
	renames bool
	// passing says that some values come and go.
	passing bool
	splits  bool
}

// tracePass is the whole trace on one clock.
type tracePass struct {
	design.TraceClock
	// RU are as the scenario's own ranges charge them. clockSeconds is the rows' own time, less for more load.
	ru, expiryRU, operations, clockSeconds float64
	// spanSeconds is the rows' own time.
	spanSeconds float64
	// hourPeaks holds the whole container's peak in each hour.
	hourPeaks []float64
}

// minute is one of the windows in which a trace is judged, call by call.
type minute struct {
	outcome.Window
	pass *tracePass
	// events begin with the last seconds of the window before, which leave their mark on the budgets.
	events []event
	// operations counts each kind.
	operations []float64
	// hottest is the call of the value that draws most.
	hottest     cosmos.Position
	hottestName cosmos.Value
	scores      [3]float64
}

// event is one call of a trace.
type event struct {
	at        time.Duration
	position  cosmos.Position
	ru        float32
	operation uint8
	given     bool
	// passes marks a call to one small value that comes and goes.
	passes bool
	// example is the index of the query that stands for this one on later days.
	example int32
	// query is nil for a call whose charge and target are the same on any ranges.
	query *cosmos.Work
}

// recorder keeps the minutes that are busiest for the whole container, for one of its partitions, or for one value.
type recorder struct {
	*traceProfile
	*tracePass
	router *design.Router
	// atHorizon is nil where the data stays as it is. kinds holds each example by its matches today and then.
	atHorizon *design.Router
	kinds     map[[3]uint64]int32
	ranges    cosmos.Ranges
	windows   []outcome.Window
	current   *minute
	// kept are the busiest minutes of the pass.
	kept []*minute
	// keep is how many minutes are kept for each score.
	keep   int
	bursts bursts
	// names holds the name of the latest value in each slot.
	names [][]byte
	clock clock
}

const valueSlots = 1 << 13

func recordTrace(ctx context.Context, d *design.Design, load float64) (*traceProfile, error) {
	p := &traceProfile{design: d, scenario: d.Scenario}
	for _, clock := range d.TraceClocks() {
		if err := p.record(ctx, &tracePass{TraceClock: clock}, load); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *traceProfile) record(ctx context.Context, pass *tracePass, load float64) error {
	d, pace := p.design, traffic.Pace{Load: load, Scale: 1}
	schedule := d.Source.Schedule(pace)
	r := &recorder{
		traceProfile: p, tracePass: pass, kinds: map[[3]uint64]int32{},
		router: d.NewRouter(), ranges: d.Layout().Ranges, windows: outcome.Windows(schedule),
		names: make([][]byte, valueSlots),
	}
	if d.Stored().Changes() {
		r.atHorizon = d.AtHorizon().NewRouter()
	}
	const keptEvents, mostKept = 4000, 8
	r.keep = min(max(1, int(keptEvents*float64(len(r.windows))/schedule.Operations())), mostKept)
	r.bursts.slots = make([]burst, max(valueSlots, len(r.ranges)))
	r.open(nil)
	if err := traffic.Each(ctx, d.Source, pace, r.add); err != nil {
		return err
	}
	r.close()
	r.hourPeaks, r.clockSeconds = r.clock.end(load)
	r.spanSeconds = r.clockSeconds * load
	slices.SortFunc(r.kept, func(a, b *minute) int { return cmp.Compare(a.Start, b.Start) })
	p.minutes, p.passes = append(p.minutes, r.kept...), append(p.passes, pass)
	return nil
}

// open begins the next window, after the events that led up to it.
func (r *recorder) open(before []event) {
	r.current = &minute{Window: r.windows[0], pass: r.tracePass}
	r.current.operations = make([]float64, len(r.scenario.Operations))
	r.windows = r.windows[1:]
	first := sort.Search(len(before), func(i int) bool { return before[i].at >= r.current.Start-leadIn })
	r.current.events = append(make([]event, 0, len(before)), before[first:]...)
}

func (r *recorder) add(op *traffic.Op) {
	if op.At >= r.current.End {
		r.close()
		for len(r.windows) > 1 && op.At >= r.windows[0].End {
			r.windows = r.windows[1:]
		}
		r.open(r.current.events)
	}
	own := op.Now
	op.Now = r.Now(own)
	access := r.router.Route(op)
	access.Place(r.ranges)
	r.operations++
	r.splits = r.splits || access.Route == result.RouteSplit
	r.current.operations[op.Operation]++
	r.expiryRU += r.design.ExpiryCharge(op)
	example := r.exampleOf(op, access)
	for i := range access.Calls {
		call := &access.Calls[i]
		e := event{at: op.At, ru: float32(call.Charge()), operation: uint8(op.Operation), example: example}
		if len(call.Targets) > 0 {
			e.position, e.given = call.Targets[0], call.Names[0].Given
			e.passes = len(call.Targets) == 1 && r.design.Passes(&call.Of(op).Actions[max(0, call.Action)].Item)
			slot := &r.names[e.position[0]%valueSlots]
			*slot = append((*slot)[:0], call.Names[0].Encoded...)
		}
		if call.Gathered && len(call.Targets) == 0 {
			e.given = call.HomeName.Given
		}
		if call.Scope != cosmos.ScopeItem {
			e.query = new(call.Work)
			e.query.Targets, e.query.Shares = slices.Clone(call.Targets), slices.Clone(call.Shares)
		}
		r.current.events = append(r.current.events, e)
		r.passing = r.passing || e.passes
		r.ru += float64(e.ru)
		r.clock.add(own, float64(e.ru))
	}
}

// noExample is the example of a call whose charge stays as it is.
const noExample = -1

// exampleOf finds the query whose matches grow as an operation's do.
func (r *recorder) exampleOf(op *traffic.Op, access *design.Access) int32 {
	if r.atHorizon == nil || op.Actions[0].Kind != scenario.Query {
		return noExample
	}
	kind := [3]uint64{uint64(op.Operation), magnitude(matchesOf(access)), magnitude(matchesOf(r.atHorizon.Route(op)))}
	if _, known := r.kinds[kind]; !known {
		r.kinds[kind] = int32(len(r.examples))
		example := *op
		example.Actions = slices.Clone(op.Actions)
		r.examples = append(r.examples, example)
	}
	return r.kinds[kind]
}

// matchesOf is never 0, so that those of a later day are a multiple of it.
func matchesOf(access *design.Access) (matches float64) {
	for i := range access.Calls {
		matches += access.Calls[i].Query.Matches
	}
	return max(matches, leastMatches)
}

const leastMatches = 1e-9

// close scores the current window, and keeps it if it is among the busiest by any score.
func (r *recorder) close() {
	m := r.current
	m.scores[0], _ = r.bursts.busiest(m, func(*event) int { return 0 })
	m.scores[1], _ = r.bursts.busiest(m, func(e *event) int { return r.ranges.Find(e.position) })
	score, hottest := r.bursts.busiest(m, func(e *event) int {
		if e.position == (cosmos.Position{}) {
			return -1
		}
		return int(e.position[0] % valueSlots)
	})
	if hottest != nil {
		m.scores[2], m.hottest = score, hottest.position
		m.hottestName = cosmos.Decode(r.names[hottest.position[0]%valueSlots])[0]
		// Ids that we made up are no two alike, so it makes no difference where they land.
		r.renames = r.renames || !hottest.given && score > matters*m.scores[0] && hottest.ru < float32(score)
	}
	if score > matters*m.scores[0] {
		m.keepPlacesOver(matters)
	}
	r.kept = append(r.kept, m)
	all := slices.Clone(r.kept)
	r.kept = slices.DeleteFunc(r.kept, func(own *minute) bool { return !own.isAmongBusiest(all, r.keep) })
}

// matters is the share of a minute's load from which a value's place does.
const matters = 0.02

// keepPlacesOver takes the values with over some share of the RU to grow with the traffic, even if they pass.
func (m *minute) keepPlacesOver(share float64) {
	byValue, total := map[uint64]float64{}, 0.0
	for i := range m.events {
		total += float64(m.events[i].ru)
		if m.events[i].passes {
			byValue[m.events[i].position[0]] += float64(m.events[i].ru)
		}
	}
	for i := range m.events {
		e := &m.events[i]
		e.passes = e.passes && byValue[e.position[0]] <= share*total
	}
}

// holding returns the values that hold most of the matches of the minute's first few kinds of fan-out.
func (m *minute) holding() (lumps []cosmos.Lump) {
	var seen []*cosmos.Matches
	for i := 0; i < len(m.events) && len(seen) < apartValues; i++ {
		work := m.events[i].query
		if work == nil || work.Scope != cosmos.ScopeAll || work.Matches == nil || slices.Contains(seen, work.Matches) {
			continue
		}
		seen = append(seen, work.Matches)
		lumps = append(lumps, work.Matches.Spread().Largest()...)
	}
	return lumps
}

func (m *minute) isAmongBusiest(all []*minute, keep int) bool {
	for i, score := range m.scores {
		ahead := 0
		for _, other := range all {
			if other.scores[i] > score || other.scores[i] == score && other.Start < m.Start {
				ahead++
			}
		}
		if ahead < keep {
			return true
		}
	}
	return false
}

// bursts finds the group of a minute's events that needs the largest budget.
type bursts struct {
	slots []burst
	used  []int
}

// burst follows one group's RU.
type burst struct {
	total float64
	// now is the RU of the latest second, and before that of the one before it.
	second      time.Duration
	now, before float64
	need        float64
	// usual is the event of the value that most of the group is, by Boyer and Moore's majority vote.
	usual *event
	lead  float64
}

func (b *burst) count(at time.Duration, ru float64) {
	switch second := at / time.Second; second {
	case b.second:
	case b.second + 1:
		b.second, b.now, b.before = second, 0, b.now
	default:
		b.second, b.now, b.before = second, 0, 0
	}
	b.total += ru
	b.now += ru
	// A partition can spend two seconds' budget in one, and three in two.
	b.need = max(b.need, b.now/2, (b.now+b.before)/3)
}

func (b *burst) add(e *event) {
	ru := float64(e.ru)
	b.count(e.at, ru)
	if b.usual != nil && b.usual.position[0] != e.position[0] {
		ru = -ru
	}
	b.lead += ru
	if b.usual == nil || b.lead < 0 {
		b.usual, b.lead = e, math.Abs(b.lead)
	}
}

// busiest groups the events, but for those whose group is -1, and returns about the RU/s that the busiest needs.
func (b *bursts) busiest(m *minute, group func(*event) int) (need float64, usual *event) {
	for i := range m.events {
		e := &m.events[i]
		slot := group(e)
		if slot < 0 || e.at < m.Start {
			continue
		}
		if b.slots[slot].usual == nil {
			b.used = append(b.used, slot)
		}
		b.slots[slot].add(e)
	}
	for _, slot := range b.used {
		own := &b.slots[slot]
		if ownNeed := max(own.need, own.total/m.seconds()); ownNeed > need {
			need, usual = ownNeed, own.usual
		}
		*own = burst{}
	}
	b.used = b.used[:0]
	return need, usual
}

// clock follows the whole container's RU on the rows' own clock, which is what Azure would have billed by.
type clock struct {
	first, last traffic.Millis
	// ru is that of the latest 5 s, and peaks the most of any 5 s in each hour that has rows.
	ru    float64
	peaks []float64
}

func (c *clock) add(now traffic.Millis, ru float64) {
	const peakMillis, hourMillis = 1000 * peakSeconds, 3_600_000
	if c.peaks == nil {
		c.first, c.last, c.peaks = now, now, []float64{0}
	}
	now = max(now, c.last)
	if (now-c.first)/peakMillis != (c.last-c.first)/peakMillis {
		c.ru = 0
	}
	if (now-c.first)/hourMillis != (c.last-c.first)/hourMillis {
		c.peaks = append(c.peaks, 0)
	}
	c.last = now
	c.ru += ru
	peak := &c.peaks[len(c.peaks)-1]
	*peak = max(*peak, c.ru)
}

// end returns the peaks in RU/s, and the seconds that the rows span, at a multiple of their load.
func (c *clock) end(load float64) (peaks []float64, seconds float64) {
	seconds = max(1, float64(c.last-c.first)/1000)
	for i := range c.peaks {
		c.peaks[i] *= load / min(peakSeconds, seconds)
	}
	return c.peaks, seconds / load
}

func (p *traceProfile) Place(ranges cosmos.Ranges, renaming uint64) Placement {
	return p.place(where{ranges: ranges, renaming: renaming})
}

func (p *traceProfile) Apart(split func(cosmos.Ranges) cosmos.Ranges) Placement {
	var hashes []uint64
	for _, m := range p.minutes {
		hashes = append(hashes, m.hottest[0])
		for _, lump := range m.holding() {
			hashes = append(hashes, lump.Position[0])
		}
	}
	return p.place(apart(hashes, split))
}

func (p *traceProfile) On(later *design.Design) Profile {
	grown := *p
	grown.design, grown.growth = later, nil
	before, after := p.design.NewRouter(), later.NewRouter()
	for i := range p.examples {
		example := &p.examples[i]
		grown.growth = append(grown.growth, matchesOf(after.Route(example))/matchesOf(before.Route(example)))
	}
	return &grown
}

func (p *traceProfile) Renames() bool { return p.renames }

// SplitsTracedBatches reports whether the profile is a trace's, and any of its batches went as single writes.
func SplitsTracedBatches(p Profile) bool {
	traced, isTrace := p.(*traceProfile)
	return isTrace && traced.splits
}
