package traffic

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// picking is a flow of deletes or of updates, of one type.
type picking struct {
	perDay float64
	sweeping
	// recentDays is the age of the oldest item that it picks, or 0.
	recentDays float64
	// drawn are the fields that it draws from a view, before it picks among the items that have them.
	drawn scenario.FieldSet
	view  *view
}

func pickingOf(f typed) picking {
	p := picking{perDay: f.perDay, sweeping: f.sweeping, recentDays: scenario.Days(f.recipe.Pick.Recent)}
	switch {
	case p.Sweep != nil:
		p.drawn, p.view = p.Picks, p.query.view
	case f.anchor != nil && f.same&f.anchor.view.pinned != 0:
		p.drawn, p.view = f.same&f.anchor.view.pinned, f.anchor.view
	default:
		p.drawn, p.view = f.recipe.view.pinned, f.recipe.view
	}
	return p
}

func (p picking) empties() bool { return p.Sweep != nil && p.Empties }

// applyLosses gives a type's cohorts the life that its deletes and the renewals of its time to live leave them. Where
// those favour some values, the cohorts are cut up by these, since each part then loses items at its own rate.
func (d *Data) applyLosses(itemType int, deletes, renewals []picking) {
	if len(deletes)+len(renewals) == 0 {
		return
	}
	ofType := func(c *Cohort) bool { return c.Type == itemType }
	cohorts := list.Where(d.Cohorts, ofType)
	d.Cohorts = slices.DeleteFunc(d.Cohorts, ofType)
	st := d.newStrata(cohorts, slices.Concat(deletes, renewals))
	lives := st.livesUnder(deletes, renewals)
	emptyings := make([]*emptying, len(lives))
	if first := slices.IndexFunc(deletes, picking.empties); first >= 0 {
		unswept := st.livesUnder(slices.Delete(slices.Clone(deletes), first, first+1), renewals)
		for i, s := range st.all {
			emptyings[i] = st.emptyingOf(deletes[first], s, lives[i], unswept[i])
		}
	}
	for i, s := range st.all {
		for _, part := range s.cohorts {
			part.Life, part.emptying = lives[i], emptyings[i]
			if part.Exists() {
				part.Life = lives[i].OfExisting()
			}
		}
		d.Cohorts = append(d.Cohorts, s.cohorts...)
	}
}

// livesUnder returns that of each stratum.
func (st *strata) livesUnder(deletes, renewals []picking) []*stock.Life {
	for _, s := range st.all {
		s.Stratum = st.inflowsOf(s)
		st.renew(s, renewals)
	}
	ofAny := 0.0
	for _, d := range deletes {
		switch {
		case d.Sweep != nil:
			st.sweep(d)
		case st.deciding(d.drawn) == 0:
			ofAny += d.perDay
		default:
			for _, s := range st.all {
				for i, middle := range st.middles {
					s.Eras[i].DeletesPerDay += d.perDay * st.pickShare(d.view, d.drawn, s, middle)
				}
			}
		}
	}
	return stock.Lives(list.Map(st.all, func(s *stratum) stock.Stratum { return s.Stratum }), ofAny)
}

// addTo counts the cohort among a type's items. Of a flow's eras, the first stands for all.
func (c *Cohort) addTo(flows *stock.Flows) {
	switch {
	case c.Exists():
		flows.ExistingPerDay, flows.ExistingDays = c.PerDay, -c.From
	case c.arrivesOn(0):
		flows.InsertsPerDay += c.PerDay
	}
}
