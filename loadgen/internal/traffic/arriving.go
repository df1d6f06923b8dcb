package traffic

import (
	"sync"

	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/traffic/stock"
)

// Data makes a cohort of each type's existing items, and of each way in which the measured phases insert.
func (g *generator) Data(s *scenario.Scenario, results Results) *Data {
	if g.original != nil {
		return g.original.Data(s, results)
	}
	d := newData(s, g)
	for t, population := range g.existing {
		d.Cohorts = append(d.Cohorts, d.existing(t, new(d.lifeOf(t)), population))
	}
	today := d.On(0)
	known := make([]func() float64, len(s.Operations))
	for operation := range known {
		known[operation] = sync.OnceValue(func() float64 { return results(operation, today) })
	}
	resultsOf := func(operation int) float64 { return known[operation]() }
	flows := g.flowsOf(s.Operations, resultsOf)
	d.netPerDay = g.wholeLoad().net(flows, len(s.Items.Types))
	if !s.Growth.ProjectsData() {
		return d
	}
	if s.Growth.Basis == scenario.FromLoad {
		d.addFlows(flows, g.wholeLoad().times(s.Growth.Load))
		return d
	}
	// A design's own steps come on top of what is stated for the scenario as it is written.
	rates, inserts := g.statedRates(g.flowsOf(g.scenario.Operations, resultsOf), s.Growth.PerDay)
	if inserts {
		d.addFlows(flows, rates)
		return d
	}
	for t := range s.Items.Types {
		like := *d.Cohorts[t]
		like.PerDay = s.Growth.PerDay * s.Items.Types[t].Share
		d.addEras(like, g.base, nil)
	}
	return d
}

func (d *Data) addFlows(flows []flow, r rates) {
	s := d.scenario
	deletes := make([][]deletion, len(s.Items.Types))
	for i := range flows {
		f := &flows[i]
		perDay := r.perDay(f)
		for _, t := range f.recipe.types {
			switch {
			case perDay == 0:
			case f.deletes():
				deletes[t.index] = append(deletes[t.index], d.generator.deletionOf(f.way, t.index, perDay*t.share))
			default:
				cohort := Cohort{Type: t.index, PerDay: perDay * t.share, writer: f.recipe.index}
				cohort.Life = d.Cohorts[t.index].Life
				cohort.Bytes, _ = s.Operations[f.recipe.index].Shape(&s.Items.Types[t.index])
				if s.Growth.Basis == scenario.FromLoad {
					cohort.bursts = newBursts(s.Phases, f.counts)
				}
				d.addEras(cohort, f.recipe.view, &f.way)
			}
		}
	}
	for t := range deletes {
		d.applyDeletes(t, deletes[t])
	}
}

// addEras adds a cohort of new items. Where values multiply it adds one for each era, with that era's values.
func (d *Data) addEras(cohort Cohort, v *view, w *way) {
	g, horizon := d.generator, d.scenario.Growth.HorizonDays
	eras := 1.0
	if d.Multiplies() {
		eras = 12
	}
	for era := 0.0; era < eras; era++ {
		own := cohort
		own.From, own.To = horizon*era/eras, horizon*(era+1)/eras
		if era == eras-1 {
			own.To = stock.Never
		}
		grown := (era + 0.5) / eras
		key := g.dataKey.For(forArrivingItems).For(uint64(len(d.Cohorts)))
		population := newDeclared(v.grown(grown), key, own.Type)
		if w != nil && w.anchor != nil {
			population.anchors = g.newAnchors(w.anchor, w.same, grown)
		}
		own.Population, own.anchors = population, population.anchors
		d.Cohorts = append(d.Cohorts, &own)
	}
}
