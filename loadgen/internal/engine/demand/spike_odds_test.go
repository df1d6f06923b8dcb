package demand

import (
	"math"
	"math/rand/v2"
	"testing"
)

// playedOdds counts the spikes with a 429, among Poisson requests of one size at a budget of 1 RU/s.
func playedOdds(ru, used, carried float64, seconds int) float64 {
	const spikes = 4000
	random, refused := rand.New(rand.NewPCG(1, 1)), 0.0
	for range spikes {
		balance, second := 1+carried, 0.0
		for at := random.ExpFloat64() * ru / used; at < float64(seconds); at += random.ExpFloat64() * ru / used {
			balance, second = min(2, balance+math.Floor(at)-second), math.Floor(at)
			if balance <= 0 {
				refused++
				break
			}
			balance -= ru
		}
	}
	return refused / spikes
}

// Where the odds reach one in 20, the played ones are no higher, and a fifth more load takes them past that.
func TestTheOddsOfAny429InASpike(t *testing.T) {
	for _, c := range []struct {
		ru, carried float64
		seconds     int
	}{{0.02, 0.3, 10}, {0.02, 1, 60}, {0.09, 1, 10}, {0.09, 0.5, 3}, {0.17, 1, 10}, {0.17, 1, 60}} {
		used := 0.999
		for ; used > 0.01; used *= 0.995 {
			var l load
			l.add(new(jumpOf(1, c.ru)), used/c.ru)
			if oddsOfRunningOut(l, 1, c.carried, float64(c.seconds)) < worstSpikes {
				break
			}
		}
		at, above := playedOdds(c.ru, used, c.carried, c.seconds), playedOdds(c.ru, 1.2*used, c.carried, c.seconds)
		if at > worstSpikes || above < worstSpikes {
			t.Errorf("%+v: %.3f of the spikes have a 429 at %.3f of the budget, and %.3f above that",
				c, at, used, above)
		}
	}
}
