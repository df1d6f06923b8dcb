package result

import (
	"math"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/sensitivity"
	"cosmos-loadgen/loadgen/internal/study/sizing"
	"cosmos-loadgen/reports"
)

func describeSizing(s *sizing.Sizing) *reports.Sizing {
	described := &reports.Sizing{
		Need: describeNeed(&s.Need), Headroom: s.Headroom, PassesWithSlack: s.PassesWithSlack,
		PresentCost: s.PresentCost, NewContainer: new(describeNeed(&s.NewContainer)),
	}
	if s.Limit != nil {
		described.MaxLoad = new(sizing.RoundLoad(s.MaxLoad))
		described.MaxLoadObstacle = describeObstacle(s.Limit)
	}
	if m := s.Median; m != nil {
		described.Median = &reports.Median{
			Need: describeNeed(&m.Need), PresentCost: m.PresentCost, Headroom: m.Headroom,
			Error: outcome.Round(m.Error, 3), Spread: outcome.Round(m.Spread, 3),
		}
	}
	return described
}

func describeLoadPoint(point sizing.LoadPoint) reports.LoadPoint {
	return reports.LoadPoint{Load: point.Load, RUNeeded: point.Throughput, MonthlyCost: point.MonthlyCost}
}

func describeNeed(need *sizing.Need) reports.Need {
	if need.Obstacle != nil {
		return reports.Need{Obstacle: describeObstacle(need.Obstacle)}
	}
	return reports.Need{
		RUNeeded: &need.Throughput, Partitions: &need.Partitions, SplitTo: need.SplitTo,
		AtMinimum: need.AtMinimum, HighestEver: need.HighestEver, CreateAt: need.CreateAt,
		Cost: new(reports.Cost(need.Bill)),
	}
}

func describeObstacle(o *sizing.Obstacle) *reports.Obstacle {
	return &reports.Obstacle{
		Kind: reports.ObstacleKind(o.Kind), Value: values(o.Value), Phase: o.Phase,
		RUPerSecond: o.RUPerSecond, Ceiling: o.Ceiling,
	}
}

func describeLife(l *sizing.Life) *reports.Life {
	life := &reports.Life{
		Days: outcome.Round(l.Days, 2), Cost: outcome.Round(l.Cost, 2), StorageCost: outcome.Round(l.StorageCost, 2),
		Months: []reports.Month{}, StopDay: l.StopDay, OutgrownDay: l.OutgrownDay,
	}
	if l.Obstacle != nil {
		life.BreakDay = &l.BreakDay
	}
	for _, m := range l.Months {
		life.Months = append(life.Months, reports.Month{
			Day: outcome.Round(m.Day, 2), RUNeeded: m.Throughput, Partitions: m.Partitions,
			GB: outcome.Round(m.Bytes/cosmos.GB, 3), MonthlyCost: m.Cost,
		})
	}
	return life
}

func describeFlips(flips []sensitivity.Flip) []reports.Flip {
	var described []reports.Flip
	for _, f := range flips {
		flip := reports.Flip{
			Guess: reports.Guess(f.Kind), Field: f.Field, Phase: f.Phase, Operation: f.Operation,
			From: outcome.Round(f.Written, 4), To: twoDigits(f.To), Winner: f.Winner,
		}
		if f.Kind == sensitivity.HotShare {
			flip.HotValue = values([]cosmos.Value{f.Value})
		}
		described = append(described, flip)
	}
	return described
}

func twoDigits(x float64) float64 { return outcome.Round(x, max(0, 1-int(math.Floor(math.Log10(x))))) }
