package traffic

import (
	"slices"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// deletion is one flow of deletes, of one type.
type deletion struct {
	perDay float64
	sweeping
	// drawn are the fields that it draws from a view, before it picks among the items that have them.
	drawn scenario.FieldSet
	view  *view
}

func deletionOf(w way, perDay float64) deletion {
	d := deletion{perDay: perDay, sweeping: w.sweeping, drawn: w.recipe.view.pinned, view: w.recipe.view}
	switch {
	case w.sweeping.Sweep != nil:
		d.drawn, d.view = w.sweeping.Picks, w.sweeping.query.view
	case w.anchor != nil && w.same&w.anchor.view.pinned != 0:
		d.drawn, d.view = w.same&w.anchor.view.pinned, w.anchor.view
	}
	return d
}

func (d deletion) empties() bool { return d.Sweep != nil && d.Empties }

// applyDeletes gives a type's cohorts the life that its deletes leave them. Where deletes favour some values, the
// cohorts are cut up by those, since each part then loses items at its own rate.
func (d *Data) applyDeletes(itemType int, deletes []deletion) {
	if len(deletes) == 0 {
		return
	}
	var cohorts []*Cohort
	d.Cohorts = slices.DeleteFunc(d.Cohorts, func(c *Cohort) bool {
		if c.Type == itemType {
			cohorts = append(cohorts, c)
		}
		return c.Type == itemType
	})
	st := d.newStrata(cohorts, deletes)
	lives := st.livesUnder(deletes)
	emptyings := make([]*emptying, len(lives))
	if first := slices.IndexFunc(deletes, deletion.empties); first >= 0 {
		unswept := st.livesUnder(slices.Delete(slices.Clone(deletes), first, first+1))
		for i, s := range st.all {
			emptyings[i] = st.emptyingOf(deletes[first], s, lives[i], unswept[i])
		}
	}
	for i, s := range st.all {
		for _, part := range s.cohorts {
			part.Life, part.emptying = lives[i], emptyings[i]
		}
		d.Cohorts = append(d.Cohorts, s.cohorts...)
	}
}

// livesUnder returns that of each stratum.
func (st *strata) livesUnder(deletes []deletion) []*stock.Life {
	for _, s := range st.all {
		s.Stratum = st.inflowsOf(s)
	}
	ofAny := 0.0
	for _, d := range deletes {
		switch {
		case d.Sweep != nil:
			st.sweep(d)
		case !st.followsFrom(d.drawn):
			ofAny += d.perDay
		default:
			for _, s := range st.all {
				for i, middle := range st.middles {
					s.Eras[i].DeletesPerDay += d.perDay * st.pickShare(d.view, d.drawn, s, middle)
				}
			}
		}
	}
	counted := make([]stock.Stratum, len(st.all))
	for i, s := range st.all {
		counted[i] = s.Stratum
	}
	return st.undeleted.OfStrata(counted, ofAny)
}

// addTo counts the cohort among a type's items. Of a flow's eras, the first stands for all.
func (c *Cohort) addTo(flows *stock.Flows) {
	switch {
	case c.Exists():
		flows.ExistingPerDay, flows.ExistingDays = c.PerDay, -c.From
	case c.From == 0:
		flows.InsertsPerDay += c.PerDay
	}
}
