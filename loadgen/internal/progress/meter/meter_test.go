package meter

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheTimeLeftFollowsThePaceOfTheLaterHalf(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		m := Start(&out, "Running")
		for _, share := range []float64{0.25, 0.5, 0.55, 0.55, 0.56, 0.56} {
			m.Set(share)
			time.Sleep(lineInterval)
			synctest.Wait()
		}
		m.Stop()
		m.Set(0.9)
		time.Sleep(time.Minute)
		// At 55% the whole has gone at 3.7% a second and its later half at 3%. After that the two are too far apart.
		const want = "Running: 25%\nRunning: 50%, about 10 seconds left\nRunning: 55%, about 15 seconds left\n" +
			"Running: 55%\nRunning: 56%\nRunning: 56%\n"
		if out.String() != want {
			t.Errorf("got %q, want %q", out.String(), want)
		}
	})
}
