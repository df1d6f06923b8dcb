package demand

import (
	"math"
	"testing"
)

func TestAFewLargeCallsAreRareAmongManySmallOnes(t *testing.T) {
	var l stageLoad
	l.add(&stageLoad{jumpOf(1, 400), 1}, 0.99)
	l.add(&stageLoad{jumpOf(1, 2500), 1}, 0.01)
	calls, size := l.rare(30)
	if math.Abs(calls-0.01) > 1e-9 || math.Abs(size-2500) > 1e-3 {
		t.Errorf("%g calls of %g RU are rare, want 0.01 of 2,500", calls, size)
	}
	if rest := l.without(calls, size); math.Abs(rest.jump()-400) > 1e-3 {
		t.Errorf("the others have %g RU, want 400", rest.jump())
	}
}
