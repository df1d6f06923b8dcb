package keys

import (
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/reports"
)

// Access is one operation under one key. Its slices belong to the Router, until that routes the next operation.
type Access struct {
	Route reports.Route
	Steps []Step
	// Visits is filled in by Place.
	Visits []cosmos.Visit
}

// WholeBatch is the Action of a step that sends all of an operation's actions as one transactional batch.
const WholeBatch = -1

// Step is one call of an access. Lookups go first, together; then the other steps go, together.
type Step struct {
	cosmos.Call
	// Names spells the call's Targets.
	Names []Name
	// Action is an index into the operation's Actions, or WholeBatch.
	Action int
	// A Lookup is a query that finds the action's item by its id. For a read, nothing follows it.
	Lookup bool
	// Full marks a write to a logical partition that holds 20 GB already.
	Full bool
	// Visits is the step's part of Access.Visits.
	Visits []cosmos.Visit
}

// Place works out the partitions that each step goes to, and what they charge.
func (a *Access) Place(ranges cosmos.Ranges) {
	a.Visits = a.Visits[:0]
	for i := range a.Steps {
		start := len(a.Visits)
		a.Visits = ranges.AppendVisits(a.Visits, &a.Steps[i].Call)
		a.Steps[i].Visits = a.Visits[start:]
	}
}

// FansOut reports whether a placed access goes to more than one partition.
func (a *Access) FansOut() bool {
	for _, visit := range a.Visits[1:] {
		if visit.Partition != a.Visits[0].Partition {
			return true
		}
	}
	return false
}

// Charge is the first-attempt RU of a placed step.
func (s *Step) Charge() float64 {
	sum := 0.0
	for _, visit := range s.Visits {
		sum += float64(visit.Pages) * visit.RU
	}
	return sum
}
