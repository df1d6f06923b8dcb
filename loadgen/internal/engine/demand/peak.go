package demand

import (
	"cmp"
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// peaks gathers how high each partition's load rises in one hour.
type peaks struct {
	// hottest bills every partition at the highest peak of any.
	hottest bool
	// usual is the peak of the calls that every such hour has, and lifts are what rare ones may raise it to.
	usual []float64
	lifts [][]lift
	// stays holds the turns of the piece that is being met.
	stays [][]stay
	// loads and heights are the usual load and peak of the turn that was met last.
	loads   []load
	heights []float64
	// bottoms are its RU/s where it is quietest.
	bottoms []float64
}

// stay is a partition's load for a share of a piece. Had it lasted all through, it would have had the exposure, and
// risen to the height.
type stay struct {
	load          load
	whole         exposure
	height, share float64
}

// lift is a peak that a rare call brings, and how many such calls an hour can expect.
type lift struct{ ru, count float64 }

// rareCalls in an hour, or fewer, do not fall in the same peakSeconds, and may not come at all.
const rareCalls = 5

func newPeaks(pl *mixPlacement) *peaks {
	n := len(pl.ranges)
	return &peaks{
		hottest: pl.pool.Scenario.Container.Scaling == cosmos.Hottest,
		usual:   make([]float64, n), lifts: make([][]lift, n), loads: make([]load, n), heights: make([]float64, n),
		bottoms: make([]float64, n), stays: make([][]stay, n),
	}
}

func (k *peaks) clear() {
	clear(k.usual)
	for i := range k.lifts {
		k.lifts[i] = k.lifts[i][:0]
	}
}

// jumps is how many requests a second, each of the size of a jump, make the load as uneven as it is.
func (l load) jumps() float64 {
	if l.ru2 == 0 {
		return 0
	}
	return l.ru2 / (l.jump() * l.jump())
}

// rare returns how many calls of one operation's load are rare among so many operations, and their size.
func (l *stageLoad) rare(operations float64) (calls, size float64) {
	if l.ru2 == 0 || operations == 0 {
		return 0, 0
	}
	// Where all are rare, the smaller ones lift an hour too.
	if l.legs > 0 && l.legs*operations < rareCalls {
		size = l.ru2 / l.ru
		return l.ru / size, size
	}
	if calls, size = l.larger(); calls*operations >= rareCalls {
		return 0, 0
	}
	return calls, size
}

// larger takes the legs to have two sizes, which give the same count and sums, and returns the larger ones.
func (l *stageLoad) larger() (calls, size float64) {
	const alike = 1e-6
	mean := l.ru / l.legs
	variance := l.ru2/l.legs - mean*mean
	if !(variance > alike*mean*mean) {
		return l.jumps(), l.jump()
	}
	lean := (l.ru3/l.legs - 3*mean*variance - mean*mean*mean) / variance / 2
	apart := math.Sqrt(lean*lean + variance)
	if mean+lean < apart {
		return l.jumps(), l.jump() // the smaller ones cost nothing
	}
	return l.legs * (apart - lean) / (2 * apart), mean + lean + apart
}

// without takes some calls of one size out of a load.
func (l load) without(calls, size float64) load {
	const rounding = 1e-6
	ru := calls * size
	rest := load{ru: max(0, l.ru-ru), ru2: l.ru2 - ru*size, ru3: l.ru3 - ru*size*size}
	if rest.ru2 <= rounding*l.ru2 || rest.ru3 <= 0 {
		return load{ru: rest.ru}
	}
	return rest
}

// meet takes in a piece of the hour, through a share of which the load lies as it is placed.
func (k *peaks) meet(pl *mixPlacement, p piece, multiple, share float64) {
	ph := &pl.phases[p.phase]
	stages := pl.stages[ph.mix]
	rateAt := func(row int, part float64) float64 { return ph.rate(operationOf(row), part) * multiple }
	rateOf := func(row int) float64 { return rateAt(row, (p.top+p.bottom)/2) }
	clear(k.loads)
	clear(k.bottoms)
	for row, stage := range stages {
		rate, top, bottom := rateOf(row), rateAt(row, p.top), rateAt(row, p.bottom)
		for partition := range stage {
			l := &stage[partition].load
			if calls, size := stage[partition].rare(rate * p.seconds); calls > 0 {
				l = new(l.without(calls, size))
			}
			k.loads[partition].add(l, top)
			k.bottoms[partition] += l.ru * bottom
		}
	}
	whole := exposureOf(p.seconds)
	for partition, l := range k.loads {
		near := l.nearTop(k.bottoms[partition], whole)
		k.heights[partition] = l.peak(near)
		if !k.hottest {
			k.stays[partition] = append(k.stays[partition], stay{l, near, k.heights[partition], share})
		}
	}
	if k.hottest {
		top := slices.Index(k.heights, slices.Max(k.heights))
		near := k.loads[top].nearTop(k.bottoms[top], whole)
		near = k.amongRivals(top, stages, rateOf, near)
		// One partition stands for all, wherever the highest peak comes.
		k.stays[0] = append(k.stays[0], stay{k.loads[top], near, k.loads[top].peak(near), share})
	}
	for row, stage := range stages {
		rate, once := rateOf(row), 1.0
		if k.hottest {
			// A call that lifts many partitions at once lifts the hour just once.
			all := 0.0
			for i := range stage {
				calls, _ := stage[i].rare(rate * p.seconds)
				all += calls
			}
			once = 1 / max(1, all)
		}
		for partition := range stage {
			calls, size := stage[partition].rare(rate * p.seconds)
			if calls == 0 {
				continue
			}
			count, usual := calls*rate*p.seconds, &k.loads[partition]
			// The more of them come, the busier is the busiest moment that one meets.
			ru := usual.ru + size/peakSeconds
			if count > 1 {
				ru += expectedMaximum(count) * math.Sqrt(usual.ru2/peakSeconds)
			}
			if ru > k.usual[partition] {
				k.lifts[partition] = append(k.lifts[partition], lift{ru, count * share * once})
			}
		}
	}
}

// endPiece raises each partition's peak to the highest of its stays. That is the height of the busiest, in the time
// that it lasts and as much of the others' as their odds of such a peak are worth.
func (k *peaks) endPiece() {
	for partition, stays := range k.stays {
		if len(stays) == 0 {
			continue
		}
		top := slices.MaxFunc(stays, func(a, b stay) int { return cmp.Compare(a.height, b.height) })
		if len(stays) > 1 {
			share := 0.0
			for _, s := range stays {
				share += s.share * oddsOf(top.height, s.height, s.load, s.whole)
			}
			top.height = top.load.peak(exposureOf(top.whole.seconds * share))
		}
		k.usual[partition] = max(k.usual[partition], top.height)
		k.stays[partition] = stays[:0]
	}
}

// oddsOf is how often a load reaches a peak, over how often it reaches its own lower height.
func oddsOf(peak, height float64, l load, in exposure) float64 {
	deviations := max(1, in.deviations)
	// The odds of a higher peak fall by e with each such step.
	if step := (height - l.ru) / (deviations * deviations); step > 0 {
		return math.Exp((height - peak) / step)
	}
	return 0
}

// jumps is how many one operation brings to all partitions.
func (s stage) jumps() float64 { return list.Sum(s, stageLoad.jumps) }

// amongRivals is the exposure in which the hottest partition has the highest peak of any. Each that comes near it is
// another chance of one, as more time would be, but for the calls that go to all at once.
func (k *peaks) amongRivals(top int, stages []stage, rateOf func(row int) float64, own exposure) exposure {
	if k.loads[top].ru2 == 0 || len(k.loads) == 1 {
		return own
	}
	seconds, rivals := own.seconds, 0.0
	for partition, height := range k.heights {
		rivals += oddsOf(k.heights[top], height, k.loads[partition], own)
	}
	shared := 0.0
	for row, stage := range stages {
		if stage != nil && rateOf(row)*stage[top].jumps()*seconds >= rareCalls {
			others := min(1, max(0, stage.jumps()-1)/float64(len(stage)-1))
			shared += others * rateOf(row) * stage[top].ru2 / k.loads[top].ru2
		}
	}
	return exposureOf(seconds * math.Pow(max(1, rivals), 1-shared))
}

// billed returns the mean of what each partition is billed under a maximum. It is valid until the next hour.
func (k *peaks) billed(maximum float64) []float64 {
	most := maximum / float64(len(k.usual))
	if k.hottest {
		// One partition stands for all, since the bill follows the highest.
		k.usual[0] = meanPeak(slices.Max(k.usual), slices.Concat(k.lifts...), most)
		clear(k.usual[1:])
		return k.usual
	}
	for partition, usual := range k.usual {
		k.usual[partition] = meanPeak(usual, k.lifts[partition], most)
	}
	return k.usual
}

// meanPeak bounds each peak before it weighs it, since an hour costs no more than its maximum, however large the call.
func meanPeak(usual float64, lifts []lift, most float64) float64 {
	slices.SortFunc(lifts, func(a, b lift) int { return cmp.Compare(b.ru, a.ru) })
	usual = min(max(usual, most/10), most)
	mean, noneHigher := usual, 1.0
	for _, l := range lifts {
		comes := -math.Expm1(-l.count)
		mean += noneHigher * comes * max(0, min(l.ru, most)-usual)
		noneHigher *= 1 - comes
	}
	return mean
}

// exposure is some time, in which a normal load's busiest peakSeconds lie so many deviations above its mean.
type exposure struct{ seconds, deviations float64 }

func exposureOf(seconds float64) exposure {
	return exposure{seconds, expectedMaximum(seconds / peakSeconds)}
}

// nearTop is the time at the load's own level that peaks as high as a ramp up to it from bottomRU does. The more a
// peak owes to chance, the further down the ramp it may come.
func (l load) nearTop(bottomRU float64, whole exposure) exposure {
	if bottomRU >= l.ru {
		return whole
	}
	var bottom load
	bottom.add(&l, bottomRU/l.ru)
	height := l.peak(whole)
	// The odds of a peak fall by e with each step that it is higher, or that the load is lower.
	step := l.peak(exposureOf(math.E*max(whole.seconds, peakSeconds))) - height
	steps := (height - bottom.peak(whole)) / step
	if step <= 0 || steps <= 0 {
		return whole
	}
	return exposureOf(whole.seconds * -math.Expm1(-steps) / steps)
}

// peak is the load's busiest peakSeconds. Large requests give it a longer tail than a normal one has, by Cornish and
// Fisher's expansion. Where they are too few for that, they are counted.
func (l load) peak(in exposure) float64 {
	const fewJumps = 4
	seconds, deviations := in.seconds, in.deviations
	if l.ru2 == 0 {
		return l.ru
	}
	each := l.jump() / peakSeconds
	if jumps := l.jumps() * peakSeconds; jumps < fewJumps {
		return l.ru + (mostOfPoisson(jumps, seconds/peakSeconds)-jumps)*each
	}
	return l.ru + deviations*math.Sqrt(l.ru2/peakSeconds) + max(0, deviations*deviations-1)/6*each
}

// mostOfPoisson is the mean of the largest of n Poisson counts.
func mostOfPoisson(mean, n float64) (most float64) {
	const negligible = 1e-4
	n = max(1, n)
	exactly, above := math.Exp(-mean), -math.Expm1(-mean)
	for count := 1.0; n*above > negligible && exactly > 0; count++ {
		most -= math.Expm1(n * math.Log1p(-above))
		exactly *= mean / count
		above -= exactly
	}
	return max(most, mean)
}

// expectedMaximum is about how many standard deviations the largest of n normal draws lies above their mean, by
// Blom's formula.
func expectedMaximum(n float64) float64 {
	n = max(1, n)
	return math.Sqrt2 * math.Erfinv(2*(n-0.375)/(n+0.25)-1)
}
