package jobs

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/study/pace"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// A job is sampled whole. Sorted input is sampled again for each of its commonest values.
const wholeSamples, valueSamples, mostValues = 50_000, 2000, 32

// stretch is a part of a job's input, and what one of its operations asks of a pool.
type stretch struct {
	// share is of the job's operations.
	share float64
	// single is the work that goes to one key value. fanOuts is a few of the other calls, and each stands for so many.
	single     pace.Work
	fanOuts    []cosmos.Work
	eachFanOut float64
	// charge is that of the call which the typical RU belongs to.
	charge float64
}

// on returns the RU that one operation asks of each partition.
func (s *stretch) on(ranges cosmos.Ranges) []float64 {
	ru := s.single.On(ranges)
	for i := range s.fanOuts {
		for _, visit := range ranges.AppendVisits(nil, &s.fanOuts[i]) {
			ru[visit.Partition] += s.eachFanOut * visit.Charge()
		}
	}
	return ru
}

type sampler struct {
	scenario.Job
	pool   design.Pool
	source *traffic.Sampler
	router *design.PoolRouter
}

func newSampler(job scenario.Job, pool design.Pool) *sampler {
	s := pool.Scenario
	phase := traffic.JobPhase(s)
	rates := design.RatesOf(s, &s.Phases[phase], s.Phases[phase].Rate, 1)
	source := design.NewSampler(phase, rates, traffic.Millis(s.Start.UnixMilli()), pool.Containers...)
	return &sampler{job, pool, source, pool.NewJobRouter()}
}

// sample routes so many operations, or fewer large batches. Given an item, they are those that stand beside it in
// sorted input.
func (s *sampler) sample(most int, beside *traffic.Item) *stretch {
	const mostFanOuts, itemsEach = 256, 10
	own := &stretch{share: 1}
	own.single.Expect(most)
	var ru, squares, fanOuts float64
	count := 0
	for items := 0; count < most && items < itemsEach*most; count++ {
		op := s.source.Next(s.Operation)
		items += len(op.Actions)
		for i := 0; i < len(op.Actions) && beside != nil; i++ {
			op.Actions[i].Item = op.Actions[i].Item.Beside(beside, s.SortedBy)
		}
		for _, call := range s.router.Route(op).Calls {
			charge := call.RU
			if call.Scope != cosmos.ScopeItem {
				pages, each := call.Query.At(1)
				charge = float64(pages) * each
			}
			ru, squares = ru+call.Times()*charge, squares+call.Times()*charge*charge
			if len(call.Targets) == 1 && call.Scope != cosmos.ScopePrefixes {
				own.single.Add(call.Targets[0], call.Times()*charge)
				continue
			}
			if fanOuts += call.Times(); len(own.fanOuts) < mostFanOuts {
				call.Targets, call.Shares = slices.Clone(call.Targets), slices.Clone(call.Shares)
				own.fanOuts = append(own.fanOuts, call.Work)
			}
		}
	}
	own.single.Finish(1 / float64(count))
	own.eachFanOut = fanOuts / float64(count) / float64(max(1, len(own.fanOuts)))
	if ru > 0 {
		own.charge = squares / ru
	}
	return own
}

// values returns a stretch for each of the commonest values of sorted input, and reports whether there are more.
func (s *sampler) values() (stretches []*stretch, more bool) {
	if s.SortedBy == scenario.NoField {
		return nil, false
	}
	var items []traffic.Item
	seen := map[cosmos.Value]bool{}
	for range valueSamples {
		item := s.source.Next(s.Operation).Actions[0].Item
		if value := item.Value(s.SortedBy); !seen[value] && s.shareOf(&item) > 0 {
			seen[value], items = true, append(items, item)
		}
	}
	for _, item := range list.Largest(items, mostValues, func(item traffic.Item) float64 { return s.shareOf(&item) }) {
		own := s.sample(valueSamples, &item)
		own.share = s.shareOf(&item)
		stretches = append(stretches, own)
	}
	return stretches, len(items) > mostValues
}

// shareOf is the share of the input that a key cannot tell from an item by the field that it is sorted by.
func (s *sampler) shareOf(item *traffic.Item) float64 {
	items := &s.pool.Scenario.Items
	switch field := &items.Fields[s.SortedBy]; {
	case field.Kind == scenario.FieldIsTime && s.pool.Period() != "":
		return min(1, float64(s.pool.Period().Longest())/float64(items.Age))
	case field.Kind == scenario.FieldIsDrawn:
		return item.Likelihood(item, items.Enclosing(s.SortedBy.Set()))
	}
	return 0
}
