package demand

import (
	"math"
	"slices"
	"time"

	"cosmos-loadgen/internal/result"
)

// hour is one or more hours of the repeating load that meet the same phases in the same way.
type hour struct {
	// share is of all hours.
	share  float64
	pieces []piece
}

// piece is an hour's part of a phase.
type piece struct {
	phase int
	// top and bottom are how far through the phase it is busiest and quietest.
	top, bottom float64
	// seconds counts all the times that it comes in the hour.
	seconds float64
}

// distinctHours lays the measured phases end to end, again and again, and cuts that into hours.
func distinctHours(phases []phase) []hour {
	const week = 7 * 24
	var cycle time.Duration
	for i := range phases {
		if !phases[i].Warmup {
			cycle += phases[i].length()
		}
	}
	// A whole number of cycles, of about a week if they do not fit the clock.
	cycles := time.Duration(1)
	for cycle > time.Hour && cycles*cycle%time.Hour != 0 && cycles*cycle < week*time.Hour {
		cycles++
	}
	count := max(1, int((cycles * cycle).Round(time.Hour).Hours()))
	var hours []hour
	for h := range count {
		pieces := piecesOfHour(phases, time.Duration(h)*time.Hour%cycle, cycle)
		same := slices.IndexFunc(hours, func(other hour) bool { return slices.Equal(other.pieces, pieces) })
		if same < 0 {
			same = len(hours)
			hours = append(hours, hour{pieces: pieces})
		}
		hours[same].share += 1 / float64(count)
	}
	return hours
}

func piecesOfHour(phases []phase, from, cycle time.Duration) []piece {
	repeats := max(1, float64(time.Hour)/float64(cycle))
	to := from + min(time.Hour, cycle)
	var pieces []piece
	for start, i := time.Duration(0), 0; start < to; i = (i + 1) % len(phases) {
		ph := &phases[i]
		if ph.Warmup {
			continue
		}
		first, last := max(from, start)-start, min(to, start+ph.length())-start
		start += ph.length()
		switch seconds := (last - first).Seconds() * repeats; {
		case first >= last:
		case !ph.ramps():
			// Chance peaks grow so slowly with time that about the right length will do, which lets hours be alike.
			if cycle > time.Hour {
				seconds = time.Hour.Seconds() / math.Exp2(math.Round(math.Log2(time.Hour.Seconds()/seconds)))
			}
			pieces = append(pieces, piece{i, 0, 0, seconds})
		default:
			at := func(end float64) float64 { return linear(float64(first), float64(last), end) / float64(ph.length()) }
			pieces = append(pieces, piece{i, at(ph.top()), at(1 - ph.top()), seconds})
		}
	}
	return pieces
}

func (pl *mixPlacement) Usage() Usage {
	usage := Usage{Hours: peaksOf(pl)}
	var seconds, operations float64
	for i := range pl.phases {
		ph := &pl.phases[i]
		if ph.Warmup {
			continue
		}
		length := ph.length().Seconds()
		seconds += length
		usage.RUPerSecond += pl.meanRU(i) * length
		for operation, own := range pl.mixes[ph.mix].operations {
			operations += ph.rate(operation, 0.5) * length
			usage.ExpiryRUPerSecond += ph.rate(operation, 0.5) * length * own.expiryRU
		}
	}
	usage.RUPerOperation = result.Ratio(usage.RUPerSecond, operations)
	usage.RUPerSecond /= seconds
	usage.ExpiryRUPerSecond /= seconds
	return usage
}

// meanRU is a phase's RU/s over time. The few items of a recent window pass, whichever the placement is judged by.
func (pl *mixPlacement) meanRU(phase int) (ru float64) {
	draws := []*mixPlacement{pl}
	if pl.fewFor() > 0 {
		draws = nil
		for draw := range otherDraws + 1 {
			draws = append(draws, pl.turned(draw))
		}
	}
	for _, placed := range draws {
		for partition := range pl.ranges {
			ru += placed.loadAt(phase, 0.5, partition, 1/float64(len(draws))).ru
		}
	}
	return ru
}

// peaksOf returns the Hours of a load that meets all of some placements in each.
func peaksOf(placed ...*mixPlacement) func(multiple, maximum float64, visit hourVisitor) {
	return func(multiple, maximum float64, visit hourVisitor) {
		first := placed[0]
		if multiple == 0 {
			visit(1, newPeaks(first).billed(maximum)) // idle hours are all alike
			return
		}
		peaks, turns := newPeaks(first), first.turnsAnHour()
		draws := first.drawsOfAnHour()
		// On very many partitions, the hours share the draws out.
		each := min(max(1, mostPeaks/(len(first.hours)*len(first.ranges))), draws)
		for i, h := range first.hours {
			for n := range each {
				drawn := (i*each + n) % draws
				peaks.clear()
				for _, p := range h.pieces {
					for _, pl := range placed {
						pl.followPiece(peaks, p, len(h.pieces) == 1, drawn*turns, multiple, 1/float64(len(placed)))
					}
					peaks.endPiece()
				}
				visit(h.share/float64(each), peaks.billed(maximum))
			}
		}
	}
}

// mostPeaks bounds the work of a bill, in hours times draws times partitions.
const mostPeaks = 200_000

// drawsOfAnHour is several for a load that turns, since it may land anywhere, even where a turn outlasts an hour.
func (pl *mixPlacement) drawsOfAnHour() int {
	switch {
	case pl.moves():
		// However often a few recent items turn over, they do so within one date.
		return mostTurns / pl.movesAnHour()
	case pl.fewFor() > 0:
		return mostTurns / pl.turnsAnHour()
	}
	return 1
}

// mostTurns is the most placements that are followed in an hour, which a key by the minute has.
const mostTurns = 60

// moves reports whether the key's values come to lie on other partitions as time goes by.
func (pl *mixPlacement) moves() bool {
	return pl.pool.Moves() && len(pl.ranges) > 1 && pl.renames()
}

// turnsAnHour is how many times in an hour the load lands anew.
func (pl *mixPlacement) turnsAnHour() int {
	if few := pl.fewFor(); few > 0 {
		return max(pl.movesAnHour(), wholeTurns(float64(time.Hour)/float64(few)+1))
	}
	return pl.movesAnHour()
}

// movesAnHour is how many times in an hour a moving key's values are others.
func (pl *mixPlacement) movesAnHour() int {
	if !pl.moves() {
		return 1
	}
	turnover := pl.pool.Stay()
	turns := float64(time.Hour) / float64(turnover)
	// Periods begin with the hour, and sessions at any time.
	if pl.pool.Period() == "" || pl.pool.Period().Longest() != turnover {
		turns++
	}
	return wholeTurns(turns)
}

func wholeTurns(turns float64) int { return int(min(max(1, math.Round(turns)), mostTurns)) }

// followPiece shows the peaks each turn of one piece of an hour, whose first turn is given.
// The placement holds for a share of the piece.
func (pl *mixPlacement) followPiece(peaks *peaks, p piece, alone bool, firstTurn int, multiple, share float64) {
	ph := &pl.phases[p.phase]
	// A phase shorter than a peak's time fills only a part of it, unless it is all there is.
	if !alone && ph.Spike {
		multiple *= min(1, ph.length().Seconds()/peakSeconds)
	}
	// A piece meets the turns that it lasts through, or one for each time that it comes.
	all := pl.turnsAnHour()
	turns := max(p.seconds/time.Hour.Seconds()*float64(all), p.seconds/max(ph.length().Seconds(), peakSeconds))
	met := min(all, int(math.Ceil(turns)))
	if pl.movesAnHour() == 1 {
		met = min(met, otherDraws+1) // further turns would repeat these
	}
	for turn := range met {
		peaks.meet(pl.turned(firstTurn+turn), p, multiple, share/float64(met))
	}
}

// turned returns the placement of a moving key's values, and of a few recent items, after so many turns.
func (pl *mixPlacement) turned(turns int) *mixPlacement {
	if turns == 0 && pl.draw == 0 {
		return pl
	}
	return pl.turns.Get(turns, func() *mixPlacement {
		later := where{ranges: pl.ranges, renaming: pl.renaming, draw: uint64(turns), part: pl.part}
		if pl.moves() {
			later.renaming += uint64(turns * pl.movesAnHour() / pl.turnsAnHour())
		}
		return pl.place(later)
	})
}
