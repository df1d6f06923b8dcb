package design

import (
	"math"
	"slices"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// commonShare is how often a value must be asked for, for its matches to get a spread of their own. The rarer ones
// share theirs.
const commonShare = 1.0 / 256

// matchesKey is equal for calls whose matches lie alike. A spread follows from it alone, whichever call came first.
type matchesKey struct {
	operation int
	skews     traffic.Skews
	signature draw.Key
	// top is the part of the matches that a sorted TOP takes, where it lies otherwise than they do.
	top float64
}

// sought is one branch of a query, as far as that decides where its matches lie.
type sought struct {
	asking
	// rare are the fields that bear on the key, but whose values are too rare to follow.
	rare   scenario.FieldSet
	weight float64
}

// whereMatchesLie returns the spread of a call's matches, or nil where its targets tell that or it makes no difference.
func (r *Router) whereMatchesLie(op *traffic.Op, call *Call, parts keyParts) *cosmos.Matches {
	const negligible = 1.02
	skewedBuckets := parts.blurred &^ r.askings[0].Knows & r.skewed
	top := r.topPart(&r.queries[op.Operation], call, parts)
	targetsTell := len(r.askings) > 1 || call.Scope == cosmos.ScopeValues && skewedBuckets == 0 && !r.leansToNow()
	if call.Scope != cosmos.ScopeAll && targetsTell && top == 0 {
		return nil
	}
	pages, each := call.Query.At(1)
	if _, base := call.Query.At(0); float64(pages)*each < negligible*base {
		return nil
	}
	key := matchesKey{operation: op.Operation, top: top}
	now, least := r.epoch(op.Now), r.leastCommon(&r.queries[op.Operation])
	if top > 0 && r.period != "" {
		now = r.epochWithinPeriod(op.Now)
	}
	r.sought = r.sought[:0]
	for i := range r.askings {
		r.sought = append(r.sought, sought{asking: r.askings[i], weight: 1})
		s := &r.sought[i]
		key.signature = key.signature.For(uint64(r.coarsen(s, least, call.Query.Matches)))
		if s.rare != 0 {
			key.skews = s.item.DrawnAs()
		}
	}
	if key.skews != (traffic.Skews{}) && call.Scope != cosmos.ScopeAll {
		return nil
	}
	key.signature = key.signature.For(uint64(now))
	if known := r.matches[key]; known != nil {
		return known
	}
	// Matches that lie in so many ways fall about evenly in sum.
	const mostSpreads = 2000
	if len(r.matches) == mostSpreads {
		return nil
	}
	c, all := r.container, slices.Clone(r.sought)
	r.matches[key] = c.matches.Get(key, func() *cosmos.Matches {
		return cosmos.NewMatches(func() *cosmos.Spread { return c.sampleSpread(key, all, now, least) })
	})
	return r.matches[key]
}

// leansToNow reports whether the load has just written so many of a window's matches that a dated key's values do not
// share them by their time.
func (r *Router) leansToNow() bool {
	const telling = 0.05
	a := &r.askings[0]
	if r.period == "" || a.Window.Path == "" {
		return false
	}
	window := a.loads
	window.Type = a.item.Type()
	share, _ := r.stored.JustWritten(window)
	return share > telling
}

// leastCommon is commonShare, raised so that the values of several branches make no more combinations than one's.
func (r *Router) leastCommon(q *query) float64 {
	// Branches that take their values from one item make no more combinations than that item does.
	if !q.assorted {
		return commonShare
	}
	picked := 0.0
	for i := range r.askings {
		if a := &r.askings[i]; a.Knows&r.related&^a.literal != 0 {
			picked++
		}
	}
	return math.Pow(commonShare, 1/max(1, picked))
}

// epoch rounds the time, which matters only to a dated key.
func (r *Router) epoch(now traffic.Millis) traffic.Millis {
	if r.epochMillis == 0 {
		return r.container.start()
	}
	return now - now%r.epochMillis + r.epochMillis/2
}

// epochWithinPeriod is an epoch that keeps the newest items in the period that the writes go to.
func (r *Router) epochWithinPeriod(now traffic.Millis) traffic.Millis {
	period := r.namer.period(r.period, now)
	step := min(r.epochMillis, period.to-period.from)
	return min(now-(now-period.from)%step+step/2, period.to-1)
}

// coarsen leaves out of a branch what does not bear on where its matches lie, and returns its signature.
func (r *Router) coarsen(s *sought, least, allItems float64) draw.Key {
	const fewBranches = 8
	loads := &s.loads
	picked := loads.Fields & r.related &^ s.literal &^ scenario.TypeField.Set()
	dating := loads.Fields & r.dating &^ r.related
	if dating != 0 && (s.Window.Path == "" || s.item.Likelihood(&s.item, dating) < least) {
		dating = 0
	}
	loads.Fields &= s.literal | scenario.TypeField.Set() | dating
	switch {
	case picked == 0:
	case s.item.Likelihood(&s.item, picked) >= least:
		loads.Fields |= picked
	default:
		s.rare = picked
		loads.Fields |= r.commonParents(&s.item, picked, least)
	}
	loads.Differs, loads.Phase = 0, 0
	loads.Newest, loads.Oldest = roughly(loads.Newest), roughly(loads.Oldest)
	if s.Window.From.Picked && r.epochMillis == 0 {
		loads.Newest, loads.Oldest = 0, stock.Never
	}
	switch {
	case len(r.askings) == 1:
	case s.items == 0:
		s.weight = 0
	case len(r.askings) <= fewBranches:
		s.weight = math.Exp2(math.Round(2*math.Log2(s.items/allItems)) / 2)
	case s.literal == s.Knows:
		s.weight = roughly(s.items / allItems)
	}
	return s.item.Signature(loads.Fields).For(s.shape).For(uint64(s.rare)).For(uint64(s.item.Type())).
		For(math.Float64bits(loads.Newest)).For(math.Float64bits(loads.Oldest)).For(math.Float64bits(s.weight))
}

// commonParents returns the fields that an item's rare values lie within, as far out as it takes to be common.
// However rare a user is, all its items lie with its tenant's.
func (r *Router) commonParents(item *traffic.Item, rare scenario.FieldSet, least float64) scenario.FieldSet {
	var parents scenario.FieldSet
	for f := range rare.All() {
		parents |= item.Enclosing(f.Set()) &^ f.Set()
	}
	parents &= r.scenario.Items.Types[item.Type()].Has
	if parents == 0 || item.Likelihood(item, parents) >= least {
		return parents
	}
	return r.commonParents(item, parents, least)
}

// roughly keeps three binary digits.
func roughly(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.Round(8*fraction)/8, exponent)
}
