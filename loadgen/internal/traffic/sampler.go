package traffic

import (
	"time"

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
	Over    time.Duration
	now     Millis
	stream  *stream
	recipes []recipe
	// inserts is how many items a second each operation adds.
	inserts []float64
	op      Op
	// writer is the operation that wrote a recent item. writing is set while it is made.
	writer  Op
	writing bool
}

// NewSampler returns a sampler of the day's data, for a phase whose operations have the given rates.
func (s *Stored) NewSampler(phase int, rates []float64, now Millis) *Sampler {
	g := s.generator
	sampler := &Sampler{recipes: s.recipes()[phase], now: now, op: Op{Phase: phase}}
	key := g.dataKey.For(draw.Purpose("sample"))
	sampler.stream = &stream{generator: g, key: key, sampler: sampler, day: s.wholeDay}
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
	s.op.Now = s.now
	if s.Over > 0 {
		s.op.Now = s.now.Add(time.Duration(draw.Key(0).For(s.stream.seq).Unit() * float64(s.Over)))
	}
	s.make(&s.op, operation)
	return &s.op
}

// Sequence says which of draw.Sequences independent parts of the sample the last operation belongs to.
func (s *Sampler) Sequence() int { return s.stream.point.Sequence() }

func (s *Sampler) make(op *Op, operation int) {
	s.stream.seq++
	op.Seq = s.stream.seq
	op.Operation = operation
	s.stream.act(op, &s.recipes[operation], s.stream.key.For(op.Seq))
}

// pickRecent takes an item as the traffic writes them, at some time in the window. Where it writes none that fits, the
// item is a stored one.
func (s *Sampler) pickRecent(item *Item, r *recipe, key draw.Key) {
	const tries = 32
	defer func(point draw.Point) { s.stream.point = point }(s.stream.point)
	// The writer takes the point over on the first try, unless the reader has drawn along the axes that it needs.
	point := item.point
	if !s.writing {
		age := point.Along(ageAxis, key.For(forWritten)).Unit() * float64(r.Pick.Recent)
		s.writer.Now = s.op.Now.Add(-time.Duration(age))
	}
	item.written = s.writer.Now
	if len(r.types) > 1 || r.New > 0 {
		point = 0
	}
	for try := uint64(0); try < tries && !r.overridden && !s.writing; try++ {
		writer := weighted(s.inserts, point.Along(writerAxis, key.For(forPick).For(try)).Unit())
		if writer < 0 {
			break
		}
		s.stream.point, point = point, 0
		s.writing = true
		s.make(&s.writer, writer)
		s.writing = false
		for _, action := range s.writer.Actions {
			if action.Inserts && r.Reaches(&s.stream.scenario.Items, action.Item.itemType) {
				*item = action.Item
				return
			}
		}
	}
	item.stored = true
	item.fresh = scenario.NoField
}

// weighted returns the index at a point between 0 and 1 of the weights, or -1 if they are all 0.
func weighted(weights []float64, point float64) int {
	total := 0.0
	for _, weight := range weights {
		total += weight
	}
	left := point * total
	for i, weight := range weights {
		left -= weight
		if left < 0 {
			return i
		}
	}
	return -1
}
