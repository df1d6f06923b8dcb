// Package model runs a stream of operations against the service's rules in virtual time. The same seed gives the same
// figures on any number of cores, since each run has one goroutine and every draw is keyed.
//
// It leaves out the network, the client's own limits, splits that happen during a run, and whatever else makes real
// latency grow with load: a request that is not throttled takes the service's documented time.
package model

import (
	"context"
	"errors"
	"math"
	"time"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/draw"
	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Trial is one run of one key.
type Trial struct {
	Candidate *keys.Candidate
	// Layout's Scale multiplies the arrival rate too.
	Layout cosmos.Layout
	Load   float64
	// A Brief run can be judged but not reported.
	Brief bool
	// Progress, if set, is told now and then what share of the schedule has run.
	Progress func(share float64)
}

// maxWaiting bounds the memory of requests that wait for a retry or a next page.
const maxWaiting = 2_000_000

// ErrOverwhelmed ends a run that has more requests waiting than the model holds.
var ErrOverwhelmed = errors.New("over 2,000,000 requests are waiting at once, far more than the container can serve; " +
	"lower the load or client.retries")

// checkEvery is how many requests pass between looks at the context.
const checkEvery = 1 << 14

// Run runs the trial and returns what it counted and how far it came. Both hold after an error too.
func Run(ctx context.Context, trial Trial) (*measure.Tally, time.Duration, error) {
	c := trial.Candidate
	pace := traffic.Pace{Load: trial.Load, Scale: trial.Layout.Scale}
	schedule, newTally := c.Source.Schedule(pace), measure.New
	if trial.Brief {
		newTally = measure.NewBrief
	}
	r := &run{
		ctx: ctx, trial: trial, tally: newTally(c.Scenario, schedule, trial.Layout), budgets: trial.Layout.NewBudgets(),
		key: draw.Key(draw.Purpose("latency")).For(c.Scenario.Seed), duration: schedule.Duration(),
		unwritten: newUnwritten(c.Scenario),
	}
	// One flight serves every operation that does not wait.
	r.idle = append(traffic.Scratch[*flight](), &flight{legs: traffic.Scratch[leg]()})
	stream, err := c.Source.Open(pace)
	if err != nil {
		return r.tally, 0, err
	}
	router := c.NewRouter()
	op := traffic.Op{Actions: traffic.Scratch[traffic.Action]()}
	for r.err == nil && stream.Next(&op) {
		r.runUntil(op.At)
		access := router.Route(&op)
		access.Place(trial.Layout.Ranges)
		r.start(&op, access)
	}
	if r.err = errors.Join(r.err, stream.Close()); r.err != nil {
		return r.tally, op.At, r.err
	}
	r.runUntil(math.MaxInt64)
	return r.tally, r.duration, r.err
}

type run struct {
	ctx      context.Context
	trial    Trial
	tally    *measure.Tally
	budgets  []cosmos.Budget
	key      draw.Key
	duration time.Duration

	queue     eventQueue
	idle      []*flight
	unwritten unwritten
	// held counts the legs of all operations in flight.
	held     int
	requests int
	err      error
}

func (r *run) runUntil(now time.Duration) {
	for len(r.queue) > 0 && r.queue[0].at <= now && r.err == nil {
		next := r.queue.pop()
		r.send(next.flight, next.leg, next.at)
	}
}

func (r *run) check(now time.Duration) {
	if r.err = r.ctx.Err(); r.held > maxWaiting {
		r.err = ErrOverwhelmed
	}
	if r.trial.Progress != nil {
		r.trial.Progress(min(1, float64(now)/float64(r.duration)))
	}
}
