package study

import (
	"slices"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/study/growth"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// Findings are what the model says of a container, or of a whole design.
type Findings struct {
	// Reasons are all that speaks against it. The judge makes a verdict of them.
	Reasons []result.Reason
	// Fragile says where it has too little room, which fails nothing.
	Fragile []result.Reason
	// Cautions neither fail it nor move its rank.
	Cautions []result.Reason
	// Growth is nil without items, and Sizing where it was not worked out.
	Growth *growth.Projection
	Sizing *sizing.Sizing
	// RUPerOperation is the long run's.
	RUPerOperation float64
	// HotShare is the share of the load that the hottest value draws. It is 0 without sizing.
	HotShare float64
}

// together makes a design's study of its containers', and of the reasons that are no one container's.
func together(d *design.Design, containers []*Container, reasons []result.Reason) *Study {
	s := &Study{Design: d, Containers: containers}
	for _, c := range containers {
		s.Reasons = append(s.Reasons, judge.In(c.Label(), c.Reasons)...)
		s.Fragile = append(s.Fragile, judge.In(c.Label(), c.Fragile)...)
		s.Cautions = append(s.Cautions, judge.In(c.Label(), c.Cautions)...)
		s.RUPerOperation += c.RUPerOperation
		s.HotShare = max(s.HotShare, c.HotShare)
	}
	s.Reasons = append(s.Reasons, reasons...)
	s.Growth = growth.Sum(list.Map(containers, func(c *Container) *growth.Projection { return c.Growth }))
	sized := list.Map(containers, func(c *Container) *sizing.Sizing { return c.Sizing })
	if !slices.Contains(sized, nil) {
		s.Sizing = sizing.Sum(sized)
	}
	return s
}
