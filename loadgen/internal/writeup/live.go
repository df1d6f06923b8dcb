package writeup

import (
	"slices"
	"strconv"
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/observed"
	"cosmos-loadgen/loadgen/internal/outcome"
)

func describeTarget(run *job.Run) result.Target {
	l := run.Live
	if l == nil {
		return result.Target{Kind: result.TargetModel, Throttle: result.ThrottleModel, Scale: 1}
	}
	target := result.Target{
		Kind: result.TargetEmulator, Throttle: result.ThrottleModel, Scale: l.Scale,
		Endpoint: l.Endpoint, Image: l.Image, Release: l.Release, Pace: new(l.Record.Pace()),
	}
	if l.Endpoint != "" {
		target.Kind = result.TargetEndpoint
	}
	if !l.Governed {
		target.Throttle = result.ThrottleServer
	}
	if l.Played != nil {
		target.Played = &result.Played{
			Seconds:      l.Played.Duration().Round(time.Millisecond).Seconds(),
			WholeSeconds: run.Schedule().Duration().Seconds(),
			Phases:       describePhases(l.Played),
			Busiest:      l.Busiest,
		}
	}
	return target
}

// targetNotes say why there was no live run, or that the server's containers are not those that the report describes.
func targetNotes(run *job.Run) []note.Note {
	switch {
	case run.Live == nil && run.Note != nil:
		return []note.Note{*run.Note}
	case run.Live == nil, run.Live.Governed, run.Live.IsShard():
		return nil
	}
	for i, d := range run.Designs {
		for c, ran := range run.Live.Record.Outcome(i).EachContainer() {
			part, name := d.Containers()[c], d.Name
			if part != d {
				name += "/" + part.Name
			}
			if notes := differentLayout(describeContainer(&part.Scenario.Container), name, ran.Layout); notes != nil {
				return notes
			}
		}
	}
	return nil
}

func differentLayout(declared result.Container, name string, layout cosmos.Layout) []note.Note {
	partitions := len(layout.Ranges)
	if partitions == declared.Partitions && layout.Offer.Throughput == declared.Throughput {
		return nil
	}
	return []note.Note{
		note.OtherLayout.With(name, strconv.Itoa(partitions), format.RUPerSecond(layout.Offer.Share(partitions))),
	}
}

// addLive adds a live run's figures, and the model's beside them, to the i-th key and its containers. l may be nil.
func addLive(key *result.Key, l *job.Live, i int) {
	if l == nil {
		return
	}
	var modelled *outcome.Outcome
	if l.Modelled != nil {
		modelled = l.Modelled[i]
	}
	record, measured := &l.Record.Keys[i], l.Record.Outcome(i)
	setLive(key, l, liveFigures(record, measured), modelled)
	for c := range key.Containers {
		var own *outcome.Outcome
		if modelled != nil {
			own = modelled.Containers[c]
		}
		setLive(&key.Containers[c], l, liveFigures(&record.Containers[c], measured.Containers[c]), own)
	}
}

// setLive takes nil for a model that did not run.
func setLive(key *result.Key, l *job.Live, measured result.Figures, modelled *outcome.Outcome) {
	var beside *result.Figures
	if modelled != nil {
		beside = new(Figures(modelled))
	}
	if !l.Decides() {
		key.Live = &measured
		key.ModelAtScale = beside
		return
	}
	for i, op := range measured.ByOperation {
		stale := func(f result.OperationFigures) bool { return f.Name == op.Name && f.MayBeStale }
		measured.ByOperation[i].MayBeStale = slices.ContainsFunc(key.ByOperation, stale)
	}
	key.Figures = measured
	key.LongRun = nil
	key.Predicted = beside
}

func liveFigures(record *observed.KeyRecord, measured *outcome.Outcome) result.Figures {
	figures := Figures(measured)
	figures.Wire = new(record.Wire)
	figures.ServerTime = new(latency(record.ServerTime))
	return figures
}

// judgeContainers gives each container its part of a measured verdict, in place of the model's.
func judgeContainers(key *result.Key) {
	undecided := slices.ContainsFunc(key.Reasons, func(r result.Reason) bool {
		return r.Code == result.ReasonUnproven || r.Code == result.ReasonUnfinished
	})
	for i := range key.Containers {
		container := &key.Containers[i]
		container.Reasons = []result.Reason{}
		for _, reason := range key.Reasons {
			if reason.Container == container.Name {
				reason.Container = ""
				container.Reasons = append(container.Reasons, reason)
			}
		}
		container.Pass = len(container.Reasons) == 0 && !undecided
	}
}
