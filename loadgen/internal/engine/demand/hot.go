package demand

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

type sampledValue struct {
	// meetings counts the operations that came back to it, and last is the latest of them.
	meetings int32
	last     uint64
	// slot is where it lies on the ring.
	slot int32
	// hot is one more than its index among the sampler's candidates, or 0 if it is none.
	hot int32
	// bySequence sums its calls' RU/s in each independent part of the sample.
	bySequence [draw.Sequences]float32
	// own is its certainty, once the sample is whole.
	own float64
}

// meet counts an operation once, however many calls it makes, and returns how many have met the value.
func (v *sampledValue) meet(op *traffic.Op) int32 {
	if v.last != op.Seq {
		v.meetings, v.last = v.meetings+1, op.Seq
	}
	return 1 + v.meetings
}

func (v *sampledValue) ru() (total float64) {
	for _, ru := range v.bySequence {
		total += float64(ru)
	}
	return total
}

// certainty is the part of the value's sampled load that is taken to be its own. A sample is more uneven than what it
// was drawn from, by as much as its parts differ, and this factor takes that variance out.
func (v *sampledValue) certainty() float64 {
	total, squares := v.ru(), 0.0
	for _, ru := range v.bySequence {
		squares += float64(ru) * float64(ru)
	}
	if total == 0 {
		return 0
	}
	// A sliver of a hot value would otherwise land on partitions that never meet it.
	const asGoodAsSure = 0.998
	certainty := math.Sqrt(max(0, 1-squares/(total*total)) * draw.Sequences / (draw.Sequences - 1))
	if certainty > asGoodAsSure {
		return 1
	}
	return certainty
}

// finish turns the sums into means, and sorts the calls into hot values, the ring and the even rest.
func (s *sampler) finish() {
	m := s.mix
	ruPerSecond := make([]float64, len(m.classes))
	for i := range m.classes {
		c := &m.classes[i]
		s.sums[i].setMeans(c)
		ruPerSecond[i] = c.visitLoad(cmp.Or(c.share, 1)).ru * s.weight[c.operation]
	}
	for i := range m.operations {
		m.operations[i].full /= max(1, s.sampled[i])
		for j := range m.operations[i].members {
			m.operations[i].members[j].reaches /= max(1, s.sampled[i])
			m.operations[i].members[j].full /= max(1, s.sampled[i])
		}
		m.operations[i].results /= max(1, s.sampled[i])
		m.operations[i].expiryRU /= max(1, s.sampled[i])
	}
	for _, call := range s.calls {
		if value := s.repeated(call.value); value != nil {
			value.bySequence[call.sequence] += float32(ruPerSecond[call.class]) * call.times
		}
	}
	for i := range s.values {
		s.values[i].own = s.values[i].certainty()
	}
	hottest := s.keepHottest()
	paths := s.paths
	for _, call := range s.calls {
		ru := ruPerSecond[call.class] * float64(call.times)
		s.sort(call, ru)
		if call.hasPath {
			if hot := s.hotOf(s.repeated(call.value)); hot != nil {
				hot.paths = append(hot.paths, path{paths[0], ru})
			}
			paths = paths[1:]
		}
	}
	for _, value := range hottest {
		s.hotOf(value).sumPaths()
		m.hot = append(m.hot, *s.hotOf(value))
	}
	m.ring = runningShares(s.ring[:])
	m.unplaced = sync.OnceValue(func() []stage { return m.place(where{ranges: cosmos.EvenRanges(1)}) })
}

// hotOf returns nil for a value that has no place of its own.
func (s *sampler) hotOf(value *sampledValue) *hotValue {
	if value == nil || value.hot == 0 {
		return nil
	}
	return &s.candidates[value.hot-1]
}

func (s *sampler) keepHottest() []*sampledValue {
	var hottest []*sampledValue
	for number := range int32(len(s.places)) {
		if value := s.repeated(number); s.hotOf(value) != nil {
			hottest = append(hottest, value)
		}
	}
	kept := list.Largest(hottest, mostHotValues, (*sampledValue).ru)
	for _, value := range hottest[len(kept):] {
		value.hot = 0
	}
	return kept
}

// sort adds one sampled call to its hot value or to the ring, as far as the sample shows that load gathers there.
func (s *sampler) sort(call sampledCall, ruPerSecond float64) {
	c := &s.mix.classes[call.class]
	calls := float64(call.times) / s.sampled[c.operation]
	value := s.repeated(call.value)
	if value == nil {
		c.even += calls
		return
	}
	placed := 0.0
	if value.hot != 0 || c.values == 1 {
		placed = value.own
	}
	c.even += calls * (1 - placed)
	if value.hot == 0 {
		c.onRing += calls * placed
		s.ring[value.slot] += ruPerSecond * placed
		return
	}
	if own := s.hotOf(value).addFlow(int(call.class), calls*placed); own.shares == nil && c.targets > 1 {
		own.shares = sharesOf(s.shareSums[[2]int32{call.value, call.class}])
	}
}

func (v *hotValue) addFlow(class int, calls float64) *flow {
	for i := range v.flows {
		if v.flows[i].class == class {
			v.flows[i].calls += calls
			return &v.flows[i]
		}
	}
	v.flows = append(v.flows, flow{class: class, calls: calls})
	return &v.flows[len(v.flows)-1]
}

// sharesOf turns sums into shares, in place.
func sharesOf(sums []float64) []float64 {
	total := list.Total(sums)
	for i := range sums {
		sums[i] /= total
	}
	return sums
}

// sumPaths puts the paths in order, and turns their own RU into running shares.
func (v *hotValue) sumPaths() {
	slices.SortFunc(v.paths, func(a, b path) int { return slices.Compare(a.position[:], b.position[:]) })
	total := 0.0
	for i := range v.paths {
		total += v.paths[i].upTo
		v.paths[i].upTo = total
	}
	for i := range v.paths {
		v.paths[i].upTo /= total
	}
}

func runningShares(slots []float64) []float32 {
	total := list.Total(slots)
	if total == 0 {
		return nil
	}
	running, upTo := make([]float32, len(slots)+1), 0.0
	for i, ru := range slots {
		upTo += ru
		running[i+1] = float32(upTo / total)
	}
	return running
}
