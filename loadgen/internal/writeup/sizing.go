package writeup

import (
	"math"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/sensitivity"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

func describeSizing(s *sizing.Sizing) *result.Sizing {
	described := &result.Sizing{
		Need: describeNeed(&s.Need), Headroom: s.Headroom, PassesWithSlack: s.PassesWithSlack,
		PresentCost: s.PresentCost, NewContainer: new(describeNeed(&s.NewContainer)),
	}
	if s.Limit != nil {
		described.MaxLoad = new(sizing.RoundLoad(s.MaxLoad))
		described.MaxLoadObstacle = describeObstacle(s.Limit)
	}
	if m := s.Median; m != nil {
		described.Median = &result.Median{
			Need: describeNeed(&m.Need), PresentCost: m.PresentCost, Headroom: m.Headroom,
			Error: outcome.Round(m.Error, 3), Spread: outcome.Round(m.Spread, 3),
		}
	}
	return described
}

func describeLoadPoint(point sizing.LoadPoint) result.LoadPoint {
	return result.LoadPoint{Load: point.Load, RUNeeded: point.Throughput, MonthlyCost: point.MonthlyCost}
}

func describeNeed(need *sizing.Need) result.Need {
	if need.Obstacle != nil {
		return result.Need{Obstacle: describeObstacle(need.Obstacle)}
	}
	return result.Need{
		RUNeeded: &need.Throughput, Partitions: &need.Partitions, SplitTo: need.SplitTo,
		AtMinimum: need.AtMinimum, HighestEver: need.HighestEver, CreateAt: need.CreateAt,
		Cost: new(result.Cost(need.Bill)),
	}
}

func describeObstacle(o *sizing.Obstacle) *result.Obstacle {
	return &result.Obstacle{
		Kind: result.ObstacleKind(o.Kind), Value: values(o.Value), Phase: o.Phase,
		RUPerSecond: o.RUPerSecond, Ceiling: o.Ceiling,
	}
}

func describeLife(l *sizing.Life) *result.Life {
	life := &result.Life{
		Days: outcome.Round(l.Days, 2), Cost: outcome.Round(l.Cost, 2), StorageCost: outcome.Round(l.StorageCost, 2),
		Months: []result.Month{}, StopDay: l.StopDay, OutgrownDay: l.OutgrownDay,
	}
	if l.Obstacle != nil {
		life.BreakDay = &l.BreakDay
	}
	for _, m := range l.Months {
		life.Months = append(life.Months, result.Month{
			Day: outcome.Round(m.Day, 2), RUNeeded: m.Throughput, Partitions: m.Partitions,
			GB: outcome.Round(m.Bytes/cosmos.GB, 3), MonthlyCost: m.Cost,
		})
	}
	return life
}

func describeFlips(flips []sensitivity.Flip) []result.Flip {
	var described []result.Flip
	for _, f := range flips {
		flip := result.Flip{
			Guess: result.Guess(f.Kind), Field: f.Field, Phase: f.Phase, Operation: f.Operation,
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
