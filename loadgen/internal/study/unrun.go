package study

import (
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
)

// Unrun is the study of a design of which nothing is known. It takes no time, so it has the containers as they are
// stated, before any data has split them.
func Unrun(d *design.Design, load float64) *Study {
	s := &Study{Design: d, Unfinished: true}
	var layouts []cosmos.Layout
	for _, c := range d.Containers {
		stated := &c.Scenario.Container
		layouts = append(layouts, cosmos.Layout{Ranges: stated.Ranges, Offer: stated.Offer, Scale: 1})
		s.Containers = append(s.Containers, &Container{Container: c})
	}
	s.Outcome = nothingRun(d.WithLayouts(layouts...), load)
	return s
}
