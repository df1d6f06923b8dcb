package writeup

import (
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/study/migration"
)

// RekeyPlan puts a migration in the form that its page and its text are written from.
func RekeyPlan(p *migration.Plan) *result.RekeyPlan {
	plan := &result.RekeyPlan{
		Scenario: p.Scenario, Old: result.RekeySide(p.Old), New: result.RekeySide(p.New),
		Items: p.Items, Bytes: p.Bytes, WritesPerSecond: p.WritesPerSecond,
		BackfillHours: p.BackfillHours, TotalHours: p.TotalHours, PausedHours: p.PausedHours,
		RU: p.RU, Cost: p.Cost, ServerlessCost: p.ServerlessCost, Currency: p.Currency,
		AddedRUPerSecond: p.AddedRUPerSecond,
		WithinHours:      p.WithinHours, ThroughputWithin: p.ThroughputWithin, OldTooSlow: p.OldTooSlow,
	}
	plan.Pace = &plan.New
	if p.OldSetsPace {
		plan.Pace = &plan.Old
	}
	for _, point := range p.Lag {
		plan.Lag = append(plan.Lag, result.LagPoint(point))
	}
	for _, w := range p.Warnings {
		plan.Warnings = append(plan.Warnings, result.RekeyWarning{
			Hazard: result.RekeyHazard(w.Hazard), Operation: w.Operation, Fields: w.Fields,
			Value: values(w.Value), Bytes: w.Bytes,
		})
	}
	return plan
}
