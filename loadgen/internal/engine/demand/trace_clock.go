package demand

import (
	"cosmos-loadgen/loadgen/internal/traffic"
)

// clock follows the whole container's RU on the rows' own clock, which is what Azure would have billed by.
type clock struct {
	first, last traffic.Millis
	// ru is that of the latest 5 s, and peaks the most of any 5 s in each hour that has rows.
	ru    float64
	peaks []float64
}

func (c *clock) add(now traffic.Millis, ru float64) {
	const peakMillis, hourMillis = 1000 * peakSeconds, 3_600_000
	if c.peaks == nil {
		c.first, c.last, c.peaks = now, now, []float64{0}
	}
	now = max(now, c.last)
	if (now-c.first)/peakMillis != (c.last-c.first)/peakMillis {
		c.ru = 0
	}
	if (now-c.first)/hourMillis != (c.last-c.first)/hourMillis {
		c.peaks = append(c.peaks, 0)
	}
	c.last = now
	c.ru += ru
	peak := &c.peaks[len(c.peaks)-1]
	*peak = max(*peak, c.ru)
}

// end returns the peaks in RU/s, and the seconds that the rows span, at a multiple of their load.
func (c *clock) end(load float64) (peaks []float64, seconds float64) {
	seconds = max(1, float64(c.last-c.first)/1000)
	for i := range c.peaks {
		c.peaks[i] *= load / min(peakSeconds, seconds)
	}
	return c.peaks, seconds / load
}
