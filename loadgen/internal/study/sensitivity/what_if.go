package sensitivity

import (
	"cmp"
	"context"
	"math"
	"slices"

	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/progress"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// estimator prices one design in the what-ifs.
type estimator struct {
	today   *study.Study
	options study.Options
	// correction takes out what its options get wrong of the scenario as it is written.
	correction float64
}

// newEstimator takes the smallest sample, and fewer months, with which it comes close to the design's own plan.
func newEstimator(
	ctx context.Context, today *study.Study, full study.Options, report func(share float64),
) (*estimator, error) {
	const months, closeEnough = 24, 0.02
	samples := cmp.Or(full.Samples, demand.SamplesFor(today.Design, full.Load))
	tries := []study.Options{
		{Load: full.Load, Samples: samples / 10, Months: months},
		{Load: full.Load, Samples: samples / 4},
	}
	if today.BreaksARule() || !today.Sizing.Life.Lasts() || len(today.Growth.Reasons()) > 0 {
		return &estimator{today, tries[0], 1}, nil
	}
	for i, part := range progress.Split(report, len(tries)) {
		options := tries[i]
		options.Progress = part
		if today.Design.Scenario.Trace != nil {
			options.Profiles = today.Profiles // a trace is read whole, whatever the sample
		}
		rough, err := study.Anew(ctx, today.Design, options)
		if err != nil {
			return nil, err
		}
		correction := result.Ratio(today.Sizing.Life.Cost, float64(rough.Entry().Cost))
		if math.Abs(correction-1) <= closeEnough {
			return &estimator{today, tries[i], correction}, nil
		}
	}
	return &estimator{today, study.Options{Load: full.Load, Samples: samples}, 1}, nil
}

func (e *estimator) entry(ctx context.Context, q *question, report func(share float64)) (judge.Entry, error) {
	if e.today.BreaksARule() {
		return e.today.Entry(), nil // no what-if mends that
	}
	options := e.options
	options.Load, options.Progress = options.Load*q.load, report
	then, err := study.Anew(ctx, q.of(e.today.Design), options)
	if err != nil {
		return judge.Entry{}, err
	}
	entry := then.Entry()
	entry.Cost = result.Unbounded(outcome.Round(e.correction*float64(entry.Cost), 2))
	return entry, nil
}

// question is a what-if, and the scenario and the multiple of the load that it supposes.
type question struct {
	result.WhatIf
	scenario *scenario.Scenario
	load     float64
	// source is nil until a what-if that changes the items has a stream of its own.
	source traffic.Source
}

// of returns a design as the question supposes it.
func (q *question) of(d *design.Design) *design.Design {
	// A guessed count can be that of the items which a sweep deletes.
	if q.source == d.Source && q.scenario.Growth == d.Scenario.Growth && q.Change != result.LargerGuesses {
		return d.OnSameData(q.scenario)
	}
	return d.Under(q.scenario, q.source)
}

// questions lists the what-ifs that bear on a scenario.
func questions(s *scenario.Scenario, source traffic.Source) []question {
	const triple, aQuarter, threeTimesMore = 3, 0.25, 3
	dearer := func(change result.Change, more scenario.Surcharge) question {
		changed := *s
		changed.Surcharge = more
		return question{WhatIf: result.WhatIf{Change: change}, scenario: &changed, load: 1, source: source}
	}
	has := func(is func(*scenario.Operation) bool) bool {
		return slices.ContainsFunc(s.Operations, func(op scenario.Operation) bool { return is(&op) })
	}
	all := []question{
		{
			WhatIf:   result.WhatIf{Change: result.TrafficTriples},
			scenario: s.AtLoad(triple), load: triple, source: source,
		},
		{WhatIf: result.WhatIf{Change: result.DataTriples}, scenario: withData(s, triple), load: 1},
	}
	all = append(all, doubledShares(s)...)
	if has(func(op *scenario.Operation) bool { return op.Kind == scenario.Query }) {
		all = append(all, dearer(result.DearerQueries, scenario.Surcharge{Queries: aQuarter}))
	}
	if has((*scenario.Operation).Writes) {
		all = append(all, dearer(result.DearerWrites, scenario.Surcharge{Writes: aQuarter}))
	}
	if slices.ContainsFunc(s.Notes, note.Note.GuessesACharge) {
		all = append(all, dearer(result.LargerGuesses, scenario.Surcharge{Guesses: threeTimesMore}))
	}
	return all
}

// withData multiplies the items that exist, and those that growth adds.
func withData(s *scenario.Scenario, factor float64) *scenario.Scenario {
	changed := *s
	changed.Items.Existing *= factor
	if s.Growth != nil {
		changed.Growth = new(*s.Growth)
		changed.Growth.PerDay *= factor
		changed.Growth.Load *= factor
	}
	return &changed
}

func askWhatIfs(
	ctx context.Context, s *scenario.Scenario, studies []*study.Study, full study.Options,
) ([]result.WhatIf, error) {
	asked, designs := questions(s, studies[0].Design.Source), len(studies)
	estimators := make([]*estimator, designs)
	// Each design has a part for its estimator, and one for each question.
	parts := progress.Split(full.Progress, (1+len(asked))*designs)
	err := study.SideBySide(designs, func(i int) (err error) {
		defer parts[i](1)
		estimators[i], err = newEstimator(ctx, studies[i], full, parts[i])
		return err
	})
	for i := 0; i < len(asked) && err == nil; i++ {
		if q := &asked[i]; q.source == nil {
			q.scenario, q.source, err = traffic.New(q.scenario)
		}
	}
	if err != nil {
		return nil, err
	}
	entries := make([]judge.Entry, len(asked)*designs)
	err = study.SideBySide(len(entries), func(i int) (err error) {
		report := parts[designs+i]
		defer report(1)
		entries[i], err = estimators[i%designs].entry(ctx, &asked[i/designs], report)
		return err
	})
	if err != nil {
		return nil, err
	}
	var answers []result.WhatIf
	for i, q := range asked {
		answers = append(answers, judged(q.WhatIf, entries[i*designs:][:designs]))
	}
	return answers, nil
}

func judged(answer result.WhatIf, entries []judge.Entry) result.WhatIf {
	verdict := judge.Decide(entries)
	answer.Name = answer.Title()
	for i, ruling := range verdict.Rulings {
		key := result.WhatIfKey{Name: entries[i].Name, Pass: ruling.Pass}
		if ruling.Pass {
			key.Cost = new(float64(ruling.Merit.Cost))
		}
		answer.Keys = append(answer.Keys, key)
	}
	if len(verdict.Ranking) > 0 {
		answer.Best = &entries[verdict.Ranking[0]].Name
	}
	return answer
}
