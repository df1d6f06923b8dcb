package traffic

import (
	"math"
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// The purposes of the draws that stem from an operation's key, or from one of its actions'.
const (
	forGap = iota
	forChoice
	forCount
	forType
	forInsert
	forPick
	forPins
	forItem
	forWritten
	forFirstAction
)

// stream makes Poisson arrivals by spacing them exponentially in expected operations, and turning that into time.
type stream struct {
	*generator
	// inserting is an upsert that was chosen for its inserts, and so makes one.
	inserting *recipe
	key       draw.Key
	factor    float64
	schedule  Schedule
	seq       uint64
	phase     int
	// expected is how many operations the phase should have had by the last arrival.
	expected float64
	// recent holds, for each operation that picks recent items, those that it can choose from.
	recent []*recentItems
	// chained are the steps whose writes a recent pick meets. resizers holds each phase's, and is nil for steps.
	chained  []chain
	resizers map[int][]resizer
	// sampler is set where the stream makes single operations for one.
	sampler *Sampler
	// day is set where its operations are on a later day's data.
	day *Stored
	// point is set there too, and makes the draws of an operation's first action.
	point draw.Point
}

func (g *generator) Open(pace Pace) (Stream, error) {
	s := &stream{
		generator: g,
		key:       g.key.For(forOperations),
		factor:    pace.Load * pace.Scale,
		schedule:  g.Schedule(pace),
		// A stream has no data in which to count a query's results.
		chained:  g.chains(func(int) float64 { return 1 }),
		resizers: map[int][]resizer{},
	}
	for i := range g.scenario.Operations {
		if window := g.scenario.Operations[i].Pick.Recent; window > 0 {
			gap := min(window, s.schedule.Duration()) / recentCapacity
			s.recent = append(s.recent, &recentItems{operation: i, gap: gap})
		}
	}
	return s, nil
}

func (s *stream) Close() error { return nil }

func (s *stream) Next(op *Op) bool {
	key := s.key.For(s.seq)
	s.expected += key.For(forGap).Exponential()
	for s.phase < len(s.schedule) && s.expected >= s.schedule[s.phase].Operations {
		s.nextPhase()
	}
	if s.phase == len(s.schedule) {
		return false
	}
	phase := &s.scenario.Phases[s.phase]
	span := &s.schedule[s.phase]
	// The rate is start + slope*t, so the operations expected by t are a quadratic in t.
	plus := phase.PlusRate()
	start := phase.Rate + plus
	slope := (phase.To - phase.Rate) / phase.Duration.Seconds()
	expected := s.expected / s.factor
	rate := math.Sqrt(max(0, start*start+2*slope*expected))
	seconds := 2 * expected / max(start+rate, math.SmallestNonzeroFloat64)

	op.Seq = s.seq
	op.Phase = s.phase
	op.At = min(span.Start+time.Duration(seconds*1e9), span.End-1)
	op.Now = s.start.Add(op.At)
	op.Operation = s.choose(phase, rate-plus, key.For(forChoice).Unit()*rate)
	s.act(op, &s.recipes[s.phase][op.Operation], key)
	s.seq++
	return true
}

func (s *stream) nextPhase() {
	s.expected -= s.schedule[s.phase].Operations
	s.phase++
	phases := s.scenario.Phases
	// Items drawn under other overrides would blur this phase's skew.
	if s.phase < len(phases) && len(phases[s.phase-1].Overrides)+len(phases[s.phase].Overrides) > 0 &&
		phases[s.phase-1].Written() != phases[s.phase].Written() {
		for _, recent := range s.recent {
			recent.forget()
		}
	}
}

// choose finds the operation at a point of the current rate: first the extra traffic, then the shares of the rest.
func (s *stream) choose(phase *scenario.Phase, sharedRate, point float64) int {
	for _, extra := range phase.Plus {
		point -= extra.Rate
		if point < 0 {
			return extra.Operation
		}
	}
	return chooseByShare(s.scenario.Operations, sharedRate, point)
}

// chooseByShare finds the operation at a point of a rate that they share.
func chooseByShare(operations []scenario.Operation, sharedRate, point float64) (chosen int) {
	for i := range operations {
		if share := operations[i].Share; share > 0 {
			chosen = i
			point -= share * sharedRate
			if point < 0 {
				break
			}
		}
	}
	return chosen
}

func (s *stream) act(op *Op, r *recipe, key draw.Key) {
	op.Actions = op.Actions[:0]
	switch {
	case r.Kind != scenario.Batch:
		s.addAction(op, r, key)
	case len(r.steps) > 0:
		for i := range r.steps {
			s.addAction(op, &r.steps[i], key.For(forFirstAction+uint64(i)))
		}
	default:
		more := s.point.Along(countAxis, key.For(forCount)).Below(uint64(r.Batch.Most - r.Batch.Least + 1))
		for i := range uint64(r.Batch.Least) + more {
			s.addAction(op, r, key.For(forFirstAction+i))
		}
	}
	if r.Kind == scenario.Batch {
		join(op.Actions, r)
	}
	for _, recent := range s.recent {
		recent.offer(op, s.scenario.Operations[recent.operation].Type)
	}
}

// join gives a batch's members their shared fields, from the first item that exists already, or else the first.
func join(actions []Action, batch *recipe) {
	first := max(0, slices.IndexFunc(actions, func(a Action) bool { return !a.Inserts }))
	anchor := actions[first].Item
	for i := range actions {
		if batch.RU > 0 {
			actions[i].RU = batch.RU / float64(len(actions))
		}
		item := &actions[i].Item
		if i == first || batch.same == 0 {
			continue
		}
		item.anchor = &anchor
		item.same = batch.same &^ scenario.TypeField.Set()
		item.fixed = nil
		if !actions[i].Inserts {
			item.identity = item.identity.For(uint64(anchor.identity))
			item.stored = true
		}
	}
}

func (s *stream) addAction(op *Op, r *recipe, key draw.Key) {
	var point draw.Point
	if len(op.Actions) == 0 {
		point = s.point
	}
	t := r.chooseType(point.Along(typeAxis, key.For(forType)))
	serial := uint64(s.scenario.Items.Existing) + s.seq*cosmos.MaxBatchOperations + uint64(len(op.Actions))
	// An Action is large, so it is filled in where it lies.
	op.Actions = append(op.Actions, make([]Action, 1)...)
	action := &op.Actions[len(op.Actions)-1]
	action.Operation, action.Kind, action.RU = r.index, r.Kind, r.RU
	if r.Kind == scenario.Batch {
		action.Kind = scenario.Create
	}
	action.Inserts = action.Kind == scenario.Create ||
		r.New > 0 && (r == s.inserting || point.Along(insertAxis, key.For(forInsert)).Unit() < r.New)

	item := &action.Item
	own := key.For(forItem)
	item.key, item.pins, item.identity = own, own, own
	item.view, item.serial, item.written, item.point = r.view, serial, op.Now, point
	item.itemType, item.fresh = t.index, t.fresh
	switch {
	case action.Inserts:
		item.writtenBy = int8(r.index + 1)
	case r.Pick.Recent > 0 && s.sampler != nil:
		s.sampler.pickRecent(item, r, key)
		s.resize(item, op)
	case r.Pick.Recent > 0:
		s.pickRecent(item, op, r, key)
		s.resize(item, op)
	case s.pickArrived(item, op, r, key):
	case r.Kind == scenario.Delete:
		// Each delete has an item of its own, which nothing else touches.
		item.written = s.storedTime(item, s.origin(op))
		item.stored = true
	default:
		*item = s.storedItem(r.view, t.index, t.stored.Rank(key.For(forPick)), key.For(forPins), s.origin(op))
		if t.countless || s.sampler != nil && s.sampler.asDeclared && r.Pick.Zipf == 0 {
			item.point = point
		}
	}
	if r.returnsTo() {
		s.amongFew(item, op, r.view.overridden(), key)
	}
	action.Bytes, action.Indexed = item.Shape(s.scenario, r.Operation)
}
