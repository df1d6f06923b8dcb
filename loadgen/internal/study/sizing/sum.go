package sizing

import (
	"cmp"
	"slices"

	"cosmos-loadgen/loadgen/internal/outcome"
)

// Sum is the sizing of a design of several containers. Needs and costs add up, and the design has as much room as
// the container that has least.
func Sum(containers []*Sizing) *Sizing {
	sum := *containers[0]
	for _, s := range containers[1:] {
		sum.Need = sum.plus(s.Need)
		sum.NewContainer = sum.NewContainer.plus(s.NewContainer)
		if sum.Horizon == nil || s.Horizon == nil {
			sum.Horizon = nil
		} else {
			sum.Horizon = new(sum.Horizon.plus(*s.Horizon))
		}
		if s.MaxLoad < sum.MaxLoad {
			sum.MaxLoad = s.MaxLoad
			sum.Limit = s.Limit
		}
		sum.ByLoad = addLoadPoints(sum.ByLoad, s.ByLoad)
		sum.Life = sum.Life.plus(s.Life)
	}
	sum.addStated(containers)
	sum.Median = sumMedians(containers)
	return &sum
}

// addStated sets the figures that only a container with a stated throughput has.
func (s *Sizing) addStated(containers []*Sizing) {
	s.PresentCost, s.Headroom, s.Luck, s.PassesWithSlack = nil, nil, nil, false
	stated := slices.DeleteFunc(slices.Clone(containers), func(c *Sizing) bool { return c.PresentCost == nil })
	if len(stated) == 0 {
		return
	}
	cost := 0.0
	for _, c := range containers {
		cost += c.MonthlyCost()
	}
	s.PresentCost = new(outcome.Round(cost, 2))
	s.Headroom, s.Luck = stated[0].Headroom, stated[0].Luck
	for _, c := range stated[1:] {
		if s.Headroom != nil && (c.Headroom == nil || *c.Headroom < *s.Headroom) {
			s.Headroom = c.Headroom
		}
		if s.Luck != nil && (c.Luck == nil || c.Luck.Passes < s.Luck.Passes) {
			s.Luck = c.Luck
		}
	}
}

func (n Need) plus(other Need) Need {
	if obstacle := cmp.Or(n.Obstacle, other.Obstacle); obstacle != nil {
		return Need{Obstacle: obstacle}
	}
	return Need{
		Throughput: n.Throughput + other.Throughput,
		Partitions: cmp.Or(n.SplitTo, n.Partitions) + cmp.Or(other.SplitTo, other.Partitions),
		AtMinimum:  n.AtMinimum && other.AtMinimum,
		Bill:       n.Bill.plus(other.Bill),
	}
}

func addMoney(a, b float64) float64 { return outcome.Round(a+b, 2) }

func (b Bill) plus(other Bill) Bill {
	sum := Bill{
		Manual:        addMoney(b.Manual, other.Manual),
		Autoscale:     addMoney(b.Autoscale, other.Autoscale),
		AutoscaleIdle: addMoney(b.AutoscaleIdle, other.AutoscaleIdle),
		Storage:       addMoney(b.Storage, other.Storage),
	}
	if b.Serverless != nil && other.Serverless != nil {
		sum.Serverless = new(addMoney(*b.Serverless, *other.Serverless))
	}
	return sum
}

// addLoadPoints keeps the loads that both can take.
func addLoadPoints(a, b []LoadPoint) []LoadPoint {
	var sum []LoadPoint
	for _, p := range a {
		if i := slices.IndexFunc(b, func(q LoadPoint) bool { return q.Load == p.Load }); i >= 0 {
			sum = append(sum,
				LoadPoint{p.Load, p.Throughput + b[i].Throughput, addMoney(p.MonthlyCost, b[i].MonthlyCost)})
		}
	}
	return sum
}

func (life Life) plus(other Life) Life {
	sum := life
	sum.Cost += other.Cost
	sum.StorageCost += other.StorageCost
	sum.Months = nil
	for i := range min(len(life.Months), len(other.Months)) {
		a, b := life.Months[i], other.Months[i]
		sum.Months = append(sum.Months, Month{
			Day: a.Day, Throughput: a.Throughput + b.Throughput, Bytes: a.Bytes + b.Bytes,
			Cost: addMoney(a.Cost, b.Cost), Partitions: a.Partitions + b.Partitions,
		})
	}
	if other.Obstacle != nil && (life.Obstacle == nil || other.BreakDay < life.BreakDay) {
		sum.Obstacle = other.Obstacle
		sum.BreakDay = other.BreakDay
	}
	sum.StopDay = earlier(life.StopDay, other.StopDay)
	sum.OutgrownDay = earlier(life.OutgrownDay, other.OutgrownDay)
	if other.Tightest.MaxLoad < life.Tightest.MaxLoad {
		sum.Tightest = other.Tightest
	}
	return sum
}

func earlier(a, b *float64) *float64 {
	if a == nil || b != nil && *b < *a {
		return b
	}
	return a
}
