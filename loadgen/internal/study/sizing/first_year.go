package sizing

import (
	"math"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/outcome"
)

const monthsAYear = 12

// FirstYear is the bill of the twelve months from today, for a container that starts with a layout at a monthly cost.
// It is raised as its growth needs, and never lowered. Past the horizon, or where it breaks, the bill stays as it was.
func (z *Sizer) FirstYear(layout cosmos.Layout, monthlyCost float64) float64 {
	var days []*day
	for month := 0; month <= monthsAYear && z.horizon != nil; month++ {
		d := z.on(float64(month) * DaysPerMonth)
		if !d.served() {
			break
		}
		days = append(days, d)
		if d == z.horizon {
			break
		}
	}
	needed := z.live(Life{}, days, start{layout.Ranges, layout.Offer.Throughput}).Months
	if len(needed) == 0 {
		return monthsAYear * monthlyCost
	}
	throughput := func(month int) float64 { return needed[month].MonthlyCost - days[month].storageCost() }
	set := monthlyCost - days[0].storageCost()
	// A fix that beats even throughput today, as a redistribution does, keeps that lead.
	lead := min(1, result.Ratio(set, throughput(0)))
	billed := Life{}
	for i, month := range needed {
		month.MonthlyCost = max(set, lead*throughput(i)) + days[i].storageCost()
		billed.Months = append(billed.Months, month)
	}
	return billed.FirstYear()
}

// FirstYear joins the monthly costs by straight lines for a year. After the last, the bill stays as it was.
func (life *Life) FirstYear() (cost float64) {
	const year = monthsAYear * DaysPerMonth
	for i, from := range life.Months {
		to := result.Month{Day: math.Inf(1), MonthlyCost: from.MonthlyCost}
		if i+1 < len(life.Months) {
			to = life.Months[i+1]
		}
		days := max(0, min(to.Day, year)-from.Day)
		if days > 0 {
			rise := (to.MonthlyCost - from.MonthlyCost) * days / (to.Day - from.Day)
			cost += (from.MonthlyCost + rise/2) * days / DaysPerMonth
		}
	}
	return outcome.Round(cost, 2)
}
