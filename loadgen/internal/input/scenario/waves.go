package scenario

import (
	"fmt"
	"slices"
	"time"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// Waves returns the extra traffic that has no limits of its own, and so can wait, spread over so many times as long.
// The changes, as --set takes them, make it so.
func (s *Scenario) Waves(times float64) (waves []result.Wave, changes []string) {
	written := list.Distinct(list.Map(s.Phases, func(p Phase) string { return p.Written() }))
	for place, name := range written {
		steps := list.Where(s.Phases, func(p Phase) bool { return p.Written() == name })
		lasts := time.Duration(times * list.Sum(steps, func(p Phase) float64 { return float64(p.Duration) }))
		canWait := list.Where(steps[0].Plus, func(e Extra) bool {
			return e.Rate > 0 && s.Operations[e.Operation].Exempt
		})
		phase := "load."
		if load := s.root.Get("load"); load != nil && load.Kind == document.ListKind {
			phase = fmt.Sprintf("load.%d.", place)
		}
		if len(canWait) > 0 {
			changes = append(changes, phase+"for="+format.Duration(lasts))
		}
		for _, extra := range canWait {
			wave := result.Wave{
				Phase: name, Operation: s.Operations[extra.Operation].Name,
				Seconds: lasts.Seconds(), Rate: extra.Rate / times,
			}
			path := document.PathText([]document.Step{{Name: "plus"}, {Name: wave.Operation}})
			waves, changes = append(waves, wave), append(changes, fmt.Sprintf("%s%s=%.6g", phase, path, wave.Rate))
		}
	}
	return waves, changes
}

// Changed returns the scenario after some more changes, written as --set takes them.
func (s *Scenario) Changed(changes []string) (*Scenario, error) {
	changed := &Scenario{File: s.File, Set: slices.Concat(s.Set, changes)}
	return s.readAgain(changed, func(p *parser) { p.readChanged(s.root, len(s.Set)) })
}
