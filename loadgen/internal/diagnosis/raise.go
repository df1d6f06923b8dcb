package diagnosis

import (
	"cmp"
	"math"
	"slices"
	"time"

	"cosmos-loadgen/internal/az"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// demand is what the throttled ranges were asked for, as multiples of their budget. The metrics bound it only
// loosely, since an SDK sends a refused request again, and each try is counted.
type demand struct {
	// least and most bound a steady load under the SDKs' retries.
	least, most float64
	// possible allows for a client that retries less, and for bursts.
	possible float64
}

// demandIn takes the worst of some steps.
func (e *examination) demandIn(steps []*step) demand {
	// Without retries each 429 is demand. To count them all would be ten times too much with retries, so this caps it.
	const mostUnretried = 2
	retries := float64(cosmos.DefaultRetryPolicy.Retries)
	d, bursts := demand{1, 1, 1}, e.comesInBursts(steps)
	for _, s := range steps {
		if !s.counted() {
			d.possible = max(d.possible, mostUnretried)
			continue
		}
		// A request that is given up was refused at every try, and one that is served at most at every retry.
		refusals := s.refused / max(1, s.likelyShare*s.served)
		d.least = max(d.least, 1+(s.refused/max(1, s.served)-retries)/(retries+1))
		d.most = max(d.most, 1+refusals/(retries+1))
		d.possible = max(d.possible, d.most, min(1+refusals, mostUnretried))
		if bursts && s.busy > 0 {
			// One second of n budgets drains in n seconds, and meanwhile about n²/2 budgets are refused.
			d.possible = max(d.possible, 1+math.Sqrt(2*refusals*s.busy*time.Minute.Seconds()))
		}
	}
	return d
}

// comesInBursts reports whether the throttled ranges were far from busy for most of the time, and notes it.
func (e *examination) comesInBursts(steps []*step) bool {
	const steady = 0.6
	idle := list.Where(steps, func(s *step) bool { return s.busy < steady })
	if 2*len(idle) <= len(steps) {
		return false
	}
	busy := list.Sum(idle, func(s *step) float64 { return s.busy }) / float64(len(idle))
	e.note(note.Bursts.With(format.Percent(busy)))
	return true
}

// weighBudgets notes a redistribution.
func (e *examination) weighBudgets() {
	budgets := list.Map(e.live, func(id string) float64 { return e.Budgets[id] })
	if len(budgets) == 0 || slices.Min(budgets) == 0 || slices.Max(budgets)-slices.Min(budgets) <= 1 {
		return
	}
	e.weights = map[string]float64{}
	for i, id := range e.live {
		e.weights[id] = budgets[i] * float64(len(budgets)) / list.Total(budgets)
	}
}

func (e *examination) weight(id string) float64 { return cmp.Or(e.weights[id], 1) }

// meanBudget is NaN without the throughput.
func (e *examination) meanBudget() float64 {
	if e.Setting == nil {
		return math.NaN()
	}
	return e.Setting.Throughput / float64(e.fewestPartitions())
}

func (e *examination) fewestPartitions() int {
	return max(e.partitions, int(math.Ceil(e.Setting.Throughput/cosmos.MaxPartitionRU)))
}

func (e *examination) price(throughput, hours float64) float64 {
	return outcome.Round(cosmos.ListPrices.Provisioned(e.Setting.Mode, throughput, hours, e.regions), 2)
}

// prescribe works out what to set.
func (e *examination) prescribe(episode []*step) {
	// 429s beside ranges that all have room are not for want of RU/s.
	short := list.Where(episode, func(s *step) bool { return s.fullRanges != nil || s.ranges == 0 || e.lacksRanges() })
	if short == nil {
		e.note(note.OtherRefusals.With())
		return
	}
	d := e.demandIn(short)
	e.found.Raise = outcome.Round(result.Headroom*d.possible, 2)
	if e.Setting == nil {
		return
	}
	mode, now := e.Setting.Mode, e.Setting.Throughput
	budget := e.meanBudget() * cmp.Or(list.Most(e.found.Ranges, e.weight), 1)
	least := now * d.least
	if e.weights != nil {
		least = now + budget*(d.least-1)
	}
	e.found.RUNeeded = new(mode.RoundUp(max(least, now+1)))
	splits := e.found.Finding == result.Shortage && e.weights == nil
	switch {
	case splits:
	case budget*d.least >= cosmos.MaxPartitionRU:
		e.found.Ceiling = result.PastCeiling
	case budget*d.most*result.Headroom > cosmos.MaxPartitionRU:
		e.found.Ceiling = result.NearCeiling
	}
	// Once RU/s are redistributed, Azure refuses to set the container's.
	if e.weights == nil {
		e.offer(e.raiseAll(d, splits))
	}
	hot := e.found.Finding == result.HotPartition && !e.found.Moves
	if !e.Shared && (hot || e.weights != nil) {
		e.offer(e.raiseRanges())
	}
	if e.found.Fixes != nil {
		e.found.RUToSet = &e.found.Fixes[0].Throughput
	}
	if e.Setting.Pending {
		e.note(note.ChangePending.With())
	}
}

// offer prices a fix, unless it adds nothing.
func (e *examination) offer(fix result.Raise) {
	if fix.Throughput <= e.Setting.Throughput {
		return
	}
	highest := max(fix.Throughput, float64(fix.SplitsTo)*cosmos.MaxPartitionRU)
	fix.Floor = max(e.Setting.Least, e.Setting.Mode.Floor(e.Bytes, highest))
	fix.HourlyCost, fix.MonthlyCost = e.price(fix.Throughput, 1), e.price(fix.Throughput, cosmos.HoursPerMonth)
	e.found.Fixes = append(e.found.Fixes, fix)
	if allowed := cmp.Or(e.Setting.Allowed, result.MostWithoutTicket); highest > allowed && len(e.found.Fixes) == 1 {
		e.note(note.TakesATicket.With(format.RUPerSecond(allowed)))
	}
}

// raiseAll gives every range more. What cannot be undone is advised only for a demand that the metrics show.
func (e *examination) raiseAll(d demand, maySplit bool) result.Raise {
	mode, now, partitions := e.Setting.Mode, e.Setting.Throughput, e.fewestPartitions()
	set := func(ru float64) string { return e.SetThroughput(string(mode), ru) }
	instant, wanted := cosmos.MaxPartitionRU*float64(partitions), mode.RoundUp(now*e.found.Raise)
	if !maySplit || now*d.most*result.Headroom <= instant {
		wanted = min(wanted, instant)
		return result.Raise{Kind: result.FixThroughput, Throughput: wanted, Commands: []string{set(wanted)}}
	}
	// A range that does not split stays as short as it is, so all of them must.
	fix := result.Raise{Kind: result.FixThroughput, SplitsTo: 2 * partitions}
	for cosmos.MaxPartitionRU*float64(fix.SplitsTo) < now*d.most*result.Headroom {
		fix.SplitsTo *= 2
	}
	splitAt := cosmos.MaxPartitionRU * float64(fix.SplitsTo)
	fix.Throughput = min(wanted, splitAt)
	stages := slices.Compact([]float64{now, instant, splitAt, fix.Throughput})
	fix.Commands = list.Map(stages[1:], set)
	return fix
}

// raiseRanges gives more only to the ranges that were at their budget.
func (e *examination) raiseRanges() result.Raise {
	fix := result.Raise{Kind: result.FixRedistribute, Throughput: e.Setting.Throughput}
	for _, id := range e.found.Ranges {
		has := e.meanBudget() * e.weight(id)
		gets := min(cosmos.Manual.RoundUp(has*e.found.Raise), cosmos.MaxPartitionRU)
		if gets > has && slices.Contains(e.live, id) {
			fix.Targets = append(fix.Targets, az.Target{Range: id, RU: gets})
			fix.Throughput += gets - has
		}
	}
	fix.Throughput, fix.Commands = math.Round(fix.Throughput), e.Redistribute(fix.Targets)
	return fix
}
