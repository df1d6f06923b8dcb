package traffic

import (
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// Where a pick has favourites, or there are few items, it matters which one it is. A later day's are then told apart by
// rank, as today's are: first those that exist, then those that have arrived.

// fewItems is how many can share an operation's picks with each still standing out in a sample.
const fewItems = 4096

// ranking is the items that an operation picks among on one day.
type ranking struct {
	// shares and byType have an entry for each type.
	shares []float64
	byType []rankedType
}

type rankedType struct {
	ranks *draw.Zipf
	// old is how many of the ranks go to items that exist today.
	old uint64
	// existing and arrived weigh the present cohorts.
	existing, arrived []float64
}

// rankingFor returns that of an operation.
func (s *Stored) rankingFor(op *scenario.Operation) *ranking {
	return s.rankings.Get(op, func() *ranking { return s.newRanking(op) })
}

func (s *Stored) newRanking(op *scenario.Operation) *ranking {
	items := &s.scenario.Items
	r := &ranking{shares: make([]float64, len(items.Types)), byType: make([]rankedType, len(items.Types))}
	for t := range items.Types {
		if !op.Reaches(items, t) {
			continue
		}
		own := rankedType{
			existing: s.weigh(nil, func(c *Cohort) bool { return c.Type == t && c.Exists() }),
			arrived:  s.weigh(nil, func(c *Cohort) bool { return c.Type == t && !c.Exists() }),
		}
		old, arrived := list.Total(own.existing), list.Total(own.arrived)
		r.shares[t] = old + arrived
		own.ranks = draw.NewZipf(uint64(max(1, math.Round(old+arrived))), op.Pick.Zipf)
		if op.Pick.Zipf > 0 {
			// The favourites stay as they are today.
			old, own.existing = max(1, items.Existing*items.Types[t].Share), nil
		}
		own.old = uint64(math.Round(old))
		r.byType[t] = own
	}
	if all := list.Total(r.shares); all > 0 {
		r.shares = list.Map(r.shares, func(own float64) float64 { return own / all })
	}
	return r
}

// favouriteShare is the share of the picks that the likeliest item gets.
func (r *ranking) favouriteShare() (most float64) {
	for t, share := range r.shares {
		if share > 0 {
			most = max(most, share*r.byType[t].ranks.Probability(0))
		}
	}
	return most
}

// concentration says how much of an operation's picks one item gets, on a scale on which 0.1 is a factor of about
// two. It is 0 where no item stands out.
func (s *Stored) concentration(op *scenario.Operation) float64 {
	if s.generator == nil || op.Pick.Recent > 0 || op.Kind == scenario.Delete {
		return 0
	}
	return math.Log(max(1, fewItems*s.rankingFor(op).favouriteShare())) / math.Log(fewItems)
}

// picksByRank reports whether a recipe's picks on a later day must tell the items apart.
func (s *stream) picksByRank(r *recipe) bool {
	if r.Pick.Zipf > 0 {
		return true
	}
	// Where overrides narrow a pick, amongFew does that.
	if !r.returnsTo() || r.view.overridden() != 0 || s.sampler != nil && s.sampler.asDeclared {
		return false
	}
	items := 0.0
	for _, c := range s.day.Present {
		if r.reaches(c.Type) {
			items += c.Items
		}
	}
	return items < fewItems
}

// pickByRank reports false where the day has no items to pick.
func (s *stream) pickByRank(item *Item, op *Op, r *recipe, key draw.Key) bool {
	ranking := s.day.rankingFor(r.Operation)
	itemType := weighted(ranking.shares, item.point.Along(typeAxis, key.For(forType)).Unit())
	if itemType < 0 {
		return false
	}
	t := &ranking.byType[itemType]
	rank := t.ranks.Rank(key.For(forPick))
	place := draw.Point(rank+1).Along(writerAxis, 0).Unit()
	if at := weighted(t.arrived, place); at >= 0 && rank >= t.old {
		c := s.day.Present[at]
		item.become(c.pick(rank+1, s.sampledOrigin(op).DaysEarlier(c.AgeAt(AgeQuantile(rank+1)))), r.view.pinned)
		return true
	}
	*item = s.storedItem(r.view, itemType, rank, key.For(forPins), s.origin(op))
	if at := weighted(t.existing, place); at >= 0 {
		item.writtenBy = int8(s.day.Present[at].writer + 1)
	}
	return true
}

// joinsFavourites reports whether the new items are added to others that are picked by Zipf's law.
func (w *way) joinsFavourites() bool { return w.anchor != nil && w.anchor.Pick.Zipf > 0 }

// rankedOn returns a recipe with the shares that its favourites have a part of the way to the horizon.
func (b *builder) rankedOn(r *recipe, part float64) *recipe {
	if r.Pick.Zipf == 0 {
		return r
	}
	b.looksAhead = true
	if b.draft == nil {
		return r
	}
	later, ranking := *r, b.dayAt(part).rankingFor(r.Operation)
	later.types = slices.Clone(r.types)
	for i := range later.types {
		later.types[i].stored = ranking.byType[later.types[i].index].ranks
	}
	return &later
}
