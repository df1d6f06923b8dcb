package traffic

import (
	"cmp"
	"sort"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// OldestDays is the age of the oldest item.
func (s *Stored) OldestDays() float64 {
	return list.Most(s.Present, func(c *StoredCohort) float64 { return min(s.Day-c.From, c.TTLDays) })
}

func (c *StoredCohort) findAges() []float64 {
	const quantiles, halvings, precision = 32, 40, 1e-5
	newest, oldest := max(c.ArriveAt, c.day-c.To), min(c.day-c.From, c.TTLDays, cmp.Or(c.LeaveAt, stock.Never))
	if c.Exists() || c.DailyRate == 0 && !c.Deletes() {
		return []float64{newest, oldest}
	}
	ages := []float64{newest}
	for i := 1.0; i <= quantiles; i++ {
		// Deletes leave a thin tail of old items, which would stretch the last part.
		items := c.Items * min(i/quantiles, 0.995)
		low, high := ages[len(ages)-1], oldest
		for done := 0; done < halvings && high-low > precision*(high-newest); done++ {
			if middle := (low + high) / 2; c.PerDay*c.Left(c.day, c.day-middle, c.day) < items {
				low = middle
			} else {
				high = middle
			}
		}
		ages = append(ages, high)
	}
	return ages
}

// AgeAt is the age in days that a share of the cohort's items is under.
func (c *StoredCohort) AgeAt(share float64) float64 {
	ages := c.ages()
	place := min(max(share, 0), 1) * float64(len(ages)-1)
	before := min(int(place), len(ages)-2)
	return ages[before] + (place-float64(before))*(ages[before+1]-ages[before])
}

// ShareUnder is the reverse of AgeAt.
func (c *StoredCohort) ShareUnder(age float64) float64 {
	ages := c.ages()
	after := sort.SearchFloat64s(ages, age)
	switch after {
	case 0:
		return 0
	case len(ages):
		return 1
	}
	return (float64(after) - (ages[after]-age)/(ages[after]-ages[after-1])) / float64(len(ages)-1)
}

// AgeQuantile spreads the ages of samples evenly, and apart from their fields.
func AgeQuantile(sample uint64) float64 { return draw.Point(sample).Along(ageAxis, 0).Unit() }

// ExpiringPerInsert is how many items reach their time to live for each new one that has such. Data that is not
// projected has settled, with as many of each. No more count, since the load may insert far more than a stated growth.
func (s *Stored) ExpiringPerInsert() float64 {
	var expiring, arriving float64
	for _, c := range s.Cohorts {
		if s.scenario.Items.Types[c.Type].TTL == 0 {
			continue
		}
		span := min(1, c.TTLDays/100)
		expiring += c.PerDay * c.Left(s.Day, -stock.Never, c.OldestOn(s.Day+span)) / span
		if c.arrivesOn(s.Day) {
			arriving += c.PerDay * c.On(s.Day)
		}
	}
	if !s.Changes() || arriving == 0 {
		return 1
	}
	return min(1, expiring/arriving)
}
