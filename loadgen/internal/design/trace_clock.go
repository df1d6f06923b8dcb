package design

import (
	"time"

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
	var clocks []TraceClock
	unit := c.Period()
	for _, alignment := range c.Alignments() {
		moment := alignment.Now.Time()
		_, start, next := unit.Bucket(moment)
		part := float64(moment.Sub(start)) / float64(next.Sub(start))
		clocks = append(clocks, TraceClock{alignment.Share, func(own traffic.Millis) traffic.Millis {
			_, start, next := unit.Bucket(own.Time())
			return traffic.Millis(start.UnixMilli()).Add(time.Duration(part * float64(next.Sub(start))))
		}})
	}
	return clocks
}

func (c *Container) missesAlignments() bool {
	t := c.Scenario.Trace
	return len(c.Alignments()) > 1 && t.Seconds*t.Speed < c.Period().Longest().Seconds()
}

// DiffersByDate reports whether a trace could fare worse on another date than its replay shows.
func (c *Container) DiffersByDate() bool {
	return c.Scenario.Trace != nil && (c.Moves() || c.missesAlignments())
}
