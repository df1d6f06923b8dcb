package design

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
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
	// item is one that has the value.
	item    *traffic.Item
	inflows inflows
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
// The list must not be changed.
func (c *Container) LargePartitions() []LogicalPartition { return c.large() }

func (c *Container) findLarge() []LogicalPartition {
	cohorts, now := c.stored.Cohorts, c.start()
	w := &weigher{Container: c, namer: c.NewNamer(), children: map[parentage]inflows{}}
	probes := uint64(min(probesPerCohort, 1+mostWeighings/max(1, len(cohorts)*len(cohorts))))
	if c.coarse {
		probes = 1 + probes/coarser
	}
	partitions, seen := make([]LogicalPartition, 0, probes), make(map[cosmos.Position]bool, probes)
	var item traffic.Item
	probe := func(sampled traffic.Item) {
		item = sampled
		if position := w.namer.Position(&item); !seen[position] {
			seen[position] = true
			partitions = append(partitions, w.weigh(new(item), position))
		}
	}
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
	largest := c.largestOf(partitions)
	for i := range largest {
		largest[i].Value = w.namer.Values(largest[i].item)
	}
	return largest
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
		inOrder := slices.Clone(sizes)
		slices.Sort(inOrder)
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
