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
}

// sought is one branch of a query, as far as that decides where its matches lie.
type sought struct {
	asking
	// rare are the fields that bear on the key, but whose values are too rare to follow.
	rare   scenario.FieldSet
	weight float64
}

// whereMatchesLie returns the spread of a call's matches, or nil where its targets tell that or it makes no difference.
func (r *Router) whereMatchesLie(q *query, op *traffic.Op, call *Call, parts keyParts) *cosmos.Matches {
	const negligible = 1.02
	skewedBuckets := parts.blurred &^ r.askings[0].Knows & r.skewed
	if call.Scope != cosmos.ScopeAll && (len(r.askings) > 1 || call.Scope == cosmos.ScopeValues && skewedBuckets == 0) {
		return nil
	}
	pages, each := call.Query.At(1)
	if _, base := call.Query.At(0); float64(pages)*each < negligible*base {
		return nil
	}
	key := matchesKey{operation: op.Operation}
	now, least := r.epoch(op.Now), r.leastCommon()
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
	d, all := r.design, slices.Clone(r.sought)
	known, _ := d.matches.LoadOrStore(key, cosmos.NewMatches(func() *cosmos.Spread {
		return d.sampleSpread(key.operation, all, now, least)
	}))
	r.matches[key] = known.(*cosmos.Matches)
	return r.matches[key]
}

// leastCommon is commonShare, raised so that the values of several branches make no more combinations than one's.
func (r *Router) leastCommon() float64 {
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
		return traffic.Millis(r.design.Scenario.Start.UnixMilli())
	}
	return now - now%r.epochMillis + r.epochMillis/2
}

// coarsen leaves out of a branch what does not bear on where its matches lie, and returns its signature.
func (r *Router) coarsen(s *sought, least, allItems float64) draw.Key {
	const fewBranches = 8
	loads := &s.loads
	picked := loads.Fields & r.related &^ s.literal &^ scenario.TypeField.Set()
	loads.Fields &= s.literal | scenario.TypeField.Set()
	switch {
	case picked == 0:
	case s.item.Likelihood(&s.item, picked) >= least:
		loads.Fields |= picked
	default:
		s.rare = picked
	}
	loads.Differs = 0
	loads.Newest, loads.Oldest = roughly(loads.Newest), roughly(loads.Oldest)
	if s.Window.From.Picked && r.epochMillis == 0 {
		loads.Newest, loads.Oldest = 0, stock.Never
	}
	switch {
	case s.items == 0:
		s.weight = 0
	case s.literal == s.Knows && s.Window.Path == "":
		s.weight = s.items
	case len(r.askings) <= fewBranches:
		s.weight = math.Exp2(math.Round(math.Log2(s.items / allItems)))
	}
	if len(r.askings) == 1 {
		s.weight = 1
	}
	return s.item.Signature(loads.Fields).For(s.shape).For(uint64(s.rare)).For(uint64(s.item.Type())).
		For(math.Float64bits(loads.Newest)).For(math.Float64bits(loads.Oldest)).For(math.Float64bits(s.weight))
}

// roughly keeps three binary digits.
func roughly(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.Round(8*fraction)/8, exponent)
}

// sampleSpread places a sample of the items that some branches load.
func (d *Design) sampleSpread(operation int, branches []sought, now traffic.Millis, least float64) *cosmos.Spread {
	const pilot, most, leastHits = 256, 8192, 4
	sampler := &spreadSampler{Router: d.newOwnRouter(), now: now, least: least}
	sampler.query = &sampler.queries[operation]
	// Values that so few samples never meet twice are too many to lie unevenly.
	if sampler.sample(branches, pilot).Repeats() == 0 {
		return &cosmos.Spread{Even: 1}
	}
	// The rarer a branch's values, the less its spread weighs.
	first, samples := &branches[0], float64(most)
	if picked := first.loads.Fields &^ first.literal; picked != 0 && d.Scenario.Trace == nil {
		samples = min(most, max(pilot, 4*most*first.item.Likelihood(&first.item, picked)))
	}
	return new(sampler.sample(branches, samples).Spread(leastHits))
}

type spreadSampler struct {
	*Router
	query *query
	now   traffic.Millis
	least float64
	found *cosmos.SpreadSample
	drawn uint64
}

func (s *spreadSampler) sample(branches []sought, samples float64) *cosmos.SpreadSample {
	s.found = new(cosmos.SpreadSample)
	total := 0.0
	for i := range branches {
		total += branches[i].weight
	}
	for i := range branches {
		b := &branches[i]
		b.loads.Item = &b.item
		counts, items := make([]float64, len(s.stored.Present)), 0.0
		for j, cohort := range s.stored.Present {
			if s.loadsType(s.query, &b.asking, cohort.Type) {
				counts[j] = s.stored.CountIn(cohort, &b.loads)
				items += counts[j]
			}
		}
		for j, cohort := range s.stored.Present {
			if share := b.weight / total * counts[j] / items; share > 0 {
				s.sampleCohort(b, cohort, share, int(math.Ceil(share*samples)))
			}
		}
	}
	return s.found
}

// sampleCohort adds so many of the items that a branch loads of one cohort, which are a share of all its matches.
func (s *spreadSampler) sampleCohort(b *sought, cohort *traffic.StoredCohort, share float64, samples int) {
	population, _ := cohort.Passing(b.loads.Conditions)
	newest, oldest := cohort.ShareUnder(b.loads.Newest), cohort.ShareUnder(b.loads.Oldest)
	// A value that follows from others cannot be given to an item, and no value can be given to a row.
	given := b.loads.Fields & s.givable
	items := make([]traffic.Item, 0, samples)
	for range samples {
		s.drawn++
		age := cohort.AgeAt(newest + (oldest-newest)*traffic.AgeQuantile(s.drawn))
		item := population.Sample(s.drawn, s.now.DaysEarlier(age)).Scattered(s.drawn)
		if given != 0 {
			item = item.Taking(&b.item, given)
		}
		if agree(&item, &b.item, b.loads.Fields&^given) && (b.rare == 0 || b.item.Likelihood(&item, b.rare) < s.least) {
			items = append(items, item)
		}
	}
	splits := s.stored.Bytes > cosmos.MaxPhysicalBytes || s.stored.Changes()
	for i := range items {
		lump := cosmos.Lump{Position: s.namer.Position(&items[i]), Share: share / float64(len(items))}
		lump.Given = s.namer.names[0].Given
		// Only data splits a first-level value.
		if !splits {
			lump.Position = cosmos.Position{lump.Position[0]}
		}
		if s.found.Add(lump) == 2 {
			s.found.Name(cosmos.Decode(s.namer.names[0].Encoded)[0])
		}
	}
}

func agree(a, b *traffic.Item, fields scenario.FieldSet) bool {
	for f := range (fields &^ scenario.TypeField.Set()).All() {
		if a.Value(f) != b.Value(f) {
			return false
		}
	}
	return true
}

// keyFields says how the scenario's fields bear on where an item lies under a key.
type keyFields struct {
	// related say something of its key value, skewed may fill buckets unevenly, and givable can be set for an item.
	related, skewed, givable scenario.FieldSet
	// epochMillis is how long the items of a dated key lie about the same, and 0 for any other key.
	epochMillis traffic.Millis
	period      scenario.Period
}

func (d *Design) keyFields() (k keyFields) {
	items := &d.Scenario.Items
	for i := range d.Key.Levels {
		k.related |= d.Key.Levels[i].By.Set()
		for part := range d.Key.Levels[i].Parts() {
			k.related |= part.Field.Set()
		}
	}
	for t := range items.Types {
		k.related = items.Types[t].WithID(k.related)
	}
	for before := scenario.FieldSet(0); before != k.related; {
		before = k.related
		for f := range before.All() {
			k.related |= items.Fields[f].Parent().Set()
		}
	}
	k.related = items.Dependents(k.related)
	for i := range items.Fields {
		switch field, f := &items.Fields[i], scenario.FieldID(i).Set(); {
		case field.Kind == scenario.FieldIsColumn:
			k.related, k.skewed = k.related|f, k.skewed|f
		case field.Kind != scenario.FieldIsDrawn:
		case field.From == scenario.NoField:
			k.skewed, k.givable = k.skewed|f, k.givable|f
		default:
			k.skewed |= f
		}
	}
	if k.period = d.Period(); k.period != "" {
		const perPeriod, perRun = 8, 64
		run := d.Source.Schedule(traffic.Pace{Load: 1, Scale: 1}).Duration()
		k.epochMillis = traffic.Millis(max(k.period.Longest()/perPeriod, run/perRun).Milliseconds())
	}
	return k
}
