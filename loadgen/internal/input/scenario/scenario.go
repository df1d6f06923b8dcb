// Package scenario turns a scenario file into a checked, typed Scenario. It reports all of a file's errors at once,
// each with its line, so later stages need check nothing. docs/settings.md is the format's reference.
package scenario

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
)

// FormatVersion is the newest scenario format that this release reads.
const FormatVersion = 1

// Day is the unit of growth.
const Day = 24 * time.Hour

// Scenario is a container, its traffic and the keys to compare. Loading ends with traffic.New, which returns it
// complete; nothing changes it after that.
type Scenario struct {
	File string
	Text string
	// Set holds each PATH=VALUE that has changed the file's settings, and with them Text.
	Set []string
	// Digest identifies the settings and the files that they name, whatever the comments and layout.
	Digest      string
	Name        string
	Description string
	Seed        uint64
	Start       time.Time
	Container   Container
	Items       Items
	Operations  []Operation
	// A scenario has either Phases or a Trace.
	Phases []Phase
	Trace  *Trace
	Jobs   []Job
	// Designs holds the keys, and then the designs.
	Designs []*Design
	// Chosen names the key that CI guards, if any.
	Chosen string
	Client cosmos.RetryPolicy
	// Parallel is how many partitions a query asks at once, or 0 for all.
	Parallel int
	Limits   Limits
	// Growth is nil without a projection.
	Growth *Growth
	Prices cosmos.Prices
	// Surcharge is zero but in a what-if.
	Surcharge Surcharge
	// Notes say what was left to a default, what was done to a trace's rows, and which settings may not mean what
	// their writer meant.
	Notes []note.Note
	// Guessed lists the settings that the file marks as guesses.
	Guessed []string
	// Idle is set if there is no traffic to measure, which is an error for all but jobs and planning a copy.
	Idle error

	// root is Text as a tree.
	root *document.Node
}

// Surcharge holds the shares by which some figures are larger than the model has them.
type Surcharge struct {
	Queries, Writes float64
	// Guesses is for the charges and the counts of results that the scenario left to a guess.
	Guesses float64
}

// AutoMode asks for the cheapest mode that serves a design to the horizon.
const AutoMode cosmos.Mode = result.AutoMode

// Container is the container that every key is tried on.
type Container struct {
	// Offer has no throughput if the scenario leaves each design to be sized.
	Offer   cosmos.Offer
	Scaling cosmos.Scaling
	// Ranges are the partitions before any is split by its data, which depends on the key.
	Ranges      cosmos.Ranges
	Consistency cosmos.Consistency
	Account
	// Shared marks one that draws on its database's throughput, which Offer and Ranges then describe.
	Shared bool
	// Auto marks a throughput that is left to sizing in so many words. AutoMode leaves the mode to it too, and Offer is
	// manual until that has chosen.
	Auto, AutoMode bool
	Indexing       Indexing
	SearchPolicies
}

// Unstated reports whether each design is judged on the container that it needs.
func (c *Container) Unstated() bool {
	return c.Offer.Mode != cosmos.Serverless && c.Offer.Throughput == 0
}

// Limits are what a key must keep to. P99 is 0 where there is none.
type Limits struct {
	Throttled float64
	Failed    float64
	P99       time.Duration
	// Lag is how far a copy may be behind its source, or 0.
	Lag time.Duration
}

// Phase is a stretch of Poisson arrivals, whose rate moves in a straight line from Rate to To.
type Phase struct {
	Name string
	// Of names the phase whose curve this is a step of, if any.
	Of       string
	Duration time.Duration
	Rate, To float64
	Warmup   bool
	Spike    bool
	// Plus is traffic on top of Rate.
	Plus      []Extra
	Overrides []Override
}

// Extra is so many operations a second of one of the scenario's Operations.
type Extra struct {
	Operation int
	Rate      float64
}

// Written is the name that the scenario's file gives the phase, which the steps of a curve share.
func (p *Phase) Written() string { return cmp.Or(p.Of, p.Name) }

// PlusRate is the sum of the phase's extra traffic.
func (p *Phase) PlusRate() float64 {
	return list.Sum(p.Plus, func(extra Extra) float64 { return extra.Rate })
}

// PeakRate is its operations a second at its top, with the extra traffic.
func (p *Phase) PeakRate() float64 { return max(p.Rate, p.To) + p.PlusRate() }

// HasSkewsOf reports whether two phases draw their fields alike.
func (p *Phase) HasSkewsOf(other *Phase) bool { return reflect.DeepEqual(p.Overrides, other.Overrides) }

// ExpectedOperations is the mean number of operations in the phase.
func (p *Phase) ExpectedOperations() float64 {
	return ((p.Rate+p.To)/2 + p.PlusRate()) * p.Duration.Seconds()
}

// Note adds to Notes those that are not there yet.
func (s *Scenario) Note(notes ...note.Note) {
	for _, n := range notes {
		if !slices.ContainsFunc(s.Notes, n.Equal) {
			s.Notes = append(s.Notes, n)
		}
	}
}

// Lists reports whether the scenario has a key or a design of that name.
func (s *Scenario) Lists(name string) bool { return slices.Contains(s.KeyNames(), name) }

// UnusedName lengthens a name until no key or design has it.
func (s *Scenario) UnusedName(name string) string {
	for s.Lists(name) {
		name += "-2"
	}
	return name
}

// KeyNames lists the keys in the scenario's order.
func (s *Scenario) KeyNames() []string {
	return list.Map(s.Designs, func(d *Design) string { return d.Name })
}
