package scenario

import (
	"math"
	"time"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/note"
)

// DefaultHorizon is how far growth is followed unless the scenario says.
const DefaultHorizon = 3 * 365 * Day

// Growth projects the stored data and the traffic.
type Growth struct {
	Basis Basis
	// PerDay is today's new items, where they are Stated. Load multiplies those that come FromLoad.
	PerDay, Load float64
	HorizonDays  float64
	// Traffic is the multiple of today's traffic at the horizon.
	Traffic float64
}

// Basis says how the new items a day are known.
type Basis uint8

// The bases.
const (
	Stated Basis = iota
	// FromLoad is what a load of a day or more inserts, net of deletes.
	FromLoad
	// Unknown leaves the data as it is today, so that only the traffic grows.
	Unknown
)

// ProjectsData reports whether the scenario says how its data grows. g may be nil.
func (g *Growth) ProjectsData() bool { return g != nil && g.Basis != Unknown }

// TrafficOn is the multiple of today's traffic so many days from today. It grows by a steady percentage a month.
func (g *Growth) TrafficOn(day float64) float64 { return math.Pow(g.Traffic, day/g.HorizonDays) }

// DailyRate is the continuous rate at which the traffic grows.
func (g *Growth) DailyRate() float64 { return math.Log(g.Traffic) / g.HorizonDays }

// AtLoad returns the scenario for a multiple of its load, which new items follow only if they are derived from it.
func (s *Scenario) AtLoad(load float64) *Scenario {
	if s.Growth == nil || s.Growth.Basis != FromLoad {
		return s
	}
	scaled, growth := *s, *s.Growth
	growth.Load *= load
	scaled.Growth = &growth
	return &scaled
}

// Inserts is the mean number of items that the operation adds, its steps aside.
func (o *Operation) Inserts() float64 {
	switch o.Kind {
	case Create:
		return 1
	case Upsert:
		return o.New
	default:
		return float64(o.Batch.Least+o.Batch.Most) / 2
	}
}

// MeasuredDays is how long the load lasts without its warm-up. A trace counts on its rows' clock.
func (s *Scenario) MeasuredDays() float64 {
	if t := s.Trace; t != nil {
		return max(1, t.Seconds*t.Speed) / Day.Seconds()
	}
	var length time.Duration
	for _, phase := range s.Phases {
		if !phase.Warmup {
			length += phase.Duration
		}
	}
	return Days(length)
}

// Days is a duration in the unit of growth.
func Days(d time.Duration) float64 { return float64(d) / float64(Day) }

// readGrowth comes last, since new items may follow from the load.
func (p *parser) readGrowth(n *document.Node) {
	s := p.scenario
	p.settings(n, "growth")
	growth := &Growth{
		PerDay:      p.number(n.Get("per_day"), 0, 0, maxExisting),
		Load:        1,
		HorizonDays: Days(p.horizon(n.Get("horizon"))),
		Traffic:     read(p, n.Get("traffic"), 1, parseMultiple),
	}
	if n == nil || len(p.errs) > 0 {
		return
	}
	switch {
	case n.Get("per_day") != nil:
	case s.Trace == nil && s.MeasuredDays() >= 1:
		growth.Basis = FromLoad
	case growth.Traffic != 1:
		growth.Basis = Unknown
		p.warn(n, note.OnlyTrafficGrows.With())
	default:
		p.warn(n, note.NothingProjected.With())
		return
	}
	s.Growth = growth
	if n.Get("horizon") == nil {
		s.Note(note.Horizon.With())
	}
}
