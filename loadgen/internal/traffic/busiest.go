package traffic

import (
	"context"
	"reflect"
	"slices"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// The busiest stretches share busiestLength. Each gets leastStretch, so that a few seconds' budgets are met.
const busiestLength, leastStretch, longestWarmup = 20 * time.Second, 5 * time.Second, 2 * time.Second

// Busiest returns a source of only the busiest stretch of each distinct mix, at a multiple of the load.
func Busiest(ctx context.Context, source Source, load float64) (Source, error) {
	if g, ok := source.(*generator); ok {
		return g.busiest(), nil
	}
	return busiestExcerpt(ctx, source, load)
}

func sameMix(a, b *scenario.Phase) bool {
	return a.Warmup == b.Warmup && a.Spike == b.Spike && a.HasSkewsOf(b) && reflect.DeepEqual(a.Plus, b.Plus)
}

// busiest keeps the first of each mix's busiest phases, and plays a ramp at its top.
func (g *generator) busiest() Source {
	phases := g.scenario.Phases
	var kept []int
	for i := range phases {
		rival := slices.IndexFunc(kept, func(k int) bool { return sameMix(&phases[k], &phases[i]) })
		switch {
		case phases[i].PeakRate() == 0:
		case rival < 0:
			kept = append(kept, i)
		case phases[i].PeakRate() > phases[kept[rival]].PeakRate():
			kept[rival] = i
		}
	}
	slices.Sort(kept)
	measured := list.Where(kept, func(i int) bool { return !phases[i].Warmup })
	length := max(leastStretch, (busiestLength / time.Duration(max(1, len(measured)))).Truncate(time.Second))

	short := g.excerpt()
	s := short.scenario
	s.Phases, short.recipes = nil, nil
	for _, i := range kept {
		phase := phases[i]
		phase.Rate = max(phase.Rate, phase.To)
		phase.To = phase.Rate
		phase.Duration = min(phase.Duration, length)
		if phase.Warmup {
			phase.Duration = min(phase.Duration, longestWarmup)
		}
		s.Phases = append(s.Phases, phase)
		short.recipes = append(short.recipes, g.recipes[i])
	}
	return short
}

// busiestExcerpt finds the busiestLength of a trace that has most rows.
func busiestExcerpt(ctx context.Context, source Source, load float64) (Source, error) {
	busiest := &excerpt{Source: source, length: busiestLength, share: 1}
	var window []time.Duration
	err := Each(ctx, source, Pace{Load: load, Scale: 1}, func(op *Op) {
		window = append(window, op.At)
		for op.At-window[0] >= busiestLength {
			window = window[1:]
		}
		if len(window) > busiest.rows {
			busiest.from, busiest.rows = window[0], len(window)
		}
	})
	return &held{Source: busiest}, err
}

// Hottest returns a source of only the busiestLength of a trace in which one value of a field asks most.
func Hottest(ctx context.Context, source Source, load float64, field scenario.FieldID) (Source, error) {
	hottest, most := &excerpt{Source: source, length: busiestLength, share: 1}, 0.0
	from, rows, asked := time.Duration(0), 0, map[cosmos.Value]float64{}
	err := Each(ctx, source, Pace{Load: load, Scale: 1}, func(op *Op) {
		if op.At >= from+busiestLength {
			from, rows = op.At, 0
			clear(asked)
		}
		rows++
		for i := range op.Actions {
			value := op.Actions[i].Item.Value(field)
			asked[value] += max(1, op.Actions[i].RU)
			if asked[value] > most {
				hottest.from, most = from, asked[value]
			}
		}
		if hottest.from == from {
			hottest.rows = rows
		}
	})
	return &held{Source: hottest}, err
}
