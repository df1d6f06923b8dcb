package study

import (
	"slices"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/study/growth"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// together makes a design's study of its containers', and of the reasons that are no one container's.
func together(d *design.Design, parts []*Study, reasons []result.Reason) *Study {
	if len(parts) == 1 {
		alone := *parts[0]
		alone.Reasons = slices.Concat(alone.Reasons, reasons)
		return &alone
	}
	whole := &Study{Design: d, Containers: parts}
	var sized []*sizing.Sizing
	var projections []*growth.Projection
	for _, s := range parts {
		whole.Reasons = append(whole.Reasons, judge.In(s.Design.Name, s.Reasons)...)
		whole.Fragile = append(whole.Fragile, judge.In(s.Design.Name, s.Fragile)...)
		whole.Cautions = append(whole.Cautions, judge.In(s.Design.Name, s.Cautions)...)
		whole.RUPerOperation += s.RUPerOperation
		whole.HotShare = max(whole.HotShare, s.HotShare)
		sized = append(sized, s.Sizing)
		projections = append(projections, s.Growth)
	}
	whole.Reasons = append(whole.Reasons, reasons...)
	whole.Growth = growth.Sum(projections)
	if !slices.Contains(sized, nil) {
		whole.Sizing = sizing.Sum(sized)
	}
	return whole
}

// EachContainer is Containers, or the study itself where there is just one.
func (s *Study) EachContainer() []*Study {
	if s.Containers == nil {
		return []*Study{s}
	}
	return s.Containers
}
