package design

import (
	"math"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// dataOf returns all of a scenario's items over time.
func dataOf(s *scenario.Scenario, source traffic.Source) *traffic.Data {
	return source.Data(s, func(operation int, day *traffic.Stored) traffic.Found {
		return foundOn(s, operation, day)
	})
}

// Stored is the container's data on the design's day.
func (d *Design) Stored() *traffic.Stored { return d.stored }

// StoredItems is how many items the design holds.
func (d *Design) StoredItems() float64 { return d.stored.Items }

// StoredBytes is their size.
func (d *Design) StoredBytes() float64 { return d.stored.Bytes }

// Supposing returns a container as it would be under another growth.
func (d *Design) Supposing(growth *scenario.Growth) *Design {
	written, source := d.Written()
	supposed := *written
	supposed.Growth = growth
	if d.plan == nil {
		return New(&supposed, source, d.Key)
	}
	p := &plan{Design: d.plan.Design, written: &supposed, source: source}
	return p.newContainer(d.index, dataOf(supposed.Under(p.Design), source))
}

func (d *Design) samplePositions() []cosmos.Position {
	const perPartition, least, most = 400, 20_000, 1_000_000
	namer, whole := d.NewNamer(), d.keyFields().whole
	samples := min(max(least, perPartition*cosmos.StoragePartitions(d.StoredBytes())), most)
	positions := make([]cosmos.Position, 0, samples+len(d.stored.Present))
	d.stored.Sample(samples, func(item *traffic.Item, _ float64) {
		if d.stored.Fits(item, whole) {
			positions = append(positions, namer.Position(item))
		}
	})
	cosmos.SortPositions(positions)
	return positions
}

// Notes adds to a completed scenario's own where a stated per_day is at odds with its load.
func Notes(s *scenario.Scenario, source traffic.Source) []note.Note {
	const far = 2
	if s.Growth == nil || s.Growth.Basis != scenario.Stated {
		return s.Notes
	}
	stated, daily, days := s.Growth.PerDay, dataOf(s, source).NetPerDay(), s.MeasuredDays()
	var atOdds []note.Note
	switch {
	case days >= 1 && (stated > far*daily || stated < daily/far):
		atOdds = append(atOdds, note.DayAtOdds.With(format.Count(daily), format.Count(stated)))
	case days < 1 && stated < math.Round(daily*days):
		atOdds = append(atOdds, note.RunAtOdds.With(format.Days(days), format.Count(daily*days), format.Count(stated)))
	}
	return append(atOdds, s.Notes...)
}
