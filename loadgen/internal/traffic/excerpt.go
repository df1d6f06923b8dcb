package traffic

import "time"

// excerpt plays a share of the rows in a stretch of a trace, from all over it, in that share of its time.
type excerpt struct {
	Source
	from, length time.Duration
	share        float64
	// rows is how many the stretch has, or 0 where it is the whole trace.
	rows int
}

func (e *excerpt) thinned(pace Pace) Pace {
	return Pace{Load: pace.Load, Scale: pace.Scale * e.share}
}

func (e *excerpt) Schedule(pace Pace) Schedule {
	pace = e.thinned(pace)
	span := e.Source.Schedule(pace)[0]
	if e.rows > 0 {
		span.End = e.length
		span.Operations = float64(e.rows) * min(1, pace.Scale)
	}
	span.End = shorten(span.End, e.share)
	return Schedule{span}
}

func (e *excerpt) Open(pace Pace) (Stream, error) {
	whole, err := e.Source.Open(e.thinned(pace))
	if err != nil {
		return nil, err
	}
	return &excerptStream{excerpt: e, Stream: whole, end: e.Schedule(pace).Duration()}, nil
}

type excerptStream struct {
	*excerpt
	Stream
	end time.Duration
	seq uint64
}

func (s *excerptStream) Next(op *Op) bool {
	for s.Stream.Next(op) {
		if elapsed := op.At - s.from; elapsed >= 0 {
			op.At = min(shorten(elapsed, s.share), s.end-1)
			op.Seq = s.seq
			s.seq++
			return elapsed < s.length
		}
	}
	return false
}
