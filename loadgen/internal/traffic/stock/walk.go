package stock

import (
	"math"
	"slices"
)

// walk takes a stratum through time, and gives its life one step after another.
type walk struct {
	*Life
	*Stratum
	// The step lies between two days of one era. worth is how many days of today's traffic it has.
	start, end, worth float64
	era               *Era
	// stored are the items at its start, and staying those of them whose time to live outlasts it.
	stored, staying float64
	// weight is its group's share of all items.
	weight float64
	// swept is the hazard of the sweeps, but for their limit.
	swept float64
	// aged is set where the walk dates its items by their last write.
	aged *byFirstWrite
}

func (w *walk) losesItems() bool {
	return slices.ContainsFunc(w.Eras, func(e Era) bool { return e.DeletesPerDay+e.SweptShare+e.EmptiedShare > 0 })
}

// writtenBetween is how many of the items of a later day were written since a day.
func (w *walk) writtenBetween(day, later float64) float64 {
	items, from := w.ExistingPerDay*w.Left(later, max(day, -w.ExistingDays), 0), 0.0
	for _, era := range w.Eras {
		items += era.InsertsPerDay * w.Left(later, max(day, from), era.End)
		from = era.End
	}
	return items
}

func (w *walk) eraOn(day float64) *Era {
	return &w.Eras[slices.IndexFunc(w.Eras, func(e Era) bool { return e.End > day })]
}

func (w *walk) begin(day float64) {
	w.start, w.era = day, w.eraOn(day)
	w.stored = w.writtenBetween(w.OldestOn(day), day)
}

// weigh lags a little. Where sweeps turn the items over within a step, the weight would otherwise swing.
func (w *walk) weigh(weight float64) {
	if w.weight > 0 {
		weight = math.Sqrt(weight * w.weight)
	}
	w.weight = weight
}

// longestStep keeps the change small where the items turn over within a step, since the count then jumps to its end.
func (w *walk) longestStep(commonPerDay float64) float64 {
	const turnedOver, change, shortest = 0.3, 0.01, 0.002
	deletes := commonPerDay + w.era.DeletesPerDay
	if w.era.MostSwept < Unlimited {
		deletes += w.era.MostSwept
	}
	net := w.era.InsertsPerDay - deletes
	usedUp := net < 0 && -net*w.DaysWorth(w.start) > w.ExistingPerDay*w.ExistingDays
	if w.start == 0 || deletes == 0 || net == 0 || usedUp || w.start > w.ExpiresOn(-w.ExistingDays) {
		return Never
	}
	return max(shortest*w.start, w.stored/w.On(w.start)*max(turnedOver/deletes, change/math.Abs(net)))
}

func (w *walk) reach(end float64) {
	w.end, w.worth = end, w.DaysWorth(end)-w.DaysWorth(w.start)
	w.staying = w.writtenBetween(w.OldestOn(end), w.start)
	emptied := *w.Life
	if w.aged != nil {
		emptied.steps = w.aged.steps // a renewal empties no value
	}
	share := w.era.SweptShare + w.era.EmptiedShare*w.weight*emptied.Unevenness(w.start)
	w.swept = share * w.worth / (end - w.start)
}

// deleted is how many items the step loses to a hazard. An item that is deleted does not also expire.
func (w *walk) deleted(hazard float64) float64 {
	days := w.end - w.start
	stay := min(days, w.TTLDays)
	rising := 0.0
	if w.start < w.HorizonDays {
		rising = w.DailyRate
	}
	ofOld := -w.staying * math.Expm1(-hazard*days)
	ofExpiring := (w.stored - w.staying) * (1 - 1/meanExp(hazard*stay))
	// The items of the last days are still there at the end, and earlier ones have had their whole time to live.
	last := w.On(w.end) * stay * meanExp(-rising*stay)
	ofLast := last - w.On(w.end)*stay*meanExp(-(rising+hazard)*stay)
	ofEarlier := -max(0, w.worth-last) * math.Expm1(-hazard*stay)
	return ofOld + ofExpiring + w.era.InsertsPerDay*(ofLast+ofEarlier)
}

// meanExp is the mean of e^y for y between 0 and x.
func meanExp(x float64) float64 {
	if x == 0 {
		return 1
	}
	return math.Expm1(x) / x
}

// hazardBeside adds the stratum's own deletes and sweeps to the hazard that all strata have.
func (w *walk) hazardBeside(common float64) float64 {
	if w.era.DeletesPerDay == 0 && (w.swept == 0 || w.era.MostSwept >= Unlimited) {
		return common + w.swept
	}
	return common + leastHazard(func(own float64) bool {
		itemDays := w.deleted(common+own) / (common + own)
		return own*itemDays >= w.era.DeletesPerDay*w.worth+min(w.swept*itemDays, w.era.MostSwept*w.worth)
	})
}

func (w *walk) finish(hazard float64) {
	w.steps[len(w.steps)-1].hazard = hazard
	next := step{start: w.end, hazard: hazard}
	next.exposure, next.left = w.at(w.end)
	w.steps = append(w.steps, next)
}

func (w *walk) dropIdleSteps() {
	if !slices.ContainsFunc(w.steps, func(s step) bool { return s.hazard > 0 }) {
		w.steps = nil
	}
}
