package session

import (
	"context"
	"time"

	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// longestWhole is the longest job that is played whole unasked.
const longestWhole = 10 * time.Minute

// Part is what a live run plays of a job. Loading, the scale, the model beside the run and the estimates all follow it.
type Part struct {
	// Job has the part's stream in place of the whole.
	*job.Job
	// Played is nil where the part is the whole.
	Played traffic.Schedule
	// Busiest marks a part that is the job's busiest stretches, and not all of it in proportion.
	Busiest bool
	// Share is of the whole job's operations.
	Share float64
}

// partOf chooses what the server is sent of a job. A server that throttles gives the verdict, so it gets the whole.
func (s *Session) partOf(ctx context.Context, j *job.Job) (Part, error) {
	switch whole := j.Schedule().Duration(); {
	case s.Length > 0 && s.Length < whole:
		return partFrom(j, traffic.Shortened(j.Source, float64(s.Length)/float64(whole))), nil
	case s.Length == 0 && s.Governed && whole > longestWhole:
		busiest, err := traffic.Busiest(ctx, j.Source, j.Load)
		if err != nil {
			return Part{}, err
		}
		part := partFrom(j, busiest)
		part.Busiest = true
		return part, nil
	default:
		return Part{Job: j, Share: 1}, nil
	}
}

func partFrom(j *job.Job, source traffic.Source) Part {
	short := j.WithSource(source)
	played := short.Schedule()
	return Part{Job: short, Played: played, Share: played.Operations() / max(1, j.Schedule().Operations())}
}
