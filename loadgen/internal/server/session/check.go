package session

import (
	"errors"
	"fmt"
	"slices"

	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/job"
)

// CheckDesigns refuses the designs that a server which throttles cannot be given as they are written.
func (s *Session) CheckDesigns(j *job.Job) error {
	if s.Governed {
		return nil
	}
	var errs []error
	if slices.ContainsFunc(j.Designs, (*design.Design).Unstated) {
		errs = append(errs, fmt.Errorf("%s: --throttle server needs container.throughput, "+
			"since loadgen does not choose what to spend", j.Scenario.File))
	}
	for _, d := range j.Designs {
		if why := s.obstacle(d); why != "" {
			errs = append(errs, fmt.Errorf("%s: %s %s, or leave it out with --keys", j.Scenario.File, d.Name, why))
		}
	}
	return errors.Join(errs...)
}

func (s *Session) obstacle(d *design.Design) string {
	const cannotCreate = ", which the SDK cannot create for --throttle server; use --throttle model"
	if s.Database != "" {
		if len(d.Containers) > 1 {
			return "has several containers, and --database and --shard take one for each design; run without them"
		}
		return ""
	}
	for _, c := range d.Containers {
		if c.Scenario.Container.Offer.Redistribution != nil {
			return "has redistributed throughput" + cannotCreate
		}
		if c.IsCopy() && c.Role().Index {
			return "has a global secondary index" + cannotCreate
		}
	}
	return ""
}
