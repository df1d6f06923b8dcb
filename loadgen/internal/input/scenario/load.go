package scenario

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/dustin/go-humanize"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/format"
)

func (p *parser) readLoad(n *document.Node) {
	s := p.scenario
	phases := p.list(n)
	if len(phases) > maxPhases {
		p.fail(n, "load has %d phases; the most is %d", len(phases), maxPhases)
		return
	}
	before := len(p.errs)
	for i, phase := range phases {
		phase = phase.Labelled(fmt.Sprintf("phase %d", i+1))
		p.addPhases(phase, p.followCurve(phase, p.readPhase(phase)))
	}
	if n == nil || len(p.errs) > before {
		return
	}
	if !slices.ContainsFunc(s.Phases, func(phase Phase) bool {
		return !phase.Warmup && phase.ExpectedOperations() > 0
	}) {
		s.Idle = Error{
			File:  p.file,
			Line:  n.Line,
			Cause: "load has no traffic outside warm-up, so there is nothing to measure",
		}
	}
	if err := s.CheckSize(1); err != nil {
		p.fail(n, "%v", err)
	}
}

// addPhases adds a written phase, or the steps of its curve.
func (p *parser) addPhases(n *document.Node, phases []Phase) {
	s := p.scenario
	if len(s.Phases)+len(phases) > maxSteps {
		p.fail(n, "with the steps of its curves, the load has over %d parts, which is the most", maxSteps)
		return
	}
	taken := map[string]bool{}
	for _, earlier := range s.Phases {
		taken[earlier.Name] = true
		taken[earlier.Written()] = true
	}
	for _, phase := range phases {
		if taken[phase.Name] || taken[phase.Written()] {
			p.fail(n, "two phases are named %q", phase.Written())
		}
	}
	s.Phases = append(s.Phases, phases...)
}

func (p *parser) readPhase(n *document.Node) Phase {
	p.settings(n, "phase")
	phase := Phase{
		Name:      p.text(n.Get("name"), n.Label),
		Duration:  p.span(p.require(n, "for"), time.Second),
		Rate:      p.number(p.require(n, "rate"), 1, 0, MaxRate),
		Warmup:    p.flag(n.Get("warmup")),
		Spike:     p.flag(n.Get("spike")),
		Overrides: p.readOverrides(n.Get("fields")),
	}
	phase.To = p.number(n.Get("to"), phase.Rate, 0, MaxRate)
	for _, e := range p.entries(n.Get("plus"), MaxOperations) {
		phase.Plus = append(phase.Plus,
			Extra{p.oneOf(e.Key, "operation", p.scenario.OperationNames()), p.number(e.Value, 0, 0, MaxRate)})
	}
	p.checkOverlaps(n, &phase)
	return phase
}

// CheckSize refuses a run that is too large to model, once every rate is multiplied by load.
func (s *Scenario) CheckSize(load float64) error {
	if s.Trace != nil {
		return s.checkTraceSize(load)
	}
	minutes := 0.0
	for _, phase := range s.Phases {
		minutes += phase.Duration.Minutes()
		if rate := phase.PeakRate() * load; rate > MaxRate {
			return fmt.Errorf("%s comes to %s operations a second; the most is %s",
				phase.Name, format.Count(rate), format.Count(MaxRate))
		}
	}
	if minutes > MaxDuration.Minutes() {
		return fmt.Errorf("the load lasts %s days; the most is %d", daysText(minutes), MaxDuration/Day)
	}
	return nil
}

// daysText rounds up, so that a span just over a limit is not shown as the limit.
func daysText(minutes float64) string {
	return humanize.Commaf(math.Ceil(100*minutes/Day.Minutes()) / 100)
}
