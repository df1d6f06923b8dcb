package sensitivity

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/search"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// largest is the commonest value of a skew.
type largest struct {
	scenario.Share
	// named is false for the first of a Zipf's generated values.
	named bool
}

// doubledShares asks of the most skewed fields that some key is made of.
func doubledShares(s *scenario.Scenario) []question {
	// A value with less of the traffic makes no difference to any key.
	const leastShare = 0.001
	var asked []question
	for f := range s.Items.WithParents(keyFields(s)).All() {
		field := &s.Items.Fields[f]
		if field.Kind != scenario.FieldIsDrawn {
			continue
		}
		var top largest
		eachSkew(s, f, func(skew scenario.Skew) scenario.Skew {
			if own := largestOf(skew); own.Share.Share > top.Share.Share {
				top = own
			}
			return skew
		})
		share := top.Share.Share
		if share < leastShare || share >= mostShare {
			continue
		}
		q := question{scenario: eachSkew(s, f, top.doubled), load: 1}
		q.Change, q.Field = result.HotShareDoubles, field.Name
		q.From, q.To = outcome.Round(share, 4), outcome.Round(twice(share), 4)
		if top.named {
			q.HotValue = result.ValuesOf(top.Value)
		}
		asked = append(asked, q)
	}
	return list.Largest(asked, mostHotShares, func(q question) float64 { return q.From })
}

func twice(share float64) float64 { return max(share, min(2*share, mostShare)) }

func keyFields(s *scenario.Scenario) (fields scenario.FieldSet) {
	for _, d := range s.Designs {
		for _, c := range d.Containers {
			if c.Only != nil {
				fields |= c.Only.Field.Set()
			}
			for _, level := range c.Key.Levels {
				fields |= level.By.Set()
				for part := range level.Parts() {
					fields |= part.Field.Set()
				}
			}
		}
	}
	return fields
}

// eachSkew returns the scenario with a field's skew changed: its own, and each that a phase or an operation gives it.
func eachSkew(s *scenario.Scenario, f scenario.FieldID, change func(scenario.Skew) scenario.Skew) *scenario.Scenario {
	own := s.Items.Fields[f].Skew
	overridden := func(o scenario.Override) scenario.Override {
		if o.Field != f {
			return o
		}
		// An override that says nothing of a setting must go on inheriting it.
		skew := change(own.With(o))
		if o.Hot != nil || o.Values != nil {
			o.Hot, o.Missing = &skew.Hot, &skew.Missing
		}
		if o.Zipf != nil {
			o.Zipf = &skew.Zipf
		}
		return o
	}
	changed := *s
	changed.Items.Fields = slices.Clone(s.Items.Fields)
	changed.Items.Fields[f].Skew = change(own)
	changed.Phases, changed.Operations = slices.Clone(s.Phases), slices.Clone(s.Operations)
	for i := range changed.Phases {
		changed.Phases[i].Overrides = list.Map(s.Phases[i].Overrides, overridden)
	}
	for i := range changed.Operations {
		changed.Operations[i].Overrides = list.Map(s.Operations[i].Overrides, overridden)
	}
	return &changed
}

// namedShares are those of the hot values, and of the listed ones unless they are all alike.
func namedShares(skew scenario.Skew) []scenario.Share {
	cool := skew.Cool()
	stated := list.Sum(cool, func(value scenario.Share) float64 { return value.Share })
	for i := range cool {
		weight := draw.NewZipf(uint64(len(cool)), skew.Zipf).Probability(uint64(i))
		if stated > 0 {
			weight = cool[i].Share / stated
		}
		cool[i].Share = weight * skew.Rest()
	}
	if !slices.ContainsFunc(cool, func(value scenario.Share) bool { return value.Share != cool[0].Share }) {
		return skew.Hot
	}
	return slices.Concat(skew.Hot, cool)
}

// firstGenerated is the share of a Zipf's first value, and 0 where the generated values are all alike.
func firstGenerated(skew scenario.Skew) float64 {
	others := skew.Distinct - uint64(len(skew.Hot))
	if skew.Values != nil || skew.Zipf == 0 || others < 2 {
		return 0
	}
	return skew.Rest() * draw.NewZipf(others, skew.Zipf).Probability(0)
}

func largestOf(skew scenario.Skew) largest {
	top := largest{Share: scenario.Share{Share: firstGenerated(skew)}}
	for _, value := range namedShares(skew) {
		if value.Share > top.Share.Share {
			top = largest{value, true}
		}
	}
	return top
}

// doubled gives the value twice the share that it has in a skew.
func (l largest) doubled(skew scenario.Skew) scenario.Skew {
	if !l.named {
		return steeper(skew)
	}
	is := func(value scenario.Share) bool { return value.Value == l.Value }
	share := list.Find(namedShares(skew), is).Share
	if share == 0 {
		return skew
	}
	doubled := twice(share)
	skew.Hot = slices.DeleteFunc(slices.Clone(skew.Hot), is)
	// The values that are not hot make up for it. If they have too little, all the others do.
	if skew.Rest() <= doubled {
		less := (1 - doubled) / (1 - share)
		skew.Missing *= less
		for i := range skew.Hot {
			skew.Hot[i].Share *= less
		}
	}
	skew.Hot = append(skew.Hot, scenario.Share{Value: l.Value, Share: doubled})
	return skew
}

// steeper raises a Zipf's exponent until its first value has twice its share, or nearly all that is left to it.
func steeper(skew scenario.Skew) scenario.Skew {
	const step, most = 0.001, 20_000
	wanted := min(twice(firstGenerated(skew)), mostShare*skew.Rest())
	at := func(steps int) scenario.Skew {
		steep := skew
		steep.Zipf += step * float64(steps)
		return steep
	}
	return at(search.First(0, 0, most, func(steps int) bool { return firstGenerated(at(steps)) >= wanted }))
}
