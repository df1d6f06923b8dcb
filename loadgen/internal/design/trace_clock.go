package design

import (
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// TraceClock is one way to read a trace's times. It stands for a Share of all times.
type TraceClock struct {
	Share float64
	// Now gives the moment from which a row's query looks back.
	Now func(own traffic.Millis) traffic.Millis
}

// TraceClocks returns one for each alignment, which holds every row at that place in its own period. A trace that
// lasts a whole period meets them all by itself, and keeps its times.
func (c *Container) TraceClocks() []TraceClock {
	if !c.missesAlignments() {
		return []TraceClock{{Share: 1, Now: func(own traffic.Millis) traffic.Millis { return own }}}
	}
	unit := c.Period()
	return list.Map(c.Alignments(), func(alignment Alignment) TraceClock {
		part := partOfPeriod(unit, alignment.Now.Time())
		now := func(own traffic.Millis) traffic.Millis { return periodAt(unit, own.Time()).at(part) }
		return TraceClock{alignment.Share, now}
	})
}

func (c *Container) missesAlignments() bool {
	t := c.Scenario.Trace
	return len(c.Alignments()) > 1 && t.Seconds*t.Speed < c.Period().Longest().Seconds()
}

// DiffersByDate reports whether a trace could fare worse on another date than its replay shows.
func (c *Container) DiffersByDate() bool {
	return c.Scenario.Trace != nil && (c.Moves() || c.missesAlignments())
}
