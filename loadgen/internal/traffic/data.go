package traffic

import (
	"cmp"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// Data is what a container holds, from today on: the one answer to what is stored, how large and how old it is, and
// which values it has. It is never changed, so it is safe to share. doc.go has the rules.
type Data struct {
	Cohorts []*Cohort

	scenario *scenario.Scenario
	// generator is nil for a trace.
	generator *generator
	// whole is the data that this is one container's part of, or itself.
	whole *Data
	// netPerDay is what a day of the load adds, net of deletes, whatever the growth says.
	netPerDay float64
	// insertsPerDay holds the items of each type that the load writes.
	insertsPerDay []float64
	// imports says that jobs add items.
	imports   bool
	stampings []stamping
	// chained are the scenario's steps whose writes a recent pick meets.
	chained []chain
}

// Results tells what a query finds on a day.
type Results func(operation int, day *Stored) Found

// Cohort is items that come to be in one way, and so have one type, one mean size and one set of skews.
type Cohort struct {
	Type  int
	Bytes float64
	Population
	Timing
	// PerDay items are written on each day of the timing, at today's traffic.
	PerDay float64

	// writer is the operation that inserts the items, or noWriter for those that exist.
	writer int
	// view is the overrides that new items have, and nil for those that exist.
	view *view
	// anchors is set where the items take some fields from others.
	anchors *anchors
	// emptying is set where a sweep empties their values one at a time.
	emptying *emptying
	// bursts is set where the load that writes them repeats, and is uneven.
	bursts *bursts
}

// Timing is when some items are written, in days from today, and how long they stay.
type Timing struct {
	*stock.Life
	From, To float64
	// Part is set where updates move items into these, or out of them.
	Part *stock.Part
	// An update may move items from one cohort to another at some age. They are in this one from ArriveAt, and until
	// LeaveAt if that is set.
	ArriveAt, LeaveAt float64
}

// Left is how much is stored on a day of one item a day, of those that were written between two days.
func (t Timing) Left(day, from, to float64) float64 {
	if t.LeaveAt > 0 {
		from = max(from, day-t.LeaveAt)
	}
	return t.Life.Left(day, max(from, t.From), min(to, t.To, day-t.ArriveAt)) * t.Part.On(t.Traffic, day)
}

// arrivesOn reports whether items come on a day, to stay.
func (t Timing) arrivesOn(day float64) bool { return t.From <= day && day < t.To && t.LeaveAt == 0 }

// Exists reports whether the items were written before today.
func (t Timing) Exists() bool { return t.From < 0 }

// Population tells what a cohort's items look like.
type Population interface {
	// Sample returns its i-th item, written at the given time. Sample 0 has the likeliest values.
	Sample(i uint64, written Millis) Item
	// Probability is the share of its items that agree with item on the fields, among those written while the
	// values are in use. It is 0 where their number does not follow that of all items, which Own then gives.
	Probability(item *Item, fields scenario.FieldSet) float64
	// Own is how many items agree with item on the fields, however many there are in all, or else 0.
	Own(item *Item, fields scenario.FieldSet) float64
	// BucketShare is, by bytes, the share of the items that agree with item on whole whose f hashes to its own bucket.
	// Some items must agree.
	BucketShare(item *Item, whole scenario.FieldSet, f scenario.FieldID, buckets int) float64
	// Where returns those of its items that pass some conditions, and their share.
	Where(conditions scenario.Conditions) (Population, float64)
}

func newData(s *scenario.Scenario, g *generator) *Data {
	d := &Data{scenario: s, generator: g}
	d.whole = d
	return d
}

// lifeOf is that of a type's items where nothing deletes them.
func (d *Data) lifeOf(itemType int) stock.Life {
	life := stock.Life{TTLDays: cmp.Or(scenario.Days(d.scenario.Items.Types[itemType].TTL), stock.Never)}
	if growth := d.scenario.Growth; growth != nil {
		life.Traffic = stock.Traffic{DailyRate: growth.DailyRate(), HorizonDays: growth.HorizonDays}
	}
	return life
}

// existing returns the cohort of a type's items that were written before today.
func (d *Data) existing(itemType int, life *stock.Life, population Population) *Cohort {
	items := &d.scenario.Items
	age := min(scenario.Days(items.Age), life.TTLDays)
	return &Cohort{
		Type: itemType, Bytes: items.Types[itemType].Bytes, Population: population, writer: noWriter,
		Timing: Timing{Life: life, From: -age}, PerDay: items.Existing * items.Types[itemType].Share / age,
	}
}

// itemsOn is how many of the cohort's items are stored on a day.
func (c *Cohort) itemsOn(day float64) float64 { return c.PerDay * c.Left(day, -stock.Never, day) }

// where returns the part of a cohort that passes some conditions, or nil if none of it does.
func (c *Cohort) where(conditions scenario.Conditions) *Cohort {
	if len(conditions) == 0 {
		return new(*c)
	}
	part, share := *c, 0.0
	if part.Population, share = c.Where(conditions); share == 0 {
		return nil
	}
	part.PerDay *= share
	part.Bytes = c.BytesOf(part.Population, nil, 0)
	return &part
}

func cohortsWhere(cohorts []*Cohort, conditions scenario.Conditions) (parts []*Cohort) {
	for _, cohort := range cohorts {
		if part := cohort.where(conditions); part != nil {
			parts = append(parts, part)
		}
	}
	return parts
}

// Holding says which items one container of several holds.
type Holding struct {
	// Types says which types it may hold, and Conditions holds for each type what its items must pass.
	Types      []bool
	Conditions []scenario.Conditions
	// Bytes is 0 where the items keep their size.
	Bytes float64
}

// Held returns one container's part of the data.
func (d *Data) Held(h Holding) *Data {
	held := *d
	held.Cohorts, held.stampings = nil, nil
	for _, own := range d.stampings {
		if h.Types[own.itemType] {
			own.held = h.Conditions[own.itemType]
			held.stampings = append(held.stampings, own)
		}
	}
	for _, cohort := range d.Cohorts {
		if !h.Types[cohort.Type] {
			continue
		}
		if part := cohort.where(h.Conditions[cohort.Type]); part != nil {
			if h.Bytes > 0 {
				part.resize(h.Bytes)
			}
			held.Cohorts = append(held.Cohorts, part)
		}
	}
	return &held
}

// NetPerDay is the items that a day of the measured load adds to all containers, net of deletes.
func (d *Data) NetPerDay() float64 { return d.netPerDay }

// Changes reports whether later days have other data than today.
func (d *Data) Changes() bool { return d.scenario.Growth.ProjectsData() }

// Progress measures the time up to a day by the items that have been written, which is what most figures follow.
func (d *Data) Progress(day float64) float64 { return d.lifeOf(0).DaysWorth(day) }
