package study

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// chooseModes gives each pool whose mode is left open the cheapest that serves it to the horizon.
func (r *runner) chooseModes() {
	d := r.design
	isOpen := func(p design.Pool) bool { return p.Scenario.Container.AutoMode }
	if !slices.ContainsFunc(d.Pools, isOpen) {
		return
	}
	modes := modesOf(d)
	for i, p := range d.Pools {
		if isOpen(p) && scalingSaves(r.sizers[i]) {
			modes[i] = cosmos.Autoscale
		}
	}
	// Serverless is a kind of account, so it is for all of the containers or for none.
	serverless := slices.Repeat([]cosmos.Mode{cosmos.Serverless}, len(modes))
	provisioned := func(p design.Pool) bool {
		return !isOpen(p) && p.Scenario.Container.Offer.Mode != cosmos.Serverless
	}
	saves := func() bool { return suitsJobs(d) && cheaper(lifeIn(r.sizers, serverless), lifeIn(r.sizers, modes)) }
	if allowsServerless(d) && !slices.ContainsFunc(d.Pools, provisioned) &&
		(slices.Contains(modes, cosmos.Serverless) || saves()) {
		modes = serverless
	}
	r.design = d.InModes(modes)
	for i, pool := range r.design.Pools {
		r.sizers[i] = r.sizers[i].For(pool)
	}
}

func scalingSaves(manual *sizing.Sizer) bool {
	life := manual.Life()
	return !life.OutgrowsAnyThroughput() && cheaper(manual.In(cosmos.Autoscale).Life(), life)
}

func modesOf(d *design.Design) []cosmos.Mode {
	return list.Map(d.Pools, func(p design.Pool) cosmos.Mode { return p.Scenario.Container.Offer.Mode })
}

func allowsServerless(d *design.Design) bool {
	return len(list.Where(d.Pools, sizing.AllowsServerless)) == len(d.Pools)
}

func hasDeadline(d *design.Design) bool {
	return slices.ContainsFunc(d.Scenario.Jobs, func(job scenario.Job) bool { return job.Within > 0 })
}

// suitsJobs rules serverless out as a choice beside any job: it has no throughput to raise, and a month's bill leaves
// out what the job would cost.
func suitsJobs(d *design.Design) bool { return len(d.Scenario.Jobs) == 0 }

func cheaper(life, than sizing.Life) bool { return life.Lasts() && life.Cost < than.Cost }

func lifeIn(sizers []*sizing.Sizer, modes []cosmos.Mode) sizing.Life {
	life := sizers[0].In(modes[0]).Life()
	for i := 1; i < len(sizers); i++ {
		life = life.Plus(sizers[i].In(modes[i]).Life())
	}
	return life
}

// OtherMode returns the best plan in another billing mode, if that costs a tenth less than the best design's own.
func OtherMode(studies []*Study, verdict judge.Verdict) *result.OtherMode {
	const worthSaying = 0.9
	if len(verdict.Ranking) == 0 {
		return nil
	}
	var found *result.OtherMode
	most := worthSaying * studies[verdict.Ranking[0]].Sizing.Life.Cost
	for _, mode := range []cosmos.Mode{cosmos.Manual, cosmos.Autoscale, cosmos.Serverless} {
		var entries []judge.Entry
		var plans []*result.Plan
		for _, i := range verdict.Ranking {
			if life, lasts := studies[i].lifeAllIn(mode); lasts {
				entry := studies[i].Entry()
				entry.Cost = result.Unbounded(outcome.Round(life.Cost, 2))
				entries, plans = append(entries, entry), append(plans, life.Plan())
			}
		}
		for _, best := range list.First(judge.Decide(entries).Ranking, 1) {
			if cost := *plans[best].Cost; cost <= most && cost > 0 {
				found, most = &result.OtherMode{Name: entries[best].Name, Plan: *plans[best]}, cost
			}
		}
	}
	return found
}

// lifeAllIn is the design's life with every pool in one mode, but for an index.
func (s *Study) lifeAllIn(mode cosmos.Mode) (life sizing.Life, lasts bool) {
	if mode == cosmos.Serverless && (!allowsServerless(s.Design) || !suitsJobs(s.Design)) {
		return life, false
	}
	modes := modesOf(s.Design)
	for i, p := range s.Design.Pools {
		if !p.IsIndex() {
			modes[i] = mode
		}
	}
	life = lifeIn(list.Map(s.Pools, func(p *Pool) *sizing.Sizer { return p.sizer }), modes)
	return life, life.Lasts()
}

// FirstYear is the bill of the next twelve months, on the containers that the design was judged on.
func (s *Study) FirstYear() (cost float64) {
	for i, p := range s.Pools {
		cost += p.sizer.FirstYear(s.Outcome.Pools[i].Layout, p.Sizing.MonthlyCost())
	}
	return cost
}
