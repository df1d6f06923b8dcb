package writeup

import (
	"strconv"
	"strings"
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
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
		for _, ran := range run.Live.Record.Designs[i].Outcome.Pools {
			name := strings.Join(list.NonEmpty(d.Name, ran.Label), "/")
			if notes := differentLayout(describeContainer(&ran.Scenario.Container), name, ran.Layout); notes != nil {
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
	record := l.Record.Designs[i]
	setLive(key, l, liveFigures(record.Outcome, record.Sum()), modelled)
	for c := range key.Containers {
		setLive(&key.Containers[c], l, liveFigures(record.Outcome.Only(c), record.Containers[c]), modelled.Only(c))
	}
	for p, pool := range record.Outcome.Pools {
		if pool.Members != nil {
			measured := liveFigures(record.Outcome.OnlyPool(p), record.SumOf(pool.Members))
			setLive(key.Database, l, measured, modelled.OnlyPool(p))
		}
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
		own := result.OperationOf(key, op.Name)
		measured.ByOperation[i].MayBeStale = own != nil && own.MayBeStale
	}
	key.Figures = measured
	key.LongRun = nil
	key.Predicted = beside
}

func liveFigures(measured *outcome.Outcome, record observed.ContainerRecord) result.Figures {
	figures := Figures(measured)
	figures.Wire = record.Wire
	figures.ServerTime = new(latency(record.ServerTime))
	return figures
}
