package compare

import (
	"cmp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// Night is one scenario's runs of one night. Its name starts with a date.
type Night struct {
	Name string
	Runs []*result.Result
}

// Trend is how one scenario's chosen key, or else its best, fared over some nights.
type Trend struct {
	// Last is a run of the last night.
	Last   *result.Result
	Steps  []Step
	Tracks []Track
}

// Step is a night, set against the last one before it that has a verdict.
type Step struct {
	Night     string
	Undecided bool
	// Moved holds the regressions, and what else got better or worse for the key that is followed.
	Moved []Change
	Notes []string
	// followed labels that key's changes.
	followed string
}

// Track is one figure, from one source, over the nights that have it.
type Track struct {
	Figure string
	Source result.Source
	Text   func(float64) string
	Points []TrackPoint
}

// TrackPoint is the median of one night's runs.
type TrackPoint struct {
	// Step indexes the trend's steps.
	Step  int
	Value float64
	Moved bool
}

// TrendOf follows a scenario through its nights, which are in order.
func TrendOf(nights []Night) Trend {
	t := Trend{Last: nights[len(nights)-1].Runs[0]}
	var decided [][]*result.Result
	var before []*result.Result
	for _, night := range nights {
		runs := slices.DeleteFunc(slices.Clone(night.Runs), result.Undecided)
		step := Step{Night: night.Name, Undecided: len(runs) == 0}
		if len(runs) > 0 {
			if before != nil {
				step.compare(before, runs)
			}
			before = runs
		}
		t.Steps, decided = append(t.Steps, step), append(decided, runs)
	}
	for _, source := range []result.Source{result.Modelled, result.Measured} {
		for _, m := range trendMetrics(t.Last, source) {
			if track := t.track(m, source, decided); len(track.Points) > 0 {
				t.Tracks = append(t.Tracks, track)
			}
		}
	}
	return t
}

func (s *Step) compare(before, after []*result.Result) {
	var c Comparison
	c.add(before, after, 1)
	s.Notes, s.followed = c.Scenarios[0].Notes, pairs(before[0], after[0])[0].label()
	for _, change := range c.Scenarios[0].Changes {
		moved := change.Direction == better || change.Direction == worse
		if change.Regression() || moved && change.Key == s.followed {
			s.Moved = append(s.Moved, change)
		}
	}
}

func (t Trend) track(m metric, source result.Source, nights [][]*result.Result) Track {
	track := Track{Figure: m.name, Source: source, Text: m.text}
	for i, runs := range nights {
		if len(runs) == 0 {
			continue
		}
		values := samples(runs, guardedKey(runs[0], runs[0]), m.of)
		moved := slices.ContainsFunc(t.Steps[i].Moved, func(c Change) bool {
			return c.Key == t.Steps[i].followed && c.Source == string(source) &&
				strings.TrimPrefix(c.Figure, livePrefix) == m.name
		})
		if len(values) > 0 {
			track.Points = append(track.Points, TrackPoint{i, median(values), moved})
		}
	}
	return track
}

// trendMetrics are the charted figures of one source, so that no line joins a modelled night to a measured one.
func trendMetrics(like *result.Result, source result.Source) []metric {
	only := func(all []metric, names ...string) []metric {
		return list.Where(all, func(m metric) bool { return slices.Contains(names, m.name) })
	}
	judged := func(r *result.Result, k *result.Key) *result.Figures {
		if result.VerdictSource(r) != source {
			return nil
		}
		return &k.Figures
	}
	throttled := only(runMetrics(judged), "429 rate")
	if source == result.Modelled {
		studied := slices.Concat(billMetrics(like), capacityMetrics)
		return append(only(studied, "bill as provisioned", "bill at its need", "RU/s needed"), throttled...)
	}
	// A governed run measures latency. Its 429s are the model's.
	timed := func(r *result.Result, k *result.Key) *result.Figures { return cmp.Or(judged(r, k), governedRun(r, k)) }
	return append(throttled, only(runMetrics(timed), "p99", serviceFigure)...)
}
