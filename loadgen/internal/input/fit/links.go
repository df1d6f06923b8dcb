package fit

import (
	"math"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// Link says that rows with the same value of From have the same value of To.
type Link struct{ From, To *Field }

func (p *Profile) findLinks() {
	fields := list.Where(p.Fields, func(f *Field) bool {
		return p.isProperty(f) && !f.IsTime && !f.isClock && !f.Unique && 2*f.blanks <= p.File.Rows && len(f.Top) > 1
	})
	fields = list.First(fields, scenario.MaxFields)
	for _, from := range fields {
		for _, to := range fields {
			if from != to && determines(from, to) {
				p.Links = append(p.Links, Link{from, to})
			}
		}
	}
}

// determines allows for a few exceptions, as real data has, but needs enough rows that could have been one.
func determines(from, to *Field) bool {
	const leastEvidence, tolerated = 20, 0.01
	// So many rows would disagree with an earlier one by chance, at least.
	chance := (total(from.ranked) - float64(len(from.ranked))) * (1 - to.Top[0].Share)
	first := map[cosmos.Value]cosmos.Value{}
	exceptions := 0.0
	for i := 0; i < len(from.sample) && chance >= leastEvidence && exceptions <= tolerated*chance; i++ {
		if earlier, seen := first[from.sample[i]]; !seen {
			first[from.sample[i]] = to.sample[i]
		} else if earlier != to.sample[i] && from.sample[i].Kind != cosmos.Missing {
			exceptions++
		}
	}
	return chance >= leastEvidence && exceptions <= tolerated*chance
}

// dependency is how a fitted field depends on another: "within" or "from" it. Within, it has a skew of its own.
type dependency struct {
	setting string
	parent  *Field
	skew    scenario.Skew
}

// dependencies turns links into settings. A scenario draws one of two tied fields and derives the other, which
// moves that one's shares, so a link is kept only where the top share stays within a point or so.
func (p *Profile) dependencies(isKept func(*Field) bool) map[*Field]dependency {
	dependencies := map[*Field]dependency{}
	parents := map[*Field]bool{}
	for _, link := range p.Links {
		fine, coarse := link.From, link.To
		if fine.Moving != nil || coarse.Moving != nil {
			continue // the load draws these anew
		}
		if !isKept(fine) || !isKept(coarse) || dependencies[fine].parent != nil || dependencies[coarse].parent != nil {
			continue
		}
		if skew, ok := fitWithin(fine, coarse); ok && !parents[fine] {
			dependencies[fine] = dependency{"within", coarse, skew}
			parents[coarse] = true
		} else if derivable(fine, coarse) && !parents[coarse] {
			dependencies[coarse] = dependency{"from", fine, coarse.Skew}
			parents[fine] = true
		}
	}
	return dependencies
}

// fitWithin fits a field inside the commonest value of the one that it determines.
func fitWithin(fine, coarse *Field) (scenario.Skew, bool) {
	// The missing value counts as one. Two fields with as many values are one thing under two names.
	if fine.Missing > 0 || fine.Distinct <= coarse.Distinct+uint64(math.Ceil(coarse.Missing)) {
		return scenario.Skew{}, false
	}
	var inside []cosmos.Value
	for i, value := range coarse.sample {
		if value == coarse.Top[0].Value {
			inside = append(inside, fine.sample[i])
		}
	}
	skew := fitZipf(rank(inside))
	top := coarse.Top[0].Share * draw.NewZipf(skew.Distinct, skew.Zipf).Probability(0)
	return skew, math.Abs(top-fine.Top[0].Share) <= 0.01
}

// derivable reports whether the fine field's values are small enough to add up to the coarse one's shares.
func derivable(fine, coarse *Field) bool {
	squares := fine.Missing * fine.Missing
	for _, c := range fine.ranked {
		squares += math.Pow(float64(c.count)/float64(len(fine.sample)), 2)
	}
	top := coarse.Top[0].Share
	return math.Sqrt(squares*top*(1-top)) <= 0.005 && fine.Top[0].Share <= 0.01
}
