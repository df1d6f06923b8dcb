package model

import (
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/draw"
	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/loadgen/internal/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// flight is an operation that has begun. Its lookups go together, and once they have all ended the other legs do.
type flight struct {
	ticket measure.Ticket
	key    draw.Key
	legs   []leg
	// lookups and pending count the legs of each stage that have not ended.
	lookups, pending int
	end              time.Duration
	outcome          measure.Outcome
	// writes are the new items that a later operation may pick.
	writes []draw.Key
	// delayed marks a flight whose writes are in the run's unwritten set.
	delayed bool
}

// leg is the requests that one step makes at one partition.
type leg struct {
	cosmos.Visit
	backoff             cosmos.Backoff
	lookup, write, full bool
}

func (r *run) start(op *traffic.Op, access *keys.Access) {
	var f *flight
	if last := len(r.idle) - 1; last >= 0 {
		f, r.idle = r.idle[last], r.idle[:last]
	} else {
		f = new(flight)
	}
	*f = flight{ticket: r.tally.Begin(op, access), key: r.key.For(op.Seq), legs: f.legs[:0], writes: f.writes[:0]}
	kind := r.trial.Candidate.Scenario.Operations[op.Operation].Kind
	for i := range access.Steps {
		step := &access.Steps[i]
		write := step.Scope == cosmos.ScopeItem && kind != scenario.Read
		for _, visit := range step.Visits {
			f.legs = append(f.legs, leg{Visit: visit, lookup: step.Lookup, write: write, full: step.Full})
		}
		if step.Lookup {
			f.lookups += len(step.Visits)
		}
	}
	for i := range op.Actions {
		switch action := &op.Actions[i]; {
		case action.Remembered:
			f.writes = append(f.writes, action.Item.Identity())
		case r.unwritten.misses(action):
			f.outcome = measure.Missed
		}
	}
	f.pending = len(f.legs) - f.lookups
	r.held += len(f.legs)
	first := f.lookups > 0
	for i := range f.legs {
		if f.legs[i].lookup == first {
			r.send(f, i, op.At)
		}
	}
}

// send makes one request of a leg.
func (r *run) send(f *flight, index int, now time.Duration) {
	if r.requests++; r.requests%checkEvery == 0 && r.err == nil {
		r.check(now)
	}
	l := &f.legs[index]
	f.key = f.key.For(0)
	if l.full {
		r.tally.Errored(f.ticket, now, l.Partition, measure.CausePartitionFull)
		r.unwritten.add(f, now)
		r.land(f, l, now+refusalTime(f.key), measure.Failed)
		return
	}
	wait, admitted := r.budgets[l.Partition].Admit(now, l.RU)
	if !admitted {
		r.tally.Throttled(f.ticket, now, l.Partition)
		r.unwritten.add(f, now)
		if now += refusalTime(f.key); l.backoff.Retry(r.trial.Candidate.Scenario.Client, wait) {
			r.queue.push(event{now + wait, f, index})
		} else {
			r.land(f, l, now, measure.Failed)
		}
		return
	}
	took := serviceTime(f.key, l.write)
	r.tally.Served(f.ticket, now, l.Partition, l.RU, took)
	if l.Pages--; l.Pages > 0 {
		l.backoff = cosmos.Backoff{}
		r.queue.push(event{now + took, f, index})
		return
	}
	r.land(f, l, now+took, measure.Succeeded)
}

// land ends a leg, and with the last one its stage or its operation.
func (r *run) land(f *flight, l *leg, at time.Duration, outcome measure.Outcome) {
	f.end, f.outcome = max(f.end, at), max(f.outcome, outcome)
	if !l.lookup {
		if f.pending--; f.pending == 0 {
			r.finish(f)
		}
		return
	}
	if f.lookups--; f.lookups > 0 {
		return
	}
	if f.pending == 0 || f.outcome != measure.Succeeded {
		r.finish(f)
		return
	}
	for i := range f.legs {
		if !f.legs[i].lookup {
			r.queue.push(event{f.end, f, i})
		}
	}
}

func (r *run) finish(f *flight) {
	r.tally.End(f.ticket, f.end, f.outcome)
	if f.delayed && f.outcome != measure.Failed {
		r.unwritten.remove(f)
	}
	r.held -= len(f.legs)
	r.idle = append(r.idle, f)
}
