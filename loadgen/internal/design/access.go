package design

import (
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Access is one operation under one key. Its slices belong to the Router, until that routes the next operation.
type Access struct {
	Route result.Route
	Calls []Call
	// Planned marks one whose calls come from several requests.
	Planned bool
	// Visits is filled in by Place.
	Visits []cosmos.Visit
}

// WholeBatch is the Action of a call that sends all of an operation's actions as one transactional batch.
const WholeBatch = -1

// Call is one step of an operation at one container. Look-ups go first, together; then the other calls go, together.
type Call struct {
	cosmos.Work
	// Names spells the call's Targets.
	Names []Name
	// HomeName spells the Home of a gathered query.
	HomeName Name
	// Action is an index into the operation's Actions, or WholeBatch.
	Action int
	// A Lookup is a query that finds the action's item by its id. For a read, nothing follows it.
	Lookup bool
	// Full marks a write to a logical partition that holds 20 GB already.
	Full bool
	// Branches counts the alternatives of a query. Assorted marks one whose targets come from several picked items.
	Branches int
	Assorted bool
	// Request is set in a planned access, and Step then counts the steps that go before it.
	Request *Request
	Step    int
	// Container is the index of the one that it goes to, in its design.
	Container int
	// placed, if set, keeps the last visits of a call that is made again and again.
	placed *placedCall
	// Visits is the call's part of Access.Visits.
	Visits []cosmos.Visit
}

// Stage orders an operation's calls. Those of one stage go together, once all the earlier ones have succeeded.
func (c *Call) Stage() int {
	if c.Lookup {
		return 2 * c.Step
	}
	return 2*c.Step + 1
}

// Async reports whether the call goes after the operation has ended.
func (c *Call) Async() bool { return c.Request != nil && c.Request.Async }

// Times is how many calls like it the call stands for.
func (c *Call) Times() float64 {
	if c.Request == nil {
		return 1
	}
	return c.Request.Times
}

// Copies reports whether the call is a copier's, which tries until it is served.
func (c *Call) Copies() bool { return c.Request != nil && c.Request.Role >= ReadsFeed }

// Of returns the operation that the call is for: a step's own, or else the given one.
func (c *Call) Of(op *traffic.Op) *traffic.Op {
	if c.Request != nil {
		return &c.Request.Op
	}
	return op
}

// Place works out the partitions that each call goes to, and what they charge.
func (a *Access) Place(ranges cosmos.Ranges) {
	a.Visits = a.Visits[:0]
	for i := range a.Calls {
		start := len(a.Visits)
		a.Visits = a.Calls[i].appendVisits(a.Visits, ranges)
		a.Calls[i].Visits = a.Visits[start:]
		for j, times := start, a.Calls[i].Times(); times != 1 && j < len(a.Visits); j++ {
			a.Visits[j].RU *= times
		}
	}
}

type placedCall struct {
	ranges cosmos.Ranges
	query  cosmos.Query
	visits []cosmos.Visit
}

func (c *Call) appendVisits(visits []cosmos.Visit, ranges cosmos.Ranges) []cosmos.Visit {
	last := c.placed
	if last == nil {
		return ranges.AppendVisits(visits, &c.Work)
	}
	if !last.ranges.Are(ranges) || last.query != c.Query {
		*last = placedCall{ranges, c.Query, ranges.AppendVisits(last.visits[:0], &c.Work)}
	}
	return append(visits, last.visits...)
}

// Work is about what it took to route the access, in calls.
func (a *Access) Work() (work int) {
	for i := range a.Calls {
		work += max(1, len(a.Calls[i].Targets)/8, a.Calls[i].Branches)
	}
	return work
}

// Reach is how many visits a placed access makes while its caller waits, and how many the widest of its requests does.
func (a *Access) Reach(partitions int) (visits, widest int) {
	if a.Planned {
		for i := range a.Calls {
			if call := &a.Calls[i]; !call.Async() {
				visits += len(call.Visits)
				widest = max(widest, len(call.Visits))
			}
		}
		return visits, widest
	}
	for _, visit := range a.Visits[1:] {
		if visit.Partition != a.Visits[0].Partition {
			visits = min(len(a.Visits), partitions)
			return visits, visits
		}
	}
	return 1, 1
}

// Charge is the first-attempt RU of a placed call.
func (c *Call) Charge() float64 { return list.Sum(c.Visits, cosmos.Visit.Charge) }

// VisitsInTurn is how many of a placed call's visits wait for an earlier one.
func (c *Call) VisitsInTurn() int {
	if c.Query.Parallel == 0 {
		return 0
	}
	return max(0, len(c.Visits)-c.Query.Parallel)
}
