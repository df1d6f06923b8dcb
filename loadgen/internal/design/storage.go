package design

import (
	"cmp"
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// probesPerCohort is how many items are looked at to find the large logical partitions. They only say which values to
// weigh; the weights come from the declared probabilities. Each is weighed in every cohort, so mostWeighings thins
// them.
const probesPerCohort, mostWeighings = 1000, 500_000

// LogicalPartition is one key value's data over time.
type LogicalPartition struct {
	Value    []cosmos.Value
	position cosmos.Position
	inflows  inflows
	// generations holds the value as it is for each of some fixed periods, where children go on filling it after those.
	generations []inflows
	lumps       lumps
	// least is what it holds however few items there are in all.
	least float64
	// periodDays is how long a dated value takes new items, and 0 for any other.
	periodDays float64
}

// SucceededBy reports whether a later period's value has taken this one's place by a day.
func (p *LogicalPartition) SucceededBy(day float64) bool {
	return p.periodDays > 0 && p.generations == nil && day > p.periodDays
}

// inflow is some cohorts' part of a logical partition: so many bytes a day, of which it holds those of the last
// keepDays. Those are few where the key value is a period or a session that new items leave behind.
type inflow struct {
	traffic.Timing
	keepDays, bytesPerDay float64
	// crowd is set where natural ids bound the items.
	crowd *traffic.Crowd
}

type inflows []inflow

func (all inflows) bytesOn(day float64) (sum float64) {
	var crowd *traffic.Crowd
	fitting := 1.0
	for i := range all {
		in := &all[i]
		if in.crowd != crowd {
			crowd, fitting = in.crowd, in.crowd.Fitting(day)
		}
		sum += in.bytesPerDay * in.Left(day, day-in.keepDays, day) * fitting
	}
	return sum
}

func (all inflows) withInserts(multiple float64) inflows {
	all = slices.Clone(all)
	for i := range all {
		if !all[i].Exists() {
			all[i].bytesPerDay *= multiple
		}
	}
	return all
}

// BytesOn is the most that the partition, or its successor in a later period, can hold so many days from today.
func (p *LogicalPartition) BytesOn(day float64) float64 {
	bytes := p.inflows.bytesOn(day)
	for _, generation := range p.generations {
		bytes = max(bytes, generation.bytesOn(day))
	}
	return max(bytes+p.lumps.bytesOn(day), p.least)
}

// WithInserts returns the partition under a multiple of its new items.
func (p LogicalPartition) WithInserts(multiple float64) *LogicalPartition {
	p.inflows = p.inflows.withInserts(multiple)
	p.generations = list.Map(p.generations, func(g inflows) inflows { return g.withInserts(multiple) })
	p.lumps.one = p.lumps.one.withInserts(multiple)
	p.lumps.mean = p.lumps.mean.withInserts(multiple)
	return &p
}

// TurnsUntil returns the days, in order up to the last, between which the partition's size follows a straight line,
// or nearly so where the traffic grows or deletes thin the items.
func (p *LogicalPartition) TurnsUntil(last float64) []float64 {
	const stepsOfCurve = 24
	turns, curvesUntil := []float64{0, last}, 0.0
	for _, in := range slices.Concat(p.inflows, p.lumps.one) {
		leaves := func(written float64) float64 { return min(written+in.keepDays, in.ExpiresOn(written)) }
		for _, day := range []float64{in.From, in.To, leaves(in.From), leaves(in.To), in.ArriveAt, in.LeaveAt} {
			turns = append(turns, min(max(0, day), last))
		}
		if in.DailyRate != 0 || in.Deletes() || in.Part != nil || in.crowd != nil || p.lumps.one != nil {
			curvesUntil = in.HorizonDays
		}
	}
	for _, generation := range p.generations {
		if len(generation) > 0 {
			curvesUntil = generation[0].HorizonDays
		}
	}
	for step := 1.0; step <= stepsOfCurve && curvesUntil > 0; step++ {
		turns = append(turns, min(curvesUntil*step/stepsOfCurve, last))
	}
	slices.Sort(turns)
	return slices.Compact(turns)
}

// DaysToLimit is when the partition holds 20 GB, or +Inf if it never does.
func (p *LogicalPartition) DaysToLimit() float64 {
	const precision = 1e-9
	isFull := func(day float64) bool { return p.BytesOn(day) >= cosmos.MaxLogicalBytes }
	turns := p.TurnsUntil(stock.Never / 2)
	first := slices.IndexFunc(turns, isFull)
	if first < 0 {
		return math.Inf(1)
	}
	before, after := turns[max(0, first-1)], turns[first]
	for after-before > precision*after {
		if middle := (before + after) / 2; isFull(middle) {
			after = middle
		} else {
			before = middle
		}
	}
	return after
}

// LargePartitions returns key values among which are the largest, today and on every later day.
func (c *Container) LargePartitions() []LogicalPartition {
	cohorts, now := c.stored.Cohorts, c.start()
	w := &weigher{Container: c, namer: c.NewNamer(), children: map[parentage]inflows{}}
	var partitions []LogicalPartition
	seen := map[cosmos.Position]bool{}
	probe := func(item traffic.Item) {
		if position := w.namer.Position(&item); !seen[position] {
			seen[position] = true
			partitions = append(partitions, w.weigh(&item, position))
		}
	}
	probes := uint64(min(probesPerCohort, 1+mostWeighings/max(1, len(cohorts)*len(cohorts))))
	for _, cohort := range cohorts {
		for i := range probes {
			probe(cohort.SampleByBytes(i, now))
		}
		// The likeliest value may be too rare for those to meet its fullest bucket.
		likeliest := cohort.Sample(0, now)
		parts := partsOf(c.Key.Levels, &likeliest)
		for i := uint64(1); i < probes/4 && parts.blurred != 0; i++ {
			probe(cohort.Sample(i, now).Like(&likeliest, parts.blurred&^parts.whole))
		}
	}
	return c.largestOf(partitions)
}

// largestOf keeps the values that are full today, and the few largest on each of some days.
func (c *Container) largestOf(partitions []LogicalPartition) (largest []LogicalPartition) {
	const few, century = 16, 36_500
	days := []float64{0}
	if c.stored.Changes() {
		horizon := c.Scenario.Growth.HorizonDays
		days = append(days, horizon/64, horizon/16, horizon/4, horizon/2, horizon, century)
	}
	kept, sizes := make([]bool, len(partitions)), make([]float64, len(partitions))
	for _, day := range days {
		for i := range partitions {
			sizes[i] = partitions[i].BytesOn(day)
		}
		inOrder := slices.Sorted(slices.Values(sizes))
		for i, left := 0, few; i < len(sizes); i++ {
			least := inOrder[max(0, len(sizes)-few)]
			if sizes[i] > least || sizes[i] == least && left > 0 || day == 0 && sizes[i] >= cosmos.MaxLogicalBytes {
				kept[i] = true
				left--
			}
		}
	}
	for i := range partitions {
		if kept[i] {
			largest = append(largest, partitions[i])
		}
	}
	return largest
}

// TurnsOverBy reports whether later periods' values have taken the place of all large ones by a day.
func (c *Container) TurnsOverBy(day float64) bool {
	if day == 0 || c.Period() == "" {
		return false
	}
	partitions := c.LargePartitions()
	stays := func(p LogicalPartition) bool { return !p.SucceededBy(day) }
	return len(partitions) > 0 && !slices.ContainsFunc(partitions, stays)
}

// weigher asks the data how much of each cohort a key value holds.
type weigher struct {
	*Container
	namer *Namer
	// children holds what childrenOf has found.
	children map[parentage]inflows
}

// parentage is the items of a cohort whose parents are of one generation.
type parentage struct {
	cohort  *traffic.Cohort
	parents traffic.Generation
}

// lateInflow is one whose items come to the value through their parents, which get it for so many days.
type lateInflow struct {
	inflow
	cohort *traffic.Cohort
	days   float64
}

// weigh takes the key value of an item, with the items of other types that share it.
func (w *weigher) weigh(item *traffic.Item, position cosmos.Position) LogicalPartition {
	levels := w.Key.Levels
	p := LogicalPartition{
		Value: w.namer.Values(item), position: position, periodDays: scenario.Days(partsOf(levels, item).period),
	}
	var crowds []*traffic.Crowd
	var late []lateInflow
	for _, cohort := range w.stored.Cohorts {
		peer := item.As(cohort.Type)
		if cohort.Type != item.Type() && w.namer.Position(&peer) != position {
			continue
		}
		parts := partsOf(levels, &peer)
		keepDays := cmp.Or(scenario.Days(parts.lasts(&peer, ^cohort.Backdated())), stock.Never)
		bytes := cohort.BytesOf(cohort.Population, &peer, parts.whole)
		p.least = max(p.least, bytes*max(1, cohort.Own(&peer, parts.whole)))
		crowd := w.stored.CrowdOf(cohort, &peer, parts.whole, crowds)
		if crowd != nil && !slices.Contains(crowds, crowd) {
			crowds = append(crowds, crowd)
		}
		// fill adds a part of the items that agree with the peer on some fields.
		fill := func(to *inflows, fields scenario.FieldSet, keepDays, part float64) {
			bytesPerDay := cohort.PerDay * cohort.Peak(min(keepDays, cohort.TTLDays)) * bytes * part
			for timing, share := range w.stored.Shares(cohort, &peer, fields) {
				to.add(inflow{timing, keepDays, bytesPerDay * share, crowd})
			}
		}
		inBuckets := w.shareOfBuckets(cohort, &peer, parts.whole)
		if lasts := parts.lasts(&peer, cohort.Backdated()); lasts == 0 || cohort.OfOneParent(&peer, parts.whole) {
			fill(&p.inflows, parts.whole, keepDays, inBuckets)
		} else {
			var ofAllParents inflows
			fill(&ofAllParents, parts.whole, keepDays, inBuckets)
			for _, in := range ofAllParents {
				late = append(late, lateInflow{in, cohort, scenario.Days(lasts)})
			}
		}
		if churn := w.churnOf(&peer, parts.whole); churn.Sources != 0 {
			own := parts.whole | churn.Sources
			inBuckets := w.shareOfBuckets(cohort, &peer, own)
			fill(&p.lumps.one, own, min(keepDays, scenario.Days(churn.Lifetime)), inBuckets)
			fill(&p.lumps.mean, parts.whole&^churn.Fed, keepDays, inBuckets*churn.Odds)
			p.lumps.odds = churn.Odds
		}
	}
	w.addUpdated(&p, item)
	if late != nil {
		for _, generation := range w.stored.Generations(late[0].days) {
			p.generations = append(p.generations, w.inGeneration(generation, p.inflows, late))
		}
	}
	return p
}

// inGeneration returns what fills one generation's value: the items that are written in its days, and their children.
func (w *weigher) inGeneration(g traffic.Generation, timely inflows, late []lateInflow) (all inflows) {
	for _, in := range timely {
		in.Timing = g.Of(in.Timing)
		if in.keepDays >= late[0].days {
			in.keepDays = stock.Never
		}
		all = append(all, in)
	}
	for _, in := range late {
		for _, part := range w.childrenOf(parentage{in.cohort, g}) {
			all = append(all, inflow{part.Timing, in.keepDays, in.bytesPerDay * part.bytesPerDay, in.crowd})
		}
	}
	return all
}

// childrenOf returns the inflows that a parentage has of each byte a day of its cohort.
func (w *weigher) childrenOf(of parentage) inflows {
	parts, known := w.children[of]
	if !known {
		for timing, share := range w.stored.ChildrenOf(of.parents, of.cohort) {
			parts = append(parts, inflow{Timing: timing, bytesPerDay: share})
		}
		w.children[of] = parts
	}
	return parts
}

// addUpdated adds the items that updates move into a dated value, as they set its time field to now.
func (w *weigher) addUpdated(p *LogicalPartition, item *traffic.Item) {
	parts := partsOf(w.Key.Levels, item)
	cohort := slices.IndexFunc(w.stored.Cohorts, func(c *traffic.Cohort) bool { return c.Type == item.Type() })
	if parts.dated == 0 || cohort < 0 {
		return
	}
	window := traffic.Filter{
		Type: item.Type(), Item: item, Fields: parts.whole, Oldest: p.periodDays, Stamp: parts.dated,
	}
	for timing, bytesPerDay := range w.stored.Updated(window) {
		bytesPerDay *= w.shareOfBuckets(w.stored.Cohorts[cohort], item, parts.whole)
		p.inflows.add(inflow{Timing: timing, keepDays: p.periodDays, bytesPerDay: bytesPerDay})
	}
}

func (all *inflows) add(in inflow) {
	same := slices.IndexFunc(*all, func(other inflow) bool {
		return other.Timing == in.Timing && other.keepDays == in.keepDays && other.crowd == in.crowd
	})
	if same >= 0 {
		(*all)[same].bytesPerDay += in.bytesPerDay
	} else if in.bytesPerDay > 0 {
		*all = append(*all, in)
	}
}

// shareOfBuckets is the share in the item's buckets, of those of a cohort's items that agree with it on whole.
func (w *weigher) shareOfBuckets(cohort *traffic.Cohort, item *traffic.Item, whole scenario.FieldSet) float64 {
	share := 1.0
	for i := range w.Key.Levels {
		for _, part := range templateFor(&w.Key.Levels[i], item).Parts {
			if part.Kind == scenario.PartHash && cohort.Probability(item, whole) > 0 {
				share *= cohort.BucketShare(item, whole, part.Field, part.Buckets)
			} else if part.Buckets > 0 {
				share /= float64(part.Buckets)
			}
		}
	}
	return share
}

// HasFullValue reports whether some key value can take no more items.
func (c *Container) HasFullValue() bool { return len(c.full()) > 0 }

func (c *Container) findFull() map[cosmos.Position]bool {
	full := map[cosmos.Position]bool{}
	if c.stored.Bytes < cosmos.MaxLogicalBytes {
		return full
	}
	for _, partition := range c.LargePartitions() {
		if partition.BytesOn(0) >= cosmos.MaxLogicalBytes {
			full[partition.position] = true
		}
	}
	return full
}
