package job

import (
	"time"

	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/observed"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/indexing"
	"cosmos-loadgen/loadgen/internal/study/migration"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Run is all that has happened to a job.
type Run struct {
	*Job
	// Studies holds one for each design, also after Err, which is what stopped the model.
	Studies []*study.Study
	Err     error
	// Migrations holds, by a failing design's name, the move to the model's best one.
	Migrations map[string]*migration.Plan
	// Flips are the guesses that would unseat the model's best design.
	Flips   []result.Flip
	WhatIfs []result.WhatIf
	// OtherMode is nil unless another billing mode costs a tenth less than the model's best plan.
	OtherMode *result.OtherMode
	// Reviews holds, by a design's name, how its indexes serve it. Warnings are about the traffic, under any design.
	Reviews  map[string]*indexing.Review
	Warnings []note.Note

	// Live is nil unless a server was measured. Cut is what ended the run early once the model was done.
	Live *Live
	Cut  error
	// Note, if set, says why there was no live run, or none yet.
	Note *note.Note
	// SkippedLater counts the later scenarios whose live runs this one's failure cost.
	SkippedLater int
}

// Server says where a live run's requests go.
type Server struct {
	// Endpoint is a URL without secrets. Without one the server is the emulator that Image starts.
	Endpoint       string
	Image, Release string
	// Governed takes 429s and charges from the service's rules, and not from the server.
	Governed bool
	// Scale multiplies the live rates and budgets. At 0 it is fitted to the server's speed.
	Scale float64
	// Database, if set, holds existing containers, which are named as the keys are unless Containers says otherwise.
	// Without it each job gets a database of its own.
	Database   string
	Containers map[string]string
	Shard      observed.Shard
}

// Live is what a server did with a job.
type Live struct {
	// Server has the scale that the run used.
	Server
	StartedAt time.Time
	// Played is the schedule of a run that was shorter than the job, or nil.
	Played traffic.Schedule
	// Busiest says that Played is the busiest stretches, and not the whole in proportion.
	Busiest bool
	Record  *observed.Record
	// Modelled holds the model's outcome for the same stream and layouts. It is nil where the run was cut short.
	Modelled []*outcome.Outcome
}

// Decides reports whether the server's figures replace the model's verdict. Only a server that throttled the whole
// scenario can. l may be nil.
func (l *Live) Decides() bool { return l != nil && !l.Governed && l.Played == nil }

// IsShard reports whether the run sent only a part of the stream, too little to be judged. l may be nil.
func (l *Live) IsShard() bool { return l != nil && l.Shard.Count > 0 }

// Complete reports whether nothing cut the run short.
func (r *Run) Complete() bool { return r.Err == nil && r.Cut == nil }

// Invalid says why the live figures decide nothing, if that is so.
func (r *Run) Invalid() []note.Note {
	if r.Live == nil {
		return nil
	}
	return r.Live.Record.Problems(r.Complete())
}

// Verdict judges the designs by what is known so far.
func (r *Run) Verdict() judge.Verdict {
	entries := study.Entries(r.Studies)
	for i := range entries {
		entry := &entries[i]
		switch {
		case r.Live.IsShard():
			entry.Unfinished = true
		case r.Live.Decides():
			entry.Measure(r.Live.Record.Designs[i].Outcome)
			entry.Unfinished = !r.Complete() || len(r.Invalid()) > 0
		}
	}
	return judge.Decide(entries)
}
