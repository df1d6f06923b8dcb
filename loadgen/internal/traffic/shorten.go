package traffic

import (
	"math"
	"time"
)

// Shortened returns a source whose phases last a share of their time, at their own rates.
func Shortened(source Source, share float64) Source {
	g, generated := source.(*generator)
	if !generated {
		return &held{Source: &condensed{Source: source, share: share}}
	}
	// The clock keeps its speed, so that a value made of the time stays hot for as long as it really would.
	short := g.excerpt()
	for i, phase := range short.scenario.Phases {
		short.scenario.Phases[i].Duration = max(time.Microsecond, shorten(phase.Duration, share))
	}
	return short
}

func shorten(d time.Duration, share float64) time.Duration {
	return time.Duration(math.Round(float64(d) * share))
}

// condensed plays a share of a trace's rows, from all over it, in that share of its time.
type condensed struct {
	Source
	share float64
}

func (c *condensed) thinned(pace Pace) Pace {
	return Pace{Load: pace.Load, Scale: pace.Scale * c.share}
}

func (c *condensed) Schedule(pace Pace) Schedule {
	schedule := c.Source.Schedule(c.thinned(pace))
	for i := range schedule {
		span := &schedule[i]
		span.Start = shorten(span.Start, c.share)
		span.End = shorten(span.End, c.share)
	}
	return schedule
}

func (c *condensed) Open(pace Pace) (Stream, error) {
	thinned, err := c.Source.Open(c.thinned(pace))
	if err != nil {
		return nil, err
	}
	return &compressedStream{Stream: thinned, share: c.share, end: c.Schedule(pace).Duration()}, nil
}

// compressedStream brings each operation forward to a share of its time.
type compressedStream struct {
	Stream
	share float64
	end   time.Duration
}

func (s *compressedStream) Next(op *Op) bool {
	if !s.Stream.Next(op) {
		return false
	}
	op.At = min(shorten(op.At, s.share), s.end-1)
	return true
}
