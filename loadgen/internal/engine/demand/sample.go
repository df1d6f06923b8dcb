package demand

import (
	"cmp"
	"context"
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

const (
	// A value keeps its own place if it is among the hottest, and enough of the sampled operations met it.
	mostHotValues, leastHotMeetings = 256, 12
	ringSlots                       = 1 << 14
	// leastShare of the sample goes to each operation, however little it weighs.
	leastShare = 0.01
	// Operations of many calls or values are sampled less, so that they come to at most this many for each sample.
	workPerSample = 4
)

// sampler gathers a mix from operations that it sends through the container's router.
type sampler struct {
	pool   design.Pool
	source *traffic.Sampler
	router *design.PoolRouter
	mix    *mix

	// class is scratch space for the call at hand.
	class   class
	company company
	// shareSums adds up, for a hot list of values and a class, where the matches lie among those.
	shareSums     map[[2]int32][]float64
	classIndex    map[classKey]int32
	recentClasses [64]indexedClass
	sums          []classSums
	*sampleMemory
	// candidates are the values that have been met often enough to be hot.
	candidates []hotValue
	// sampled counts each operation's samples, and weight is the operations a second that one of them stands for.
	sampled, weight []float64
}

// sampled says which part of the load a mix is sampled for.
type sampled struct {
	// phase has its skews, and rates holds each operation's.
	phase int
	rates []float64
	when  design.Alignment
	// inTurn samples a window of few recent items over time, and not at that moment.
	inTurn bool
	// draw, unless 0, samples such windows with other items than a typical mix has.
	draw uint64
}

func (at *sampled) newSampler(containers ...*design.Container) *traffic.Sampler {
	source := design.NewSampler(at.phase, at.rates, at.when.Now, containers...)
	source.Origin, source.InTurn, source.Draw = at.when.StoredAt, at.inTurn, at.draw
	return source
}

type sampledCall struct {
	class, value int32
	sequence     uint8
	// hasPath marks a call at one value below a hierarchy's first level.
	hasPath bool
	// times is how many calls it stands for.
	times float32
}

// noValue is the value of a call that goes to every partition.
const noValue = -1

// sampleMix samples about n operations under a phase's skews and at one moment, at the given rate for each kind.
// Once the context has ended it samples no more, and the mix is of no use.
func sampleMix(ctx context.Context, pool design.Pool, at sampled, rates []float64, n int) *mix {
	if ctx.Err() != nil {
		return &mix{}
	}
	s := &sampler{
		pool: pool, router: pool.NewSamplingRouter(), mix: &mix{operations: make([]operationMix, len(rates))},
		source:     at.newSampler(pool.Containers...),
		classIndex: map[classKey]int32{}, shareSums: map[[2]int32][]float64{},
		sampled: make([]float64, len(rates)), weight: make([]float64, len(rates)),
		sampleMemory: sampleMemories.Get().(*sampleMemory),
	}
	defer s.release()
	for i := range s.mix.operations {
		s.mix.operations[i].members = make([]memberMix, len(pool.Containers))
	}
	stakes, callsEach := s.pilot(rates, min(100, n/100))
	wanted, calls := make([]float64, len(rates)), 0.0
	for operation := range rates {
		wanted[operation] = float64(n) * max(stakes[operation]/cmp.Or(list.Total(stakes), 1), leastShare)
		calls += wanted[operation] * min(callsEach[operation], workPerSample)
	}
	const spare = 1.25 // the pilot is small
	s.expect(int(spare * calls))
	for operation, rate := range rates {
		if rate == 0 || ctx.Err() != nil {
			continue
		}
		for work := 0; s.wantsMore(operation, work, wanted[operation]); {
			work += s.add(s.source.Next(operation))
		}
		s.weight[operation] = rate / s.sampled[operation]
	}
	s.finish()
	return s.mix
}

// wantsMore cuts short the sample of an operation that takes much work, once it could show a hot value.
func (s *sampler) wantsMore(operation, work int, wanted float64) bool {
	sampled := s.sampled[operation]
	return sampled < 2*leastHotMeetings || sampled < wanted && float64(work) < workPerSample*wanted
}

// pilot counts each operation's calls in a first few. Its stake is how far a sample of it could throw a partition's
// demand off: its rate times the root mean square of its charges.
func (s *sampler) pilot(rates []float64, samples int) (stakes, callsEach []float64) {
	samples = max(samples, 1)
	stakes, callsEach = make([]float64, len(rates)), make([]float64, len(rates))
	for operation, rate := range rates {
		squares := 0.0
		for i := 0; i < samples && rate > 0; i++ {
			for _, call := range s.router.Route(s.source.Next(operation)).Calls {
				squares += call.Times() * (&class{work: call.Work}).visitLoad(1).ru2
				callsEach[operation] += 1 / float64(samples)
			}
		}
		stakes[operation] = rate * math.Sqrt(squares/float64(samples))
	}
	return stakes, callsEach
}

// add samples one operation, and returns how much work that took.
func (s *sampler) add(op *traffic.Op) (work int) {
	access, own := s.router.Route(op), &s.mix.operations[op.Operation]
	s.sampled[op.Operation]++
	own.fewFor = max(own.fewFor, s.source.FewFor())
	own.expiryRU += s.pool.ExpiryCharge(op)
	// These have a bit for each of the design's containers.
	var reached, full uint32
	s.company.gather(access.Calls)
	c := &s.class
	for i := range access.Calls {
		call := &access.Calls[i]
		c.operation, c.work = op.Operation, call.Work
		c.lookup, c.async = call.Lookup && call.Step == 0, call.Async()
		c.atHome, c.among, c.share = false, 0, 0
		c.container, c.payer = call.Container, call.PaidBy(op)
		c.beside, c.elsewhere = s.company.of(i)
		reached |= 1 << call.Container
		if call.Scope != cosmos.ScopeItem && !call.Lookup {
			_, results := call.Query.Whole()
			own.results += results * call.Times()
		}
		own.asyncSteps = own.asyncSteps || call.Async() && !call.Copies()
		switch {
		case call.Full:
			if !call.Async() {
				full |= 1 << call.Container
			}
		case call.Gathered:
			// Every partition that is asked charges for asking, and one of them for the matches too.
			asking := *c
			asking.endsAtHome = call.Query.StopsEarly() && call.Query.IsFilledBy(1)
			asking.work.Query.Matches, asking.work.Shares = 0, nil
			s.addCall(op, call, &asking, call.Names)
			c.atHome, c.work.Scope, c.work.Targets = true, cosmos.ScopeItem, []cosmos.Position{call.Home}
			c.work.Shares = nil
			s.addCall(op, call, c, []design.Name{call.HomeName})
		case call.Assorted && firstLevels(call.Targets) > 1:
			s.addEach(op, call, c)
		default:
			s.addCall(op, call, c, call.Names)
		}
	}
	if full != 0 {
		own.full++
	}
	for i, c := range s.pool.Containers {
		own.members[i].reaches += float64(reached >> c.Index() & 1)
		own.members[i].full += float64(full >> c.Index() & 1)
	}
	return access.Work()
}

// addEach adds a list's values one by one, since a hot value is in many lists that never come twice.
func (s *sampler) addEach(op *traffic.Op, call *design.Call, c *class) {
	c.among, c.work.Shares = float64(firstLevels(call.Targets)), nil
	for first, end := 0, 0; first < len(call.Targets); first = end {
		for end < len(call.Targets) && call.Targets[end][0] == call.Targets[first][0] {
			end++
		}
		c.work.Targets, c.share = call.Targets[first:end], float64(end-first)/float64(len(call.Targets))
		if call.Shares != nil {
			c.share = list.Total(call.Shares[first:end])
		}
		s.addCall(op, call, c, call.Names[first:end])
	}
}

// addCall counts a call, or a part of one, that c describes.
func (s *sampler) addCall(op *traffic.Op, call *design.Call, c *class, names []design.Name) {
	times := call.Times()
	sampled := sampledCall{
		class: s.classOf(c, call.Of(op).Operation), value: noValue, sequence: uint8(s.source.Sequence()),
		times: float32(times),
	}
	s.sums[sampled.class].add(c, times)
	if len(c.work.Targets) > 0 {
		sampled.value = s.valueOf(op, c.work.Targets, names)
	}
	if sampled.hasPath = len(c.work.Targets) == 1 && c.work.Targets[0][1] != 0; sampled.hasPath {
		s.paths = append(s.paths, c.work.Targets[0])
	}
	if c.work.Shares != nil && s.hotOf(s.repeated(sampled.value)) != nil {
		s.addShares([2]int32{sampled.value, sampled.class}, c.work.Shares)
	}
	s.calls = append(s.calls, sampled)
}

func (s *sampler) addShares(flow [2]int32, shares []float64) {
	sums := s.shareSums[flow]
	if sums == nil {
		sums = make([]float64, len(shares))
		s.shareSums[flow] = sums
	}
	for i, share := range shares {
		sums[i] += share
	}
}

// firstLevels counts the different first levels of some targets. A query names those of one next to each other.
func firstLevels(targets []cosmos.Position) (count int) {
	for i := range targets {
		if i == 0 || targets[i][0] != targets[i-1][0] {
			count++
		}
	}
	return count
}

func (s *sampler) valueOf(op *traffic.Op, targets []cosmos.Position, names []design.Name) int32 {
	signature := targets[0][0]
	for _, target := range targets[1:] {
		signature = uint64(draw.Key(signature).For(target[0]).For(target[1]))
	}
	number, known := s.numbers.Of(signature)
	if !known {
		s.places = append(s.places, 0)
		return int32(number)
	}
	if s.places[number] == 0 {
		s.values = append(s.values, sampledValue{slot: int32(cosmos.HashShare(targets[0]) * ringSlots)})
		s.places[number] = int32(len(s.values))
	}
	value := s.repeated(int32(number))
	if value.meet(op) == leastHotMeetings && value.hot == 0 {
		s.candidates = append(s.candidates, hotValue{
			targets: slices.Clone(targets), name: cosmos.Decode(names[0].Encoded)[0],
			given: list.Map(names, func(name design.Name) bool { return name.Given }),
		})
		value.hot = int32(len(s.candidates))
	}
	if !names[0].Given {
		s.mix.ringMoves = true
	}
	return int32(number)
}
