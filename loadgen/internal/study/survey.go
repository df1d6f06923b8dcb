package study

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/loadgen/internal/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/reports"
)

const (
	surveyOperations = 50_000
	topValuesShown   = 3
)

// Survey is a quick look at a sample of a scenario's stream, with no throttling.
type Survey struct {
	// Sampled is how many measured operations it looked at.
	Sampled int
	Keys    []KeySurvey
	Fields  []FieldSurvey
}

// KeySurvey is each operation's route under one key, and the rules that the key breaks.
type KeySurvey struct {
	Name       string
	Operations []reports.OperationFigures
	Breaches   []reports.Reason
}

// FieldSurvey is a field's realised skew.
type FieldSurvey struct {
	Name     string
	Distinct int
	Top      []scenario.Share
}

// TakeSurvey surveys the keys of one scenario.
func TakeSurvey(ctx context.Context, candidates []*keys.Candidate, load float64) (*Survey, error) {
	q, first := &inquiry{ctx: ctx, Options: Options{Load: load}}, candidates[0]
	pace := traffic.Pace{Load: load, Scale: min(1, surveyOperations/q.operations(first))}
	survey, schedule := &Survey{}, first.Source.Schedule(pace)
	for _, c := range candidates {
		router, layout := c.NewRouter(), c.Layout()
		tally := measure.New(c.Scenario, schedule, layout)
		q.each(c.Source, pace, func(op *traffic.Op) {
			access := router.Route(op)
			access.Place(layout.Ranges)
			tally.End(tally.Begin(op, access), op.At, measure.Succeeded)
		})
		if q.err != nil {
			return nil, q.err
		}
		survey.Keys = append(survey.Keys, KeySurvey{c.Key.Name, tally.Figures(0).ByOperation, append(judge.Batches(tally), c.Breaches()...)})
	}
	survey.countValues(q, first, pace)
	return survey, q.err
}

func (s *Survey) countValues(q *inquiry, c *keys.Candidate, pace traffic.Pace) {
	fields, schedule := c.Scenario.Items.Fields, c.Source.Schedule(pace)
	counts := make([]map[cosmos.Value]int, len(fields))
	for f, field := range fields {
		if field.Kind == scenario.FieldIsDrawn || field.Kind == scenario.FieldIsColumn {
			counts[f] = map[cosmos.Value]int{}
		}
	}
	q.each(c.Source, pace, func(op *traffic.Op) {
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
			return cmp.Or(count[b]-count[a], cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Num, b.Num), cmp.Compare(a.Str, b.Str))
		})
		field := FieldSurvey{Name: fields[f].Name, Distinct: len(values)}
		for _, value := range values[:min(len(values), topValuesShown)] {
			field.Top = append(field.Top, scenario.Share{Value: value, Share: float64(count[value]) / float64(s.Sampled)})
		}
		s.Fields = append(s.Fields, field)
	}
}
