package crosscheck

import "cosmos-loadgen/loadgen/internal/testsupport/reference"

// redraws leave half of the chance that one draw of the stored items and of the calls has.
const redraws = 4

// nearToday compares one of today's figures. Chance may have moved the reference's either way, so one that is off by
// half the tolerance is held to the mean of other draws in its place.
func (c *comparison) nearToday(
	figure, of string, got float64,
	figureOn func(*reference.Day) reference.Range, allow func(want reference.Range, share float64) reference.Range,
) {
	want := figureOn(c.outcome.Today)
	if sure := allow(want, tolerance/2); got < sure.Low || got > sure.High {
		want = reference.Range{}
		for _, day := range c.otherTodays() {
			own := figureOn(day)
			want.Low += own.Low / redraws
			want.High += own.High / redraws
		}
	}
	c.within(figure, of, got, want, allow(want, tolerance))
}

func (c *comparison) otherTodays() []*reference.Day {
	for len(c.redrawn) < redraws {
		day, err := reference.Redraw(c.scenario, &c.scenario.Keys[0], uint64(len(c.redrawn)+1))
		if err != nil {
			panic(err) // the first draw of the same scenario had none
		}
		c.redrawn = append(c.redrawn, day)
	}
	return c.redrawn
}
