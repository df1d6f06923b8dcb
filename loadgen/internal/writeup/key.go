package writeup

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/growth"
	"cosmos-loadgen/loadgen/internal/study/migration"
)

// describeKey writes down what the model found. move may be nil.
func describeKey(s *study.Study, move *migration.Plan) result.Key {
	d := s.Design
	key := result.Key{
		Name: d.Name, Figures: Figures(s.Outcome),
		Atomic: !slices.ContainsFunc(s.Reasons, func(r judge.Reason) bool { return r.Code == judge.SplitBatch }),
	}
	if s.Containers == nil {
		key.Expression = d.Key.Expression
		key.Paths = d.Key.Paths()
		if d.Listed.Design != nil && len(d.Listed.Design.Containers) == 1 {
			key.Role = describeRole(d, d)
		}
	} else {
		addContainers(&key, s)
	}
	key.Engine = string(study.Exact)
	if s.Outcome.Expected {
		key.Engine = string(study.Demand)
	}
	if s.LongRun != nil {
		key.LongRun = covered(s.LongRun)
	}
	if len(s.Fragile) > 0 && len(s.Reasons) == 0 {
		key.Fragile = Reasons(s.Fragile)
	}
	if len(s.Cautions) > 0 {
		key.Cautions = Reasons(s.Cautions)
	}
	if s.Growth != nil && d.Scenario.Growth.ProjectsData() {
		key.Growth = describeGrowth(s.Growth)
	}
	if sized := s.Sizing; sized != nil {
		key.Sizing = describeSizing(sized)
		key.ByLoad = list.Map(sized.ByLoad, describeLoadPoint)
		key.Life = describeLife(&sized.Life)
		key.Luck = (*result.Luck)(sized.Luck)
		if sized.Horizon != nil && key.Growth != nil {
			key.Growth.Horizon = new(describeNeed(sized.Horizon))
		}
	}
	addLog(&key, s)
	if move != nil {
		key.Exit = &result.Exit{
			To: move.New.Key, Hours: move.TotalHours, PausedHours: move.PausedHours,
			Throughput: move.New.Throughput, Items: move.Items, RU: move.RU, Cost: move.Cost,
		}
	}
	return key
}

func describeGrowth(p *growth.Projection) *result.Growth {
	described := &result.Growth{
		LargestValue:      values(p.Largest),
		InLaterPeriod:     p.InLaterPeriod,
		TotalGB:           outcome.Round(p.TotalBytes/cosmos.GB, 3),
		StoragePartitions: cosmos.StoragePartitions(p.TotalBytes),
	}
	// Beyond a thousand years the figure would only distract.
	if p.DaysToLimit < 1000*365 {
		described.DaysToLimit = new(outcome.Round(p.DaysToLimit, 2))
	}
	for _, point := range p.Curve {
		described.Curve = append(described.Curve,
			result.GrowthPoint{Day: outcome.Round(point.Day, 4), GB: outcome.Round(point.Bytes/cosmos.GB, 6)})
	}
	return described
}
