// Package survey takes a quick look at a scenario's routes and skew, for the check command.
package survey

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/indexing"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Operations is how many a survey looks at.
const Operations = 50_000

const topValuesShown = 3

// Survey is a quick look at a sample of a scenario's stream, with no throttling.
type Survey struct {
	// Sampled is how many measured operations it looked at.
	Sampled int
	Keys    []KeySurvey
	Fields  []FieldSurvey
}

// KeySurvey is the sample's outcome under one key, and the rules that the key breaks.
type KeySurvey struct {
	Name     string
	Outcome  *outcome.Outcome
	Breaches []result.Reason
	Review   *indexing.Review
}

// FieldSurvey is a field's realised skew.
type FieldSurvey struct {
	Name     string
	Distinct int
	Top      []scenario.Share
}

// Take surveys the designs of one scenario, on about so many operations.
func Take(ctx context.Context, designs []*design.Design, load float64, operations int) (*Survey, error) {
	first := designs[0]
	pace := traffic.Thinned(first.Source, load, float64(operations))
	survey := &Survey{}
	for _, d := range designs {
		key, err := route(ctx, d, pace)
		if err != nil {
			return nil, err
		}
		if key.Review, err = indexing.Of(ctx, d, load); err != nil {
			return nil, err
		}
		survey.Keys = append(survey.Keys, key)
	}
	return survey, survey.countValues(ctx, first, pace)
}

func route(ctx context.Context, d *design.Design, pace traffic.Pace) (KeySurvey, error) {
	planner, routed := d.NewPlanner(), outcome.For(d, d.Source.Schedule(pace), outcome.New)
	err := traffic.Each(ctx, d.Source, pace, func(op *traffic.Op) {
		if d.Plays(op) {
			ticket, _ := routed.Start(op, planner.Place(op), nil)
			routed.End(ticket, op.At, outcome.Succeeded)
		}
	})
	key := KeySurvey{Name: d.Name, Outcome: routed.Finish(0)}
	for i, c := range d.Containers {
		key.Breaches = append(key.Breaches, judge.In(c.Label(), judge.Rules(c, routed.Containers[i]))...)
	}
	return key, err
}

func (s *Survey) countValues(ctx context.Context, d *design.Design, pace traffic.Pace) error {
	fields := d.Scenario.Items.Fields
	schedule := d.Source.Schedule(pace)
	counts := make([]map[cosmos.Value]int, len(fields))
	for f, field := range fields {
		if field.Kind == scenario.FieldIsDrawn || field.Kind == scenario.FieldIsColumn {
			counts[f] = map[cosmos.Value]int{}
		}
	}
	err := traffic.Each(ctx, d.Source, pace, func(op *traffic.Op) {
		for len(schedule) > 1 && op.At >= schedule[0].End {
			schedule = schedule[1:]
		}
		if schedule[0].Warmup {
			return
		}
		s.Sampled++
		for f, count := range counts {
			if count != nil {
				count[op.Actions[0].Item.Value(scenario.FieldID(f))]++
			}
		}
	})
	for f, count := range counts {
		if count == nil {
			continue
		}
		values := slices.SortedFunc(maps.Keys(count), func(a, b cosmos.Value) int {
			return cmp.Or(count[b]-count[a], a.Compare(b))
		})
		top := list.Map(list.First(values, topValuesShown), func(value cosmos.Value) scenario.Share {
			return scenario.Share{Value: value, Share: float64(count[value]) / float64(s.Sampled)}
		})
		s.Fields = append(s.Fields, FieldSurvey{Name: fields[f].Name, Distinct: len(values), Top: top})
	}
	return err
}
