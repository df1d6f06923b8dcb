package reference

import "slices"

// busiest is the index of the region that a run plays.
const busiest = 0

// inSomeRegion draws where an operation begins. A copier reads its feed in the busiest region.
func (c *caller) inSomeRegion(made call) call {
	reads := c.containers[0].Reads
	if reads[busiest] == 1 {
		return made
	}
	region, lot := 0, c.random.Float64()
	for ; region+1 < len(reads) && lot >= reads[region]; region++ {
		lot -= reads[region]
	}
	made = slices.Clone(made) // an answer's requests are shared
	for i := range made {
		if made[i].role != feed {
			made[i].region = region
		}
	}
	return made
}

func (r *request) isIn(region int) bool { return !r.reads || r.region == region }

// ruIn is what a region pays.
func (c call) ruIn(region int) (ru float64) {
	for i := range c {
		if r := &c[i]; r.isIn(region) {
			ru += r.ru * float64(r.pages)
		}
	}
	return ru
}

// isElsewhere reports whether the whole call passes the busiest region by.
func (c call) isElsewhere() bool {
	return len(c) > 0 && !slices.ContainsFunc(c, func(r request) bool { return r.isIn(busiest) })
}

// regions lists the pool in each of them.
func (c *PoolDay) regions() []*PoolDay {
	for len(c.others)+1 < c.Settings.Regions {
		c.others = append(c.others, &PoolDay{
			Settings: c.Settings, Partitions: c.Partitions, day: c.day, pool: c.pool, region: len(c.others) + 1,
		})
	}
	return append([]*PoolDay{c}, c.others...)
}
