package traffic

import (
	"iter"
	"math"
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// busyDays is how long the load has kept up its busiest rate, whatever its length in the file.
const busyDays = 1.0 / 24

// stamping is a flow of writes of one type, which give items the present time and so bring them into a window.
type stamping struct {
	itemType int
	*recipe
	inserts bool
	// changes are the fields that an update sets. held is what its items must pass to lie in the container.
	changes scenario.FieldSet
	held    scenario.Conditions
	// perDay is its mean rate. busyPerDay holds the rate that it has had in the last busyDays, for each phase.
	perDay     float64
	busyPerDay []float64
}

// stampings leaves out the updates of Zipf's favourites, which are too few to fill a window.
func (b *builder) stampings(flows []flow) (all []stamping) {
	busy := b.busyRates(flows)
	for i := range flows {
		f := &flows[i]
		if f.effect == deletes || f.effect == updates && f.recipe.Pick.Zipf > 0 {
			continue
		}
		for _, t := range f.recipe.types {
			own := stamping{
				itemType: t.index, recipe: f.recipe, inserts: f.effect == inserts,
				changes: b.own.Operations[f.recipe.index].Changes, perDay: b.wholeLoad().perDay(f) * t.share,
			}
			own.busyPerDay = list.Map(busy, func(r rates) float64 { return r.perDay(f) * t.share })
			all = append(all, own)
		}
	}
	return all
}

// OverriddenByInserts returns the fields that some of the load's new items draw otherwise than those that exist.
func (d *Data) OverriddenByInserts() (fields scenario.FieldSet) {
	for i := range d.stampings {
		if own := &d.stampings[i]; own.inserts {
			fields |= own.view.overridden()
		}
	}
	return fields
}

// busyRates returns, for each phase, those of the steady phase that writes most among those with its skews.
func (b *builder) busyRates(flows []flow) []rates {
	phases := b.scenario.Phases
	writes := make([]float64, len(phases))
	for i := range flows {
		for phase, count := range flows[i].counts {
			if flows[i].effect != deletes && !phases[phase].Spike {
				writes[phase] += count / phases[phase].Duration.Seconds()
			}
		}
	}
	// Phases with the same skews share their recipes.
	busiest := map[*recipe]int{}
	for phase := range phases {
		skews := &b.recipes[phase][0]
		if writes[phase] > 0 && (writes[phase] > writes[busiest[skews]] || &b.recipes[busiest[skews]][0] != skews) {
			busiest[skews] = phase
		}
	}
	all := make([]rates, len(phases))
	for phase := range phases {
		chosen, writing := busiest[&b.recipes[phase][0]]
		if !writing {
			chosen = slices.Index(writes, slices.Max(writes))
		}
		all[phase].weights = make([]float64, len(phases))
		if writes[chosen] != 0 {
			all[phase].weights[chosen] = 1 / scenario.Days(phases[chosen].Duration)
		}
	}
	return all
}

// stamped is a stamping on one day, with what its items look like then.
type stamped struct {
	*stamping
	// drawn holds those that lie in the container, where Items is their share.
	drawn *StoredCohort
	// id is the one field of their natural id, or nil.
	id *fieldView
}

func (s *Stored) findStamped() (all []stamped) {
	for i := range s.stampings {
		own := &s.stampings[i]
		v := own.view.grown(s.partOfHorizonOn(s.Day))
		population, share := Population(newDeclared(v, 0, own.itemType)), 1.0
		if len(own.held) > 0 {
			population, share = population.Where(own.held)
		}
		if share > 0 {
			drawn := &StoredCohort{Cohort: &Cohort{Population: population}, Items: share}
			all = append(all, stamped{own, drawn, v.soleIDField(own.itemType)})
		}
	}
	return all
}

// written is how many of a cohort's items were written between two ages, in days.
func (c *StoredCohort) written(newest, oldest float64) float64 {
	return c.PerDay * c.Left(c.day, c.day-oldest, c.day-newest)
}

// keepWindow turns the share of each cohort that passes the rest of a filter into its items within the window.
func (s *Stored) keepWindow(f *Filter, shares []float64) {
	var all, inserted float64
	updates, outside := s.updatesOf(f), make([]float64, len(shares))
	for i, c := range s.Present {
		if share := shares[i]; share > 0 {
			written := c.written(f.Newest, f.Oldest)
			items := max(0, written+c.updated(updates, f.Oldest)-c.updated(updates, f.Newest))
			shares[i], outside[i] = share*items, share*max(0, c.Items-items)
			all, inserted = all+share*c.Items, inserted+share*written
		}
	}
	// The newest of the stored items are those that the load has just written.
	if more := s.justInserted(f) - inserted; more > 0 && all > inserted {
		for i := range shares {
			shares[i] += outside[i] * min(1, more/(all-inserted))
		}
	}
}

// justInserted is how many items that pass a filter the load has written in the last busyDays.
func (s *Stored) justInserted(f *Filter) (items float64) {
	life := s.lifeOf(f.Type)
	days := min(f.Oldest, busyDays, life.TTLDays) - f.Newest
	if days <= 0 {
		return 0
	}
	for _, in := range s.stamped() {
		items += in.insertsPerDay(f)
	}
	return items * days * s.mostOfBusy(f.Phase) * life.On(s.Day)
}

// insertsPerDay is its busy rate of new items that pass a filter.
func (in stamped) insertsPerDay(f *Filter) float64 {
	if !in.inserts || in.itemType != f.Type || in.busyPerDay[f.Phase] == 0 {
		return 0
	}
	return in.busyPerDay[f.Phase] * in.drawn.Items * in.drawn.shareOfFilter(f)
}

// JustWrittenAs returns what a window's items look like where the load has just written them, by a chance from 0 to 1.
func (s *Stored) JustWrittenAs(f Filter) func(chance float64) Population {
	writers := s.stamped()
	rates := list.Map(writers, func(in stamped) float64 { return in.insertsPerDay(&f) })
	return func(chance float64) Population {
		population, _ := writers[weighted(rates, chance)].drawn.Passing(f.Conditions)
		return population
	}
}

// JustWritten returns the share of a window's items of a type that the load has just written, and their oldest age.
// It is 0 where no more are so new than would be anyway.
func (s *Stored) JustWritten(f Filter) (share, days float64) {
	fresh := s.justInserted(&f)
	if fresh == 0 || f.Oldest >= stock.Never/2 {
		return 0, 0
	}
	items, span := s.Count(&f).Items, min(f.Oldest, busyDays)-f.Newest
	older := 0.0
	for _, c := range s.Present {
		if c.Type == f.Type {
			older += c.shareOfFilter(&f) * c.written(f.Newest, f.Newest+span)
		}
	}
	if min(items, fresh) <= older {
		return 0, 0
	}
	return min(items, fresh) / items, f.Newest + span*min(1, items/fresh)
}

// mostOfBusy is the share of a phase's inserts that fit in a stated growth. An hour cannot add more than its day.
func (d *Data) mostOfBusy(phase int) float64 {
	growth, inserts := d.scenario.Growth, 0.0
	if growth == nil || growth.Basis != scenario.Stated {
		return 1
	}
	for i := range d.whole.stampings {
		if in := &d.whole.stampings[i]; in.inserts {
			inserts += in.busyPerDay[phase] * busyDays
		}
	}
	return min(1, growth.PerDay/max(inserts, rounding))
}

// updating is how often a day one of the items that pass a filter is updated: on average, and in the last busyDays.
type updating struct {
	perDay, busyPerDay float64
	// withinDays is the age of the oldest item that it picks.
	withinDays float64
	// id is the field by which it picks among so many items, where that is their id.
	id   *fieldView
	pool float64
}

// reached is the share of the items that it has met in so many last days.
func (u *updating) reached(days float64) float64 {
	days = min(days, u.withinDays)
	each := u.busyPerDay*min(days, busyDays) + u.perDay*max(0, days-busyDays)
	if u.id == nil {
		return -math.Expm1(-each)
	}
	// An id that is picked again is still one item.
	generations := 1.0
	if u.id.Lifetime > 0 {
		generations += days / scenario.Days(u.id.Lifetime)
	}
	return min(-math.Expm1(-each), generations*u.id.values.distinctIn(each*u.pool/generations)/u.pool)
}

// updatesOf lists the updates that set the time by which a filter's window goes.
func (s *Stored) updatesOf(f *Filter) (all []updating) {
	if f.Stamp == 0 {
		return nil
	}
	for _, u := range s.stamped() {
		if u.inserts || u.itemType != f.Type || f.Stamp != scenario.AllFields && u.changes&f.Stamp == 0 {
			continue
		}
		own := updating{withinDays: stock.Never}
		if u.Pick.Recent > 0 {
			own.withinDays = scenario.Days(u.Pick.Recent)
		}
		// It draws its overridden fields first, and then picks among the items that have them.
		drawn := f.Item.Enclosing(f.Fields) & u.view.pinned &^ u.changes
		pool := 0.0
		for _, c := range s.Present {
			if c.Type == f.Type {
				pool += c.written(0, own.withinDays) * c.Probability(f.Item, drawn)
			}
		}
		each := s.lifeOf(f.Type).On(s.Day) * u.drawn.Items * u.drawn.Probability(f.Item, drawn) / max(1, pool)
		own.perDay, own.busyPerDay = each*u.perDay, each*u.busyPerDay[f.Phase]
		if drawn == 0 {
			own.id, own.pool = u.id, max(1, pool)
		}
		all = append(all, own)
	}
	return all
}

// updated is how many of a cohort's items were updated in so many last days, and written before them.
func (c *StoredCohort) updated(updates []updating, days float64) (items float64) {
	for _, u := range updates {
		items += max(0, c.written(days, days+u.withinDays)-items) * u.reached(days)
	}
	return items
}

// Updated yields the bytes a day of the older items that updates bring into a window: as it is today, and later.
func (d *Data) Updated(window Filter) iter.Seq2[Timing, float64] {
	return func(yield func(Timing, float64) bool) {
		sets := func(u stamping) bool { return !u.inserts && u.changes&window.Stamp != 0 }
		if !slices.ContainsFunc(d.stampings, sets) {
			return
		}
		life := &stock.Life{Traffic: d.lifeOf(window.Type).Traffic, TTLDays: stock.Never}
		perDay := func(day *Stored) float64 {
			written := window
			written.Stamp = 0
			return (day.Count(&window).Bytes - day.Count(&written).Bytes) / window.Oldest / life.On(day.Day)
		}
		if yield(Timing{Life: life, From: -window.Oldest}, perDay(d.On(0))) {
			yield(Timing{Life: life, To: stock.Never}, perDay(d.On(life.HorizonDays)))
		}
	}
}
