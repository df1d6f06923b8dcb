package traffic

import (
	"math"
	"slices"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// The axes along which a sampled operation's point makes its draws.
const (
	countAxis = iota
	typeAxis
	insertAxis
	writerAxis
	ageAxis
	firstFieldAxis
)

// With so many existing items, the declared shares are nearer to theirs than those of a sample of them would be.
const countlessItems = 250_000

// Sampler makes operations of a generated scenario under one phase's skews, each on its own, and all at one moment.
// The scenario's seed takes no part, so what follows from a sample is the same for every seed. Operations in a row are
// spread evenly over the declared shares, and not by chance.
type Sampler struct {
	// Over spreads the operations over so long from now, in place of that moment.
	Over time.Duration
	// Origin, unless 0, is the time from which the ages of stored items count back, in place of the operation's own.
	Origin Millis
	// InTurn picks among all the items that pass through a recent window in time, and not the few that it holds now.
	InTurn bool
	// Draw, unless 0, fills a window of few items by chance, and not evenly over the declared shares.
	Draw uint64
	// asDeclared picks by the declared shares, however few items there are.
	asDeclared bool
	now        Millis
	stream     *stream
	recipes    []recipe
	// rates holds each operation's, and inserts how many items a second it adds.
	rates, inserts []float64
	// writers holds the recipes, and after them those that the chains end in. stepper follows those.
	writers []recipe
	stepper *Stepper
	// traffic is the day's, as a multiple of today's.
	traffic float64
	op      Op
	// writer is the operation that wrote a recent item. writing is set while it is made.
	writer  Op
	writing bool
	// recent holds what recentItems has found.
	recent map[*recipe]float64
	// fewFor is the longest window of few items in which the last operation picked.
	fewFor time.Duration
}

// NewSampler returns a sampler of the day's data, for a phase whose operations have the given rates.
func (s *Stored) NewSampler(phase int, rates []float64, now Millis) *Sampler {
	g := s.generator
	sampler := &Sampler{recipes: s.recipes()[phase], now: now, op: Op{Phase: phase}, recent: map[*recipe]float64{}}
	key := g.dataKey.For(draw.Purpose("sample"))
	sampler.stream = &stream{generator: g, key: key, sampler: sampler, day: s.wholeDay, resizers: map[int][]resizer{}}
	sampler.rates, sampler.writer.Phase, sampler.writers = rates, phase, slices.Clip(sampler.recipes)
	if rates != nil && s.chained != nil {
		sampler.stream.chained, sampler.stepper = s.chained, s.NewStepper()
		for _, c := range s.chained {
			sampler.writers = append(sampler.writers, sampler.recipes[c.last()])
		}
	}
	sampler.traffic = 1
	if growth := g.scenario.Growth; growth != nil {
		sampler.traffic = growth.TrafficOn(s.Day)
	}
	for i, rate := range rates {
		r := &sampler.recipes[i]
		items := r.Inserts()
		for j := range r.steps {
			items += r.steps[j].Inserts()
		}
		sampler.inserts = append(sampler.inserts, rate*items)
	}
	return sampler
}

// Next returns one operation of a kind, which is valid until the next call.
func (s *Sampler) Next(operation int) *Op {
	s.stream.point++
	s.op.Now, s.fewFor = s.now, 0
	if s.Over > 0 {
		s.op.Now = s.now.Add(time.Duration(draw.Key(0).For(s.stream.seq).Unit() * float64(s.Over)))
	}
	s.make(&s.op, operation)
	return &s.op
}

// Sequence says which of draw.Sequences independent parts of the sample the last operation belongs to.
func (s *Sampler) Sequence() int { return s.stream.point.Sequence() }

// FewFor is how long it takes until the few recent items that the last operation picked among are all others. It is 0
// if there were many.
func (s *Sampler) FewFor() time.Duration { return s.fewFor }

func (s *Sampler) make(op *Op, operation int) {
	s.stream.seq++
	op.Seq = s.stream.seq
	op.Operation = operation
	s.stream.act(op, &s.recipes[operation], s.stream.key.For(op.Seq))
}

// manyRecent items in a window are as good as countless.
const manyRecent = 200

// recentItems is how many items a recipe's window holds when the load is busiest, or 0 where that is many or none.
// A spike begins with the items that the lasting load left.
func (s *Sampler) recentItems(r *recipe) float64 {
	const seldom = 0.05
	if known, ok := s.recent[r]; ok {
		return known
	}
	g := s.stream.generator
	busiest := &g.scenario.Phases[s.op.Phase]
	for i := range g.scenario.Phases {
		phase := &g.scenario.Phases[i]
		busier := max(phase.Rate, phase.To) > max(busiest.Rate, busiest.To)
		if &g.recipes[i][0] == &g.recipes[s.op.Phase][0] && !phase.Spike && (busier || busiest.Spike) {
			busiest = phase
		}
	}
	held := s.stream.insertsFor(r, busiest) * s.traffic * r.Pick.Recent.Seconds()
	s.recent[r] = max(1, math.Round(held))
	if held < seldom || held >= manyRecent {
		s.recent[r] = 0
	}
	return s.recent[r]
}

// writersFor weighs the operations, and after them the chains, as writers of a recent item.
func (s *Sampler) writersFor(item *Item, r *recipe) []float64 {
	inserts := slices.Clip(s.inserts)
	for _, c := range s.stream.chained {
		inserts = append(inserts, s.rates[c.first]*c.times*r.insertedBy(&s.recipes[c.last()]))
	}
	return writersOf(item, r.drawsAnew()&r.view.overridden(), s.writers, inserts)
}

// write returns the actions of one of those writers.
func (s *Sampler) write(writer int) []Action {
	s.writing = true
	defer func() { s.writing = false }()
	if writer < len(s.recipes) {
		s.stream.inserting = &s.recipes[writer]
		s.make(&s.writer, writer)
		s.stream.inserting = nil
		return s.writer.Actions
	}
	c := &s.stream.chained[writer-len(s.recipes)]
	s.makeFirstOf(c)
	return s.stepper.follow(c, s.writer)
}

// makeFirstOf makes the writer an operation that a chain follows, as often as it does.
func (s *Sampler) makeFirstOf(c *chain) {
	for range recentTries {
		s.make(&s.writer, c.first)
		if c.odds == nil || s.stream.key.For(s.writer.Seq).For(forChoice).Unit() < c.odds(&s.writer.Actions[0].Item) {
			return
		}
		s.stream.point = 0
	}
}

// recentTries bounds the writers that are made for one recent pick.
const recentTries = 32

// pickRecent takes an item as the traffic writes them, at some time in the window. Where it writes none that fits, the
// item is a stored one.
func (s *Sampler) pickRecent(item *Item, r *recipe, key draw.Key) {
	defer func(point draw.Point, seq uint64) { s.stream.point, s.stream.seq = point, seq }(s.stream.point, s.stream.seq)
	point, part := item.point, item.point.Along(ageAxis, key.For(forWritten)).Unit()
	// The writer takes the point over on the first try, unless the reader has drawn along the axes that it needs.
	if len(r.types) > 1 || r.New > 0 {
		point = 0
	}
	// Writers are numbered apart from the sample's own operations.
	const writers = 1 << 40
	s.stream.seq = writers + recentTries*s.stream.seq
	if few := s.recentItems(r); few > 0 && !s.InTurn {
		// Every pick then goes to one of the same few.
		s.fewFor = max(s.fewFor, r.Pick.Recent)
		place := math.Floor(part * few)
		number := uint64(place+1) + manyRecent*s.Draw
		point, part = draw.Point(number), (place+0.5)/few
		key, s.stream.seq = s.stream.key.For(number), 2*writers+recentTries*number
		if s.Draw != 0 {
			point = 0
		}
	}
	if !s.writing {
		s.writer.Now = s.op.Now.Add(-time.Duration(part * float64(r.Pick.Recent)))
	}
	item.written = s.writer.Now
	weights := s.writersFor(item, r)
	for try := uint64(0); try < recentTries && !s.writing; try++ {
		writer := weighted(weights, point.Along(writerAxis, key.For(forPick).For(try)).Unit())
		if writer < 0 {
			break
		}
		s.stream.point, point = point, 0
		if item.becomeOneOf(s.write(writer), r) {
			return
		}
	}
	item.stored = true
	item.fresh = scenario.NoField
}

// weighted returns the index at a point between 0 and 1 of the weights, or -1 if they are all 0.
func weighted(weights []float64, point float64) int {
	left := point * list.Total(weights)
	for i, weight := range weights {
		left -= weight
		if left < 0 {
			return i
		}
	}
	return -1
}
