package traffic

import (
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// Found is what a query finds on a day, on average. A step may write an item for each result.
type Found struct {
	Results float64
	// Sweep is nil where the results do not follow the number of stored items, as one order's lines do not.
	Sweep *Sweep
}

// Sweep says what a query takes out of the data, if each of its results is deleted.
type Sweep struct {
	// It finds a Share of the items that pass Only, if that is set, and are older than AfterDays.
	Share     float64
	Only      *scenario.Condition
	AfterDays float64
	// Grows is how many times as many values it chooses from at the horizon, each with a smaller share.
	Grows float64
	// Empties are the fields of which it leaves no item with the value that it picks, if there are such.
	Empties scenario.FieldSet
	// Limit is 0 where it has none.
	Limit float64
}

// sweeping is a query whose results are deleted, and the deletes that a flow counts for each time that it runs.
type sweeping struct {
	*Sweep
	each float64
}

// strata parts the items into those that the sweep passes over, and those that it takes.
func (s *Sweep) strata() []scenario.Conditions {
	others := scenario.Condition{Field: s.Only.Field, OneOf: s.Only.NoneOf, NoneOf: s.Only.OneOf}
	return []scenario.Conditions{{others}, {*s.Only}}
}

// takes reports whether the sweep finds the items of a stratum of its own field.
func (s *Sweep) takes(stratum scenario.Condition) bool {
	if stratum.OneOf == nil {
		return s.Only.OneOf == nil || stratum.Allows(s.Only.OneOf[0])
	}
	return s.Only.Allows(stratum.OneOf[0])
}

// addTo counts so many sweeps a day among the flows of some items, which it favours by a factor.
func (s *Sweep) addTo(flows *stock.Flows, perDay, favour float64) {
	hazard, most := perDay*s.Share*favour, stock.Unlimited
	if s.Limit > 0 {
		most = perDay * s.Limit
	}
	switch {
	case hazard == 0:
	case s.AfterDays > 0 && most >= flows.InsertsPerDay:
		flows.SweptAtDays = s.AfterDays + 1/hazard
	default:
		flows.SweptShare += hazard
		flows.LastSweptShare += hazard / s.Grows
		flows.MostSwept += most
		flows.Empties = flows.Empties || s.Empties != 0
	}
}
