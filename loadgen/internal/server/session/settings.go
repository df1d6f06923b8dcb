package session

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/observed"
)

// SetLength takes --for.
func (s *Session) SetLength(text string) (err error) {
	s.length, err = scenario.ParseDuration(text)
	switch {
	case err != nil:
		return fmt.Errorf("--for is %q; %w", text, err)
	case s.length < time.Second:
		return fmt.Errorf("--for is %q; it must be 1s or more, since budgets are counted by the second", text)
	}
	return nil
}

// SetThrottle takes --throttle and --scale. Where no throttle is named, a remote account or a user's database has the
// server's.
func (s *Session) SetThrottle(throttle result.Throttle, scale string) (err error) {
	s.Governed = throttle == result.ThrottleModel || throttle == "" && !s.Remote && s.Database == ""
	if scale != "auto" {
		s.Scale, err = strconv.ParseFloat(scale, 64)
		if err != nil || !(s.Scale >= 1e-6 && s.Scale <= 1) {
			return fmt.Errorf("--scale is %q; it must be auto, or a number from 0.000001 to 1", scale)
		}
	}
	switch {
	case s.Governed:
		return nil
	case s.Optional:
		return errors.New("--throttle server needs a server: name the emulator or a URL as --target")
	case s.Scale != 0 && s.Scale != 1:
		return errors.New("--scale cannot shrink a server's own budgets; under --throttle server, use --load or a " +
			"smaller container")
	}
	s.Scale = 1
	return nil
}

// SetContainers takes the names of the existing containers, by key.
func (s *Session) SetContainers(names map[string]string, keys []string) error {
	s.Containers = names
	users := map[string]string{}
	for _, key := range keys {
		name := s.existingName(key)
		if other, taken := users[name]; taken {
			return fmt.Errorf("the keys %s and %s would share the container %s, and so its throughput",
				other, key, name)
		}
		users[name] = key
	}
	return nil
}

// SetShard takes --shard and --start-at, which may be empty.
func (s *Session) SetShard(text, startAt string, jobs []*job.Job) (err error) {
	if startAt != "" {
		s.startAt, err = time.Parse(time.RFC3339, startAt)
		switch {
		case err != nil:
			return fmt.Errorf("--start-at is %q; write a time with its zone, such as %s",
				startAt, time.Now().Add(5*time.Minute).UTC().Format(time.RFC3339))
		case time.Now().After(s.startAt):
			return fmt.Errorf("--start-at %s has passed", startAt)
		case len(jobs) > 1:
			return fmt.Errorf("--start-at starts one scenario, and %d were named", len(jobs))
		}
	}
	if text == "" {
		return nil
	}
	shard := &s.Shard
	_, _ = fmt.Sscanf(text, "%d/%d", &shard.Index, &shard.Count) // whatever it leaves unread fails the next check
	switch {
	case fmt.Sprintf("%d/%d", shard.Index, shard.Count) != text || shard.Index < 0 || shard.Index >= shard.Count ||
		shard.Count > observed.MaxShards:
		return fmt.Errorf("--shard is %q; write I/N, with I from 0 to N-1 and N at most %s",
			text, format.Count(observed.MaxShards))
	case s.Database == "" || startAt == "":
		return errors.New("--shard needs --database and --start-at, so that all shards meet the same containers " +
			"at the same time")
	}
	return nil
}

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
