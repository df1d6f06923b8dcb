package demand

import (
	"math"
	"slices"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/traffic"
)

const (
	// A ramp's figures are summed over this many equal steps.
	rampSteps = 24
	// A load whose windows cover more periods at some times than at others is summed over this many at least.
	clockSteps = 120
)

// Expect returns the counts that a run can expect, with each phase at its long-run rates. The scenario must not be a
// trace, which is always replayed. It follows so many operations for their routes.
func Expect(d *design.Design, profiles []Profile, routed int) *outcome.Outcome {
	e := expect(d, profiles)
	e.addRoutes(routed)
	return e.finish()
}

// ExpectCounts is Expect without the routes and the hottest values, which take a sample of their own.
func ExpectCounts(d *design.Design, profiles []Profile) *outcome.Outcome {
	return expect(d, profiles).finish()
}

func expect(d *design.Design, profiles []Profile) *expectation {
	e := &expectation{design: d, profiles: profiles}
	e.expected = make([]float64, len(d.Scenario.Operations))
	e.reached = list.Map(d.Containers, func(*design.Container) []float64 { return make([]float64, len(e.expected)) })
	schedule := traffic.Schedule(list.Map(e.phases(), func(ph phase) traffic.Span { return ph.Span }))
	e.outcome = outcome.For(d, schedule, outcome.NewByPhase)
	for i := range schedule {
		e.addPhase(i)
	}
	return e
}

func (e *expectation) finish() *outcome.Outcome {
	e.outcome.Expected = true
	return e.outcome.Finish(e.outcome.Schedule.Duration())
}

// expectation fills a design's outcome with expected counts.
type expectation struct {
	design   *design.Design
	profiles []Profile
	outcome  *outcome.Outcome
	// expected counts each operation so far.
	expected []float64
	// reached counts those of them that each container has had.
	reached [][]float64
	// met holds the alignments that the run's clock has met so far, the last of which is the current one.
	met []*metAlignment
	*metAlignment
}

// metAlignment is the pools at one alignment each, and how many of each mix's operations met them so.
type metAlignment struct {
	*together
	alignments []int
	counts     [][]float64
}

func (e *expectation) phases() []phase { return e.profiles[0].(alignedProfile)[0].phases }

// moveTo makes the alignments of some time into the run the current ones.
func (e *expectation) moveTo(at time.Duration) {
	var alignments []int
	for i, pool := range e.design.Pools {
		own := list.Map(e.profiles[i].(alignedProfile), func(p *mixProfile) design.Alignment { return p.when })
		alignments = append(alignments, pool.AlignmentAt(own, pool.Scenario.Start.Add(at)))
	}
	place := slices.IndexFunc(e.met, func(met *metAlignment) bool { return slices.Equal(met.alignments, alignments) })
	if place < 0 {
		place = len(e.met)
		placed := placeTogether(e.design, e.profiles, alignments)
		counts := list.Map(placed.moments[0].mixes, func(*mix) []float64 { return make([]float64, len(e.expected)) })
		e.met = append(e.met, &metAlignment{together: placed, alignments: alignments, counts: counts})
	}
	e.metAlignment = e.met[place]
}

func whole(x float64) int64 { return int64(math.Round(x)) }

// stepsOf is how many parts of a phase are worked out, each as a steady load.
func (e *expectation) stepsOf(ph *phase) time.Duration {
	aligns := slices.ContainsFunc(e.profiles, func(p Profile) bool { return len(p.(alignedProfile)) > 1 })
	switch {
	case ph.Spike:
		return 1
	case aligns && ph.length() > time.Minute:
		return time.Duration(max(rampSteps, clockSteps/len(e.phases())))
	case !ph.ramps():
		return 1
	default:
		return rampSteps
	}
}

func (e *expectation) addPhase(i int) {
	ph := &e.phases()[i]
	steps := e.stepsOf(ph)
	length := ph.length() / steps
	for step := range steps {
		// A point that moves through the steps keeps them from meeting each period at the same place.
		_, within := math.Modf(0.5 + math.Phi*float64(i+int(step)))
		start := ph.Start + step*length
		e.moveTo(start + time.Duration(within*float64(length)))
		for _, m := range e.moments {
			if ph.Spike {
				m.meetSpike(i, meanLuck)
			} else {
				m.meetSteady(i, (float64(step)+0.5)/float64(steps))
				m.settleLookups()
			}
			for _, c := range m.pool.Containers {
				t := e.outcome.Containers[c.Index()]
				m.at(c).addRequests(t, start, length)
				if c.IsCopy() {
					m.addLag(t, length)
				}
			}
		}
		for operation := 0; operation < len(ph.from) && !ph.Warmup; operation++ {
			count := e.moments[0].sent[lookupRow(operation)] * length.Seconds()
			e.counts[ph.mix][operation] += count
			// A rare operation comes in only some of the steps.
			before := e.expected[operation]
			e.expected[operation] += count
			e.addEnds(i, operation, math.Round(e.expected[operation])-math.Round(before))
		}
	}
}

// addRequests counts the moment's requests as lasting so long.
func (m *moment) addRequests(t *outcome.Tally, start, length time.Duration) {
	seconds := length.Seconds()
	window := t.WindowOf(m.index)
	var requestsPerSecond, throttledPerSecond float64
	for row := range m.sent {
		operation := operationOf(row)
		for partition, at := range m.flowsOf(row) {
			requestsPerSecond += at.requests
			throttledPerSecond += at.throttled
			t.Detail.Timeline.SpreadDemand(partition, start, length, at.demandRU)
			if window != nil {
				t.AddRequests(window, operation, partition, outcome.Requests{
					All: whole(at.requests * seconds), Throttled: whole(at.throttled * seconds),
					DemandRU: at.demandRU * seconds, ServedRU: at.servedRU * seconds, Async: row == asyncRow(operation),
				})
			}
		}
	}
	t.Detail.Timeline.SpreadRequests(start, length, requestsPerSecond, throttledPerSecond)
}

// addLag lets a copy's lag build up evenly through the phase.
func (m *moment) addLag(t *outcome.Tally, length time.Duration) {
	const lagSteps = 100
	window := t.WindowOf(m.index)
	for step, lag := time.Duration(1), m.lag(); step <= lagSteps && lag > 0 && window != nil; step++ {
		t.AddLag(window, max(lag/lagSteps*step, cosmos.ServiceTime(0.5, true)), whole(length.Seconds())+1)
	}
}

// mixOverRun is the phase's mix for an operation. In a run that outlasts its few recent items, others take their place.
func (m *moment) mixOverRun(operation int) *mix {
	typical := m.mixes[m.phase.mix]
	if fewFor := typical.operations[operation].fewFor; fewFor == 0 || fewFor >= m.phases[len(m.phases)-1].End {
		return typical
	}
	return m.inTurn()[m.phase.mix]
}

// flowsOf returns a row's flow at each partition. A few recent items are throttled as the few that they are, but their
// flow is shared out as it falls over the run.
func (m *moment) flowsOf(row int) []rowFlow {
	operation, flows := operationOf(row), make([]rowFlow, len(m.stage(row)))
	var all rowFlow
	for partition := range flows {
		own := m.flowAt(row, partition)
		flows[partition] = own
		all.requests += own.requests
		all.throttled += own.throttled
		all.demandRU += own.demandRU
		all.servedRU += own.servedRU
	}
	overRun := m.mixOverRun(operation)
	if overRun == m.mixes[m.phase.mix] {
		return flows
	}
	inTurn := overRun.placed(m.where)[row]
	var total stageLoad
	for i := range inTurn {
		total.add(&inTurn[i], 1)
	}
	if total.requests == 0 {
		return flows
	}
	sent, served := m.sent[lookupRow(operation)], 1.0
	if all.demandRU > 0 {
		served = all.servedRU / all.demandRU
	} else {
		all.requests = total.requests * sent // none of the few lies in this container
	}
	flows = make([]rowFlow, len(inTurn))
	for partition, at := range inTurn {
		// The items that come in turn may be larger or smaller than the few.
		requests := at.requests / total.requests
		flows[partition] = rowFlow{
			requests: all.requests * requests, throttled: all.throttled * requests,
			demandRU: at.ru * sent, servedRU: at.ru * sent * served,
		}
	}
	return flows
}

// addEnds counts so many of an operation, and records how long they take.
func (e *expectation) addEnds(phase, operation int, count float64) {
	if count == 0 {
		return
	}
	t, base := e.outcome.Tally, e.baseLatency(operation)
	window := t.WindowOf(phase)
	failed := whole(count * e.failed(operation))
	successes := whole(count) - failed
	window.Operations[operation].Add(outcome.Counts{Operations: whole(count), Failed: failed})
	for _, m := range e.moments {
		for i, own := range m.mixOverRun(operation).operations[operation].members {
			e.addReached(m.pool.Containers[i].Index(), phase, operation, count, own)
		}
	}
	outcome.RecordMany(t.Detail.Failures, e.timeToFail(), failed)

	recorded := int64(0)
	recordUpTo := func(share, quantile float64, wait time.Duration) {
		if more := whole(share*float64(successes)) - recorded; more > 0 {
			t.Detail.AddSuccesses(operation, window.Phase, base.at(quantile)+wait, more)
			recorded += more
		}
	}
	undelayed := 1 - e.waitsLonger(operation, 0)
	for upTo, middle := range quantileSteps {
		recordUpTo(upTo*undelayed, middle, 0)
	}
	for bucket := 0; recorded < successes; bucket++ {
		upTo := 1.0
		if bucket+1 < waitBuckets {
			upTo -= e.waitsLonger(operation, waitEdge(bucket+1))
		}
		recordUpTo(upTo, 0.5, (waitEdge(bucket)+waitEdge(bucket+1))/2)
	}
	for _, stage := range base {
		served, last := float64(successes)*stage.legs*stage.pages, int64(0)
		for upTo, middle := range quantileSteps {
			if more := whole(upTo*served) - last; more > 0 {
				outcome.RecordMany(t.Detail.Service, cosmos.ServiceTime(middle, stage.write), more)
				last += more
			}
		}
	}
}

// addReached counts a container's part of so many of an operation.
func (e *expectation) addReached(container, phase, operation int, count float64, own memberMix) {
	t := e.outcome.Containers[container]
	if full := whole(count * own.full); full > 0 {
		t.Errors[outcome.CausePartitionFull] += full
	}
	if t != e.outcome.Tally {
		// A container that few of a step's operations reach must not lose them all to rounding.
		reached := &e.reached[container][operation]
		before := *reached
		*reached += count * own.reaches
		t.WindowOf(phase).Operations[operation].Operations += whole(*reached) - whole(before)
	}
}

// quantileSteps yields steps that grow finer toward the tail: where each ends, and its middle.
func quantileSteps(yield func(upTo, middle float64) bool) {
	const steps, perHalving = 200, 16
	at := func(step float64) float64 { return 1 - math.Exp2(-step/perHalving) }
	for step := 1.0; step < steps; step++ {
		if !yield(at(step), at(step-0.5)) {
			return
		}
	}
	yield(1, at(steps))
}

// timeToFail is how long a request takes to be given up, at the partition where most are.
func (e *expectation) timeToFail() time.Duration {
	var worst throttleOdds
	for _, m := range e.moments {
		for _, f := range m.odds {
			if f.failed > worst.failed {
				worst = f
			}
		}
	}
	if worst.waits == nil {
		return cosmos.RefusalTime(0.5)
	}
	return worst.waits.toFail + cosmos.RefusalTime(0.5)
}
