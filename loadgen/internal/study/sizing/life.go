package sizing

import (
	"cmp"
	"math"

	"cosmos-loadgen/internal/rank"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/engine/demand"
	"cosmos-loadgen/loadgen/internal/outcome"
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
	// Mode is what it is billed in, which may be result.MixedModes in a sum.
	Mode string
	// First is the need on the first day. A sum has none.
	First *result.Need
	// ends are the first day's container and, if it lasts through growth, the last day's.
	ends []served
	// tooWide says that the Obstacle is a fan-out over too many partitions.
	tooWide bool
}

// served is a container on a day.
type served struct {
	*day
	*container
}

// Plan is what to create, and what it costs.
func (life *Life) Plan() *result.Plan {
	rounded := life.Life
	rounded.Cost = outcome.Round(life.Cost, 2)
	plan := rounded.Plan(life.Mode)
	if plan.RUNeeded != nil && life.First != nil && life.First.CreateAt != *plan.RUNeeded {
		plan.CreateAt = life.First.CreateAt
	}
	return plan
}

// Lasts reports whether the load can be served up to the horizon.
func (life *Life) Lasts() bool { return len(life.Months) > 0 && life.BreakDay == nil }

// OutgrowsAnyThroughput reports whether a provisioned life ends as it would in any other mode.
func (life *Life) OutgrowsAnyThroughput() bool { return life.Obstacle != nil && !life.tooWide }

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
	steps := min(max(1, math.Round(z.horizon.number/DaysPerMonth)), float64(z.months))
	var numbers []float64
	for step := 0.0; step < steps; step++ {
		numbers = append(numbers, z.horizon.number*step/steps)
	}
	return append(numbers, z.horizon.number)
}

// Life is a new container from today to the horizon.
func (z *Sizer) Life() Life {
	if z.lived == nil {
		z.lived = new(z.cheapestLife())
	}
	return *z.lived
}

func (z *Sizer) cheapestLife() Life {
	life := Life{Tightest: Tightest{MaxLoad: math.Inf(1)}, Mode: string(z.today.billing)}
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
	if first == nil || len(days) == 0 {
		return life
	}
	best := z.live(life, days, z.today.created(first.created))
	// It may pay to start with the partitions that the last day needs, since later splits can only double them.
	if last := days[len(days)-1]; last != z.today && life.Obstacle == nil && best.StopDay == nil {
		if later := last.newContainer(last.traffic); later != nil && later.created > first.created {
			other := z.live(life, days, z.today.created(later.created))
			if other.StopDay == nil && other.Lasts() && (other.Cost*worthMore < best.Cost || !best.Lasts()) {
				return other
			}
		}
	}
	return best
}

// lastNeed is that of a life's container at the horizon, or nil if the life does not tell.
func (z *Sizer) lastNeed(life *Life) *result.Need {
	switch {
	case life.tooWide:
		return &result.Need{Obstacle: life.Obstacle}
	case len(life.ends) > 1:
		last := life.ends[1]
		return new(last.need(last.container, last.traffic))
	case life.Obstacle != nil && life.Obstacle.Kind != result.ObstacleServerless && z.horizon != nil:
		return &result.Need{Obstacle: z.horizon.obstacle(z.horizon.traffic)}
	}
	return nil
}

// servedDays returns the days on which the load can be served, and notes in life where those end and which is the
// tightest.
func (z *Sizer) servedDays(life *Life) []*day {
	var days []*day
	for _, number := range z.lifeDays() {
		d := z.on(number)
		if !d.served() {
			life.Obstacle = d.unserved(d.traffic)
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
		z.step()
		// The last day tells how much room a sound design has.
		if d != z.horizon && d.serves(d.traffic*rank.SoundLoad) {
			continue
		}
		if most := d.maxLoad(); most/d.traffic < life.Tightest.MaxLoad {
			life.Tightest = Tightest{number, most / d.traffic, d.unserved(most * 1.02)}
		}
	}
	return days
}

// start is a container's ranges on its first day, and the highest throughput that it has had.
type start struct {
	ranges      cosmos.Ranges
	highestEver float64
}

func (d *day) created(partitions int) start {
	return start{cosmos.EvenRanges(partitions), d.creation(partitions)}
}

// live returns a life with the months of a container. All of the days must be served.
func (z *Sizer) live(life Life, days []*day, from start) Life {
	ranges, highestEver := from.ranges, from.highestEver
	place, aim := placer{}, aim{tolerance: z.tolerance}
	for i, d := range days {
		var c *container
		if !d.tooLarge() {
			split := d.split(ranges)
			place.splitByData = place.splitByData || len(split) > len(ranges)
			on := func(r cosmos.Ranges) demand.Placement { return place.on(d, r) }
			var tooWide bool
			if c, tooWide = d.aimed(aim).raise(split, d.traffic, highestEver, on); tooWide && i > 0 {
				life.Obstacle = &result.Obstacle{Kind: result.ObstacleLimits, Ceiling: d.ceiling()}
				life.BreakDay, life.tooWide = new(z.tooWideFrom(days[i-1], d, ranges)), true
				days = days[:i]
				break
			}
		}
		// The first month is the container that the design is judged on.
		if c == nil || i == 0 && !d.raiseForOwnNames(c, d.traffic) {
			life.StopDay = new(math.Round(d.number))
			break
		}
		ranges, highestEver = c.Ranges(), c.highestEver
		aim.missed = c.missed
		c.least = min(max(c.least, math.Round(c.least*z.shortfall)), cosmos.MaxPartitionRU*float64(len(ranges)))
		life.Months = append(life.Months, d.month(c))
		z.step()
		switch {
		case i == 0:
			if sameRanges(d.split(from.ranges), ranges) {
				c.created = len(from.ranges)
			}
			life.First, life.ends = new(d.unpriced(c)), []served{{d, c}}
		case i == len(days)-1 && life.Obstacle == nil:
			life.ends = append(life.ends, served{d, c})
		}
	}
	life.sumCosts(days)
	return life
}

// tooWideFrom is the day, after one and up to another, on which some ranges have split into too many for a fan-out.
func (z *Sizer) tooWideFrom(good, bad *day, ranges cosmos.Ranges) float64 {
	from, to := int(good.number)+1, int(math.Ceil(bad.number))
	return float64(min(to, search.First((from+to)/2, from, to, func(number int) bool {
		d := z.on(float64(number))
		_, tooWide := d.raise(d.split(ranges), d.traffic, 0, d.judged)
		return tooWide
	})))
}

func (d *day) month(c *container) result.Month {
	return result.Month{
		Day: d.number, RUNeeded: c.throughput(d.mode()), GB: d.bytes / cosmos.GB,
		MonthlyCost: *d.costInOwnMode(c, d.traffic), Partitions: len(d.billed(c).Ranges()),
	}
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
		life.Cost, life.StorageCost = costOn(0), days[0].itemsCost()
	}
	for i := 1; i < len(days); i++ {
		months := (days[i].number - days[i-1].number) / DaysPerMonth
		life.Cost += months * (costOn(i-1) + costOn(i)) / 2
		life.StorageCost += months * (days[i-1].itemsCost() + days[i].itemsCost()) / 2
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
