package traffic

import (
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// grains are the units that a log may round its stamps to, the coarsest first. The last is no rounding.
var grains = [...]struct {
	name   string
	length Millis
}{{"day", 86_400_000}, {"hour", 3_600_000}, {"minute", 60_000}, {"second", 1000}, {"", 0}}

const exact = len(grains) - 1

// timeline learns from a trace's stamps, in order, how long it lasts and how to spread and cut it.
type timeline struct {
	maxGap      Millis
	first, last Millis
	rows        int64
	// late counts the rows that are older than one before them. If there are any, the rest means nothing.
	late int64
	// grain is the coarsest of grains that all stamps keep to, and sharing how many rows have each stamp.
	grain   int
	sharing []uint32
	// cuts holds what max_gap cuts under each grain, since that is known only at the end.
	cuts [len(grains)]struct {
		gaps   int64
		length Millis
	}
}

func newTimeline(t *scenario.Trace) *timeline {
	line := &timeline{maxGap: Millis(t.MaxGap.Milliseconds())}
	if !t.Spread || t.Time == scenario.NoColumn {
		line.grain = exact
	}
	return line
}

func (l *timeline) add(at Millis) {
	l.rows++
	if l.rows == 1 {
		l.first = at
		l.last = at
		l.sharing = []uint32{0}
	}
	if at < l.last {
		l.late++
		return
	}
	if at > l.last {
		// Differences count, since another zone's midnight is no whole day in UTC.
		l.refine(at - l.first)
		for g := l.grain; g < len(grains); g++ {
			if cut := l.cut(at-l.last, g); cut > 0 {
				l.cuts[g].gaps++
				l.cuts[g].length += cut
			}
		}
		l.last = at
		if l.grain != exact {
			l.sharing = append(l.sharing, 0)
		}
	}
	if l.grain != exact {
		l.sharing[len(l.sharing)-1]++
	}
}

func (l *timeline) refine(span Millis) {
	for l.grain != exact && span%grains[l.grain].length != 0 {
		l.grain++
	}
}

// cut is how much of the time between two stamps is left out.
func (l *timeline) cut(gap Millis, grain int) Millis {
	if l.maxGap == 0 {
		return 0
	}
	return max(0, gap-grains[grain].length-l.maxGap)
}

// end settles the grain. Stamps that no two rows share are not coarser than the traffic.
func (l *timeline) end() {
	const zoneStep = 15 * 60_000
	if l.first == l.last || l.first%zoneStep != 0 {
		l.refine(l.first)
	}
	if int64(len(l.sharing)) == l.rows || l.grain == exact {
		l.grain = exact
		l.sharing = nil
	}
}

// seconds is the trace's length on its own clock, less what is cut.
func (l *timeline) seconds() float64 {
	return float64(l.last-l.first-l.cuts[l.grain].length+grains[l.grain].length) / 1000
}

func (l *timeline) addGuesses(s *scenario.Scenario) {
	if l.grain != exact {
		s.Note(note.CoarseTimes.With(grains[l.grain].name, grains[l.grain].name))
	}
	if cut := l.cuts[l.grain]; cut.gaps > 0 {
		s.Note(note.GapsCut.With(format.Duration(s.Trace.MaxGap), format.Count(cut.gaps),
			format.Duration(time.Duration(min(cut.length, 1<<43))*time.Millisecond)))
	}
}

// cursor follows the rows along a timeline.
type cursor struct {
	*timeline
	stamp, skipped Millis
	// group counts the stamps so far, and place the rows of this one.
	group int
	place uint32
}

// advance returns the next row's milliseconds from the start of the replay, and from its own stamp.
func (c *cursor) advance(at Millis) (elapsed, offset float64) {
	if at > c.stamp {
		c.skipped += c.cut(at-c.stamp, c.grain)
		c.stamp = at
		c.group++
		c.place = 0
	}
	if c.group < len(c.sharing) {
		sharing := c.sharing[c.group]
		offset = float64(grains[c.grain].length) * (float64(min(c.place, sharing-1)) + 0.5) / float64(sharing)
		c.place++
	}
	return float64(c.stamp-c.first-c.skipped) + offset, offset
}
