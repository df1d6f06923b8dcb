package stock

import (
	"math"
	"slices"
)

// Flows are some items, and the deletes that can pick any of them.
type Flows struct {
	// ExistingPerDay items were written on each of the last ExistingDays.
	ExistingPerDay, ExistingDays float64
	InsertsPerDay, DeletesPerDay float64
}

// Stratum is a part of some items, within which deletes favour none.
type Stratum struct {
	// ExistingPerDay items were written on each of the last ExistingDays.
	ExistingPerDay, ExistingDays float64
	// Undeleted is the life that they have until a delete picks them.
	Undeleted *Life
	// RenewalsPerDay are the updates that pick any of its items, and start its time to live anew.
	RenewalsPerDay float64
	// Group is the index of the first stratum among which the values that a sweep empties are spread, as its own are.
	Group int
	// Eras end on the same days in all strata, and the last never does.
	Eras []Era
}

// Era is what a stratum gains and loses in a day of today's traffic, up to the day End.
type Era struct {
	End float64
	// DeletesPerDay are those that ask for its values.
	InsertsPerDay, DeletesPerDay float64
	// Sweeps delete SweptShare of its items, however many there are, but no more than MostSwept.
	SweptShare, MostSwept float64
	// EmptiedShare is that of sweeps that pick any item and empty its value, if its group had all the items.
	EmptiedShare float64
}

// Unlimited is the MostSwept of a sweep without a limit.
const Unlimited = 1e30

// Under returns the life of items of which each delete picks one, old or new.
func (l Life) Under(f Flows) *Life {
	all := Stratum{Undeleted: &l, ExistingPerDay: f.ExistingPerDay, ExistingDays: f.ExistingDays}
	all.Eras = []Era{{End: Never, InsertsPerDay: f.InsertsPerDay}}
	return Lives([]Stratum{all}, f.DeletesPerDay)[0]
}

// Lives returns the life of each stratum, where so many further deletes a day pick among all their items alike.
func Lives(strata []Stratum, deletesPerDay float64) []*Life {
	// Each step is a little longer than the last, so that the count changes little in any. They end after a century.
	const firstDay, longer, lastDay = 1e-4, 1.04, 40_000
	lives, walks := make([]*Life, len(strata)), make([]*walk, 0, len(strata))
	for i := range strata {
		s := strata[i].byLastWrite()
		lives[i] = new(*s.Undeleted)
		walks = append(walks, &walk{Life: lives[i], Stratum: s})
		if s.renews() {
			walks[i].aged = newByFirstWrite(&strata[i])
		}
	}
	if deletesPerDay == 0 && !slices.ContainsFunc(walks, (*walk).losesItems) {
		return lives
	}
	for _, w := range walks {
		w.steps = []step{{}}
	}
	traffic := lives[0].Traffic
	for start, end := 0.0, firstDay; start < lastDay; start, end = end, end*longer {
		all, groups := math.SmallestNonzeroFloat64, make([]float64, len(walks))
		for _, w := range walks {
			w.begin(start)
			all += w.stored
			groups[w.Group] += w.stored
		}
		for _, w := range walks {
			w.weigh(groups[w.Group] / all)
			end = min(end, w.era.End, start+w.longestStep(deletesPerDay*w.stored/all))
		}
		if start < traffic.HorizonDays {
			end = min(end, traffic.HorizonDays)
		}
		for _, w := range walks {
			w.reach(end)
		}
		common := commonHazard(walks, deletesPerDay*(traffic.DaysWorth(end)-traffic.DaysWorth(start)))
		for _, w := range walks {
			hazard := w.hazardBeside(common)
			w.finish(hazard)
			if w.aged != nil {
				w.aged.follow(w, common, hazard)
			}
		}
	}
	for i, w := range walks {
		w.dropIdleSteps()
		if w.aged != nil {
			w.aged.dropIdleSteps()
			lives[i] = w.aged.life()
		}
	}
	return lives
}

// commonHazard is that of so many deletes in the step, which pick any item.
func commonHazard(walks []*walk, deletes float64) float64 {
	if deletes == 0 {
		return 0
	}
	return leastHazard(func(common float64) bool {
		deleted := 0.0
		for _, w := range walks {
			hazard := w.hazardBeside(common)
			deleted += w.deleted(hazard) * common / hazard
		}
		return deleted >= deletes
	})
}

// leastHazard returns the least that is enough, or one that leaves no item for a millisecond.
func leastHazard(enough func(hazard float64) bool) float64 {
	const halvings = 33
	low, high := 1e-10, 1e9
	for range halvings {
		if middle := math.Sqrt(low * high); enough(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}
