package live

import (
	"cosmos-loadgen/loadgen/internal/account"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/keys"
	"cosmos-loadgen/loadgen/internal/measure"
	"cosmos-loadgen/loadgen/internal/payload"
	"cosmos-loadgen/loadgen/internal/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// flight is one operation under one key. Its lookups go together, and once they have all ended the other legs do.
type flight struct {
	lane *lane
	op   *traffic.Op
	// access is the router's, and holds only until launch.
	access *keys.Access
	ticket measure.Ticket
	calls  []call
	legs   []leg
	// lookups and pending count the legs of each stage that have not ended.
	lookups, pending int
	outcome          measure.Outcome
	// missable marks an operation whose item may rightly be absent.
	missable bool
	// started marks one that has made a request, and abandoned one that the run's end cut short.
	started, abandoned bool
}

// call is one step of a flight, at all its partitions.
type call struct {
	actions []traffic.Action
	// key is the key value, where the step names exactly one.
	key          []cosmos.Value
	lookup, full bool
	// legs counts those that have not ended, and results what they have found.
	legs, results int
	// carrier is the one leg whose requests the governor forwards.
	carrier *leg
}

func (l *lane) newFlight(op *traffic.Op) *flight {
	access := l.router.Route(op)
	access.Place(l.Tally.Layout.Ranges)
	f := &flight{lane: l, op: op, access: access, calls: make([]call, len(access.Steps)), legs: make([]leg, 0, len(access.Visits))}
	for i := range access.Steps {
		step, c := &access.Steps[i], &f.calls[i]
		*c = call{actions: op.Actions, lookup: step.Lookup, full: step.Full, legs: len(step.Visits)}
		request := account.Request{Batch: step.Action == keys.WholeBatch}
		if !request.Batch {
			c.actions = op.Actions[step.Action : step.Action+1]
		}
		if payload.NamesOneValue(step) {
			c.key = cosmos.Decode(step.Names[0].Encoded)
			request.Key = payload.KeyHeader(c.key)
		}
		if step.Scope != cosmos.ScopeItem {
			request.Query = l.writer.Query(op, step)
		}
		for _, visit := range step.Visits {
			if request.Key == "" {
				request.Range = l.rangeOf(step, visit.Partition)
			}
			f.legs = append(f.legs, leg{flight: f, call: c, Visit: visit, request: request})
		}
		if step.Lookup {
			f.lookups += len(step.Visits)
		}
	}
	f.pending = len(f.legs) - f.lookups
	return f
}

// rangeOf returns the id of the server's range for a query's visit. The governor's partitions are not the server's,
// so there it is the range that is likeliest to hold a match.
func (l *lane) rangeOf(step *keys.Step, partition int) string {
	switch ranges := l.container.Ranges; {
	case !l.run.Governed:
	case step.Gathered:
		partition = ranges.Find(step.Home)
	case len(step.Targets) > 0:
		partition = ranges.Find(step.Targets[0])
	default:
		partition = ranges.Find(l.Tally.Layout.Ranges[partition])
	}
	return l.container.RangeIDs[partition]
}

func (f *flight) launch() {
	l := f.lane
	l.run.flights.Add(1)
	l.mutex.Lock()
	if f.ticket, f.access = l.Tally.Begin(f.op, f.access), nil; f.ticket.Measured() {
		l.Scheduled++
	}
	for i := range f.op.Actions {
		action := &f.op.Actions[i]
		if action.Remembered && l.run.Governed {
			l.unwritten[action.Item.Identity()] = true
		}
		f.missable = f.missable || l.mayMiss(action)
	}
	lookups := f.lookups > 0
	l.mutex.Unlock()
	f.send(lookups)
}

func (l *lane) mayMiss(action *traffic.Action) bool {
	switch item := &action.Item; {
	case action.Inserts:
		return false
	case l.writer.MayRepeat(item):
		return true // a delete of its double may have removed it
	case l.run.Governed:
		return l.unwritten[item.Identity()]
	default:
		return !item.Stored() // its create may be another shard's, or not have reached this replica yet
	}
}

// send begins the lookups, or the other legs.
func (f *flight) send(lookups bool) {
	for i := range f.legs {
		if f.legs[i].call.lookup == lookups {
			f.lane.run.submit(&f.legs[i])
		}
	}
}

// land ends a leg, and with the last one its stage or its operation. It reports whether the second stage is now due.
func (f *flight) land(g *leg, outcome measure.Outcome) (secondStage bool) {
	f.outcome = max(f.outcome, outcome)
	if g.call.legs--; g.call.lookup {
		if f.lookups--; f.lookups > 0 {
			return false
		}
		if f.pending > 0 && f.outcome == measure.Succeeded {
			return true
		}
	} else if f.pending--; f.pending > 0 {
		return false
	}
	f.finish()
	return false
}

func (f *flight) finish() {
	l := f.lane
	defer l.run.flights.Done()
	if !l.run.Governed {
		f.recharge()
	}
	if f.abandoned {
		return
	}
	l.Tally.End(f.ticket, l.run.now(), f.outcome)
	for i := range f.op.Actions {
		if action := &f.op.Actions[i]; action.Remembered && f.outcome == measure.Succeeded {
			delete(l.unwritten, action.Item.Identity())
		}
	}
}

// chargeRate sums the server's charges for an operation's served legs, and our estimates of the same.
type chargeRate struct{ charged, estimated float64 }

// recharge replaces the estimates in the tally's demand by the server's charges. A leg that was never served counts
// as its estimate, corrected by the rate of those that were.
func (f *flight) recharge() {
	rate := &f.lane.rates[f.op.Operation]
	for i := range f.legs {
		g := &f.legs[i]
		estimate, charge := float64(g.Pages)*g.RU, g.charged
		switch {
		case g.served:
			rate.charged, rate.estimated = rate.charged+charge, rate.estimated+estimate
		case rate.estimated > 0:
			charge = max(charge, estimate*rate.charged/rate.estimated)
		default:
			charge = max(charge, estimate)
		}
		f.lane.Tally.Recharge(f.ticket, g.Partition, charge-estimate)
	}
}

// needsItem reports whether a lookup that finds nothing stops its operation. An upsert just inserts.
func (c *call) needsItem() bool { return c.lookup && c.actions[0].Kind != scenario.Upsert }
