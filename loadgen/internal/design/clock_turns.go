package design

import (
	"slices"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// nearEnd is the part of a term that has gone by when its value holds most.
const nearEnd = 0.999

// term is the time in which new items get one value of a key: a period, or a lifetime.
type term struct{ from, to traffic.Millis }

func (t term) length() time.Duration { return time.Duration(t.to-t.from) * time.Millisecond }

// at is the moment a part of the way through.
func (t term) at(part float64) traffic.Millis {
	return t.from.Add(time.Duration(part * float64(t.length())))
}

func (c *Container) start() traffic.Millis { return traffic.Millis(c.Scenario.Start.UnixMilli()) }

func periodAt(unit scenario.Period, moment time.Time) term {
	_, from, to := unit.Bucket(moment)
	return term{traffic.Millis(from.UnixMilli()), traffic.Millis(to.UnixMilli())}
}

// partOfPeriod is how much of its period has gone by at a moment.
func partOfPeriod(unit scenario.Period, moment time.Time) float64 {
	_, start, next := unit.Bucket(moment)
	return float64(moment.Sub(start)) / float64(next.Sub(start))
}

// termsOf returns those that some levels are in at the start: their shortest period, and their busiest lifetime.
func (c *Container) termsOf(levels []scenario.Level) (terms []term) {
	parts := possiblePartsOf(levels)
	if parts.unit != "" {
		terms = append(terms, periodAt(parts.unit, c.Scenario.Start))
	}
	if life, found := c.busiestLife(parts.fields()); found {
		terms = append(terms, life)
	}
	return terms
}

// busiestLife returns the term of the value that most new items get of some fields. It finds none where many values
// share the items, since those begin and end each at its own time.
func (c *Container) busiestLife(fields scenario.FieldSet) (busiest term, found bool) {
	const samples, fewest = 64, 6
	most := fewest - 1
	for _, cohort := range c.stored.Cohorts {
		counts := map[term]int{}
		for i := range uint64(samples) {
			item := cohort.Sample(i+1, c.start())
			if from, to, ends := item.InUse(fields); ends {
				life := term{from, to}
				if counts[life]++; counts[life] > most {
					busiest, most, found = life, counts[life], true
				}
			}
		}
	}
	return busiest, found
}

// runMoments has the run's own, where that is a short time within one of some alignments and their middle cannot stand
// for it. Stored items that fill only a few periods lie quite otherwise on them as the newest fills.
func (c *Container) runMoments(alignments []Alignment) []Alignment {
	const fewPeriods, shortPart = 8, 8
	s, period := c.Scenario, possiblePartsOf(c.Key.Levels).period
	if s.Trace != nil || alignments[0].Now == c.start() || !slices.ContainsFunc(s.Operations, c.meetsAnyAge) {
		return nil
	}
	run := c.Source.Schedule(traffic.Pace{Load: 1, Scale: 1}).Duration()
	end := c.start().Add(run)
	stays := end < periodAt(c.Period(), c.Scenario.Start).to &&
		c.AlignmentAt(alignments, s.Start) == c.AlignmentAt(alignments, s.Start.Add(run))
	if !stays || run > period/shortPart || c.stored.OldestDays() > fewPeriods*scenario.Days(period) {
		return nil
	}
	return []Alignment{{Now: c.start().Add(run / 2), From: 1, ofRun: true}}
}

// lateMoments are the ends of the key's terms, when the newest value has most of the stored items, and so of the picks.
func (c *Container) lateMoments() (moments []Alignment) {
	if c.Scenario.Trace != nil || !slices.ContainsFunc(c.Scenario.Operations, c.meetsAnyAge) {
		return nil
	}
	for _, t := range c.termsOf(c.Key.Levels) {
		moments = append(moments, Alignment{Now: t.at(nearEnd), From: 1})
	}
	// A value that its data splits gains partitions as it gains picks.
	if len(moments) > 0 && len(c.Key.Levels) > 1 && c.largestFirstLevel() > cosmos.MaxPhysicalBytes {
		return nil
	}
	return moments
}

// meetsAnyAge reports whether an operation picks or finds stored items, with no window to say which.
func (c *Container) meetsAnyAge(op scenario.Operation) bool {
	if op.Kind != scenario.Query {
		return op.Kind != scenario.Batch && op.Inserts() < 1 && op.Pick.Recent == 0
	}
	return slices.ContainsFunc(op.Branches(&c.Scenario.Items), func(b scenario.Branch) bool {
		return b.Window.Timed() == scenario.NoField || b.Window.Open
	})
}

// largestFirstLevel is about the bytes of the largest first-level value.
func (c *Container) largestFirstLevel() (largest float64) {
	const samples = 2000
	namer, bytes := c.NewNamer(), map[uint64]float64{}
	c.stored.Sample(samples, func(item *traffic.Item, _ float64) {
		value := namer.Position(item)[0]
		bytes[value] += c.stored.Bytes / samples
		largest = max(largest, bytes[value])
	})
	return largest
}

// unsplitMoments are those at which a hierarchy's next first-level value has taken over, and still lies on one
// partition. The values before it may have been split by their data, which hides that.
func (c *Container) unsplitMoments() (moments []Alignment) {
	if len(c.Key.Levels) == 1 || c.Turnover() == 0 || c.Scenario.Trace != nil {
		return nil
	}
	fullest := c.stored
	if fullest.Changes() {
		if last := fullest.On(c.Scenario.Growth.HorizonDays); last.Bytes > fullest.Bytes {
			fullest = last
		}
	}
	if fullest.Bytes <= cosmos.MaxPhysicalBytes {
		return nil
	}
	// No value fills a partition sooner than all of the container's new items would.
	daysToSplit := fullest.OldestDays() * cosmos.MaxPhysicalBytes / fullest.Bytes
	for _, t := range c.termsOf(c.Key.Levels[:1]) {
		part := min(nearEnd, daysToSplit/scenario.Days(t.length()))
		moments = append(moments, Alignment{Now: t.at(1 + part), StoredAt: c.start(), From: 1})
	}
	return moments
}
