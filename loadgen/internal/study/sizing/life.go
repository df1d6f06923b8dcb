package sizing

import (
	"cmp"
	"math"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/study/search"
)

// DaysPerMonth is the month that Azure bills.
const DaysPerMonth = cosmos.HoursPerMonth / 24.0

// Life is a result.Life, with what only the model needs of it. Its StorageCost is for the items themselves, which
// every design stores.
type Life struct {
	result.Life
	// Obstacle is set with BreakDay.
	Obstacle *result.Obstacle
	Tightest Tightest
	// last is the need on the last day.
	last *result.Need
}

// Tightest is the day on which the design could take the least multiple of that day's load.
type Tightest struct {
	Day, MaxLoad float64
	Obstacle     *result.Obstacle
}

// lifeDays are the days that are worked out: today, the horizon, and about each month between.
func (z *Sizer) lifeDays() []float64 {
	if z.horizon == nil {
		return []float64{0}
	}
	steps := min(max(1, math.Round(z.horizon.number/DaysPerMonth)), float64(z.Months))
	var numbers []float64
	for step := 0.0; step < steps; step++ {
		numbers = append(numbers, z.horizon.number*step/steps)
	}
	return append(numbers, z.horizon.number)
}

func (z *Sizer) life() Life {
	life := Life{Tightest: Tightest{MaxLoad: math.Inf(1)}}
	life.Days = DaysPerMonth
	if z.horizon != nil {
		life.Days = z.horizon.number
	}
	days := z.servedDays(&life)
	first := z.today.newContainer(1)
	if first == nil {
		life.Obstacle = z.today.obstacle(1)
		life.BreakDay = cmp.Or(life.BreakDay, new(0.0))
	}
	if life.Obstacle != nil && life.Obstacle.Kind != result.ObstacleServerless && z.horizon != nil {
		life.last = &result.Need{Obstacle: z.horizon.obstacle(z.horizon.traffic)}
	}
	if first == nil || len(days) == 0 {
		return life
	}
	best := life.lived(days, first.created)
	// It may pay to start with the partitions that the last day needs, since later splits can only double them.
	if last := days[len(days)-1]; last != z.today && life.Obstacle == nil && best.StopDay == nil {
		if later := last.newContainer(last.traffic); later != nil && later.created > first.created {
			if other := life.lived(days, later.created); other.StopDay == nil && other.Cost*worthMore < best.Cost {
				return other
			}
		}
	}
	return best
}

// servedDays returns the days on which the load can be served, and notes in life where those end and which is the
// tightest.
func (z *Sizer) servedDays(life *Life) []*day {
	var days []*day
	for _, number := range z.lifeDays() {
		d := z.on(number)
		if !d.served() {
			life.Obstacle = d.unserved()
			life.BreakDay = new(0.0)
			if len(days) > 0 {
				from := int(days[len(days)-1].number)
				*life.BreakDay = float64(search.First(from, from+1, int(math.Ceil(number)), func(number int) bool {
					return !z.on(float64(number)).served()
				}))
			}
			break
		}
		days = append(days, d)
		if d.anyEnough(d.traffic * soundLoad) {
			continue
		}
		if most := d.maxLoad(); most/d.traffic < life.Tightest.MaxLoad {
			life.Tightest = Tightest{number, most / d.traffic, d.obstacle(most * 1.02)}
		}
	}
	return days
}

// lived returns the life with the months of a container that is created with so many partitions. All of the days
// must be served.
func (life Life) lived(days []*day, created int) Life {
	today := days[0]
	ranges, highestEver := cosmos.EvenRanges(created), today.creation(created)
	place := placer{}
	for i, d := range days {
		var c *container
		if !d.tooLarge() {
			split := d.split(ranges)
			place.splitByData = place.splitByData || len(split) > len(ranges)
			c = d.raise(split, d.traffic, highestEver, func(r cosmos.Ranges) demand.Placement { return place.on(d, r) })
		}
		// The first month is the container that the design is judged on.
		if c == nil || i == 0 && !d.raiseForOwnNames(c, d.traffic) {
			life.StopDay = new(math.Round(d.number))
			break
		}
		ranges, highestEver = c.Ranges(), c.highestEver
		life.Months = append(life.Months, result.Month{
			Day: d.number, RUNeeded: c.throughput(d.mode()), GB: d.bytes / cosmos.GB,
			MonthlyCost: *d.costInOwnMode(c, d.traffic), Partitions: len(ranges),
		})
		if i > 0 && i == len(days)-1 && life.Obstacle == nil {
			life.last = new(d.need(c, d.traffic))
		}
	}
	life.sumCosts(days)
	return life
}

// sumCosts joins the days' monthly costs by straight lines.
func (life *Life) sumCosts(days []*day) {
	if len(life.Months) == 0 {
		return
	}
	costOn := func(i int) float64 {
		known := min(i, len(life.Months)-1)
		provisioned := life.Months[known].MonthlyCost - days[known].storageCost()
		return provisioned*days[i].traffic/days[known].traffic + days[i].storageCost()
	}
	if len(days) == 1 {
		life.Cost, life.StorageCost = costOn(0), days[0].storageCost()
	}
	for i := 1; i < len(days); i++ {
		months := (days[i].number - days[i-1].number) / DaysPerMonth
		life.Cost += months * (costOn(i-1) + costOn(i)) / 2
		life.StorageCost += months * (days[i-1].storageCost() + days[i].storageCost()) / 2
	}
}

// placer remembers which renaming to size for, for as long as the ranges stay the same.
type placer struct {
	partitions int
	renaming   uint64
	// Splits follow the data, and so the hashes that it really has.
	splitByData bool
}

func (p *placer) on(d *day, ranges cosmos.Ranges) demand.Placement {
	if len(ranges) != p.partitions {
		p.partitions, p.renaming = len(ranges), 0
		if !p.splitByData || d.data.Moves() {
			p.renaming = d.worstLikely(d.estimates(ranges), d.traffic).renaming
		}
	}
	return d.profile.Place(ranges, p.renaming)
}
