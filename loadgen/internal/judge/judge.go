// Package judge turns outcomes into reasons, and reasons into a verdict. Decide is the one function that passes or
// fails a design. Everything here is pure.
package judge

import (
	"slices"

	"cosmos-loadgen/internal/rank"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/outcome"
)

// Entry is what is known of one design.
type Entry struct {
	Name string
	// Reasons are all that the model holds against it.
	Reasons []result.Reason
	// Measured, if set, replaces the model's reasons about load. Those about batches, ids and storage stand.
	Measured *outcome.Outcome
	// Unfinished marks a run that cannot clear the design: it was cut short, is not valid, or is only a shard.
	Unfinished bool
	result.Merit
}

// Ruling is one design's part of a verdict.
type Ruling struct {
	Pass    bool
	Reasons []result.Reason
	Merit   result.Merit
	// BehindBy is set for one that passes and is not the best.
	BehindBy result.Criterion
}

// Verdict is the comparison's answer.
type Verdict struct {
	// Rulings holds one for each entry.
	Rulings []Ruling
	rank.Order
	// Measured says that a server's own 429s decided.
	Measured bool
}

// Decide passes or fails each design, and puts them all in order.
func Decide(entries []Entry) Verdict {
	var measurements []*outcome.Outcome
	for _, entry := range entries {
		if entry.Measured != nil {
			measurements = append(measurements, entry.Measured)
		}
	}
	verdict := Verdict{Measured: len(measurements) > 0}
	unproven := verdict.Measured && neverThrottles(measurements)
	var ranked []rank.Entry
	for _, entry := range entries {
		reasons := entry.reasons(unproven)
		entry.Score = result.Unbounded(outcome.Round(rank.Score(entry.Merit), 6))
		verdict.Rulings = append(verdict.Rulings, Ruling{Pass: len(reasons) == 0, Reasons: reasons, Merit: entry.Merit})
		ranked = append(ranked, rank.Entry{Name: entry.Name, Merit: entry.Merit, Reasons: reasons})
	}
	verdict.Order = rank.Of(ranked)
	for place, i := range verdict.Ranking {
		if place > 0 {
			verdict.Rulings[i].BehindBy = rank.Behind(entries[verdict.Ranking[0]].Merit, entries[i].Merit)
		}
	}
	return verdict
}

// OnContainer is the part of a design's ruling that concerns the container with a label. None passes in a design
// that is undecided.
func OnContainer(label string, reasons []result.Reason) Ruling {
	own := slices.DeleteFunc(slices.Clone(reasons), func(r result.Reason) bool { return r.Container != label })
	return Ruling{Pass: len(own) == 0 && !slices.ContainsFunc(reasons, isUndecided), Reasons: In("", own)}
}

func isUndecided(r result.Reason) bool {
	return r.Code == result.ReasonUnproven || r.Code == result.ReasonUnfinished
}

func (e *Entry) reasons(unproven bool) []result.Reason {
	reasons := slices.Clone(e.Reasons)
	if e.Measured == nil {
		if e.Unfinished {
			reasons = append(reasons, result.Reason{Code: result.ReasonUnfinished})
		}
		return reasons
	}
	reasons = slices.DeleteFunc(reasons, func(r result.Reason) bool { return r.Code.AboutLoad() || isUndecided(r) })
	reasons = append(reasons, measuredBreaches(e.Measured)...)
	switch {
	case unproven:
		reasons = append(reasons, result.Reason{Code: result.ReasonUnproven})
	case e.Unfinished && len(reasons) == 0:
		reasons = append(reasons, result.Reason{Code: result.ReasonUnfinished})
	}
	return reasons
}
