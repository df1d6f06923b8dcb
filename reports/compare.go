package reports

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Comparison is how the results of some scenarios changed.
type Comparison struct {
	scenarios []scenarioChange
	notes     []string
	// Undecided is set when a scenario's new runs are all incomplete or not valid.
	Undecided bool
}

type scenarioChange struct {
	Name    string
	Notes   []string
	Changes []change
}

// ReadAll reads a result file, or those in a folder and below it. A folder's other JSON files, shards and
// anonymized copies are passed over.
func ReadAll(path string) ([]*Result, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		r, err := Read(path)
		if err == nil && r.Shard != nil {
			err = fmt.Errorf("%s: this is one shard of a run; merge the shards first", path)
		}
		return []*Result{r}, err
	}
	var results []*Result
	var errs []error
	walkErr := filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || filepath.Ext(file) != ".json" {
			return err
		}
		switch r, err := Read(file); {
		case err == nil && !r.Run.Anonymized && r.Shard == nil:
			results = append(results, r)
		case !errors.Is(err, errForeign):
			errs = append(errs, err)
		}
		return nil
	})
	if err := errors.Join(append(errs, walkErr)...); err != nil || len(results) > 0 {
		return results, err
	}
	return nil, fmt.Errorf("%s: the folder holds no loadgen result file", path)
}

// Compare pairs results by scenario. Several of one scenario on a side are repeated runs. tolerance multiplies what a
// measured figure may move by.
func Compare(before, after []*Result, tolerance float64) (*Comparison, error) {
	c := &Comparison{}
	if len(before) == 1 && len(after) == 1 {
		c.add(before, after, tolerance)
		return c, nil
	}
	named := func(results []*Result, name string) []*Result {
		return slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r.Scenario.Name != name })
	}
	names := mapped(slices.Concat(before, after), func(r *Result) string { return r.Scenario.Name })
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch old, fresh := named(before, name), named(after, name); {
		case len(old) == 0:
			c.notes = append(c.notes, shortName(name)+" has no old result.")
		case len(fresh) == 0:
			c.notes = append(c.notes, shortName(name)+" has no new result.")
		default:
			c.add(old, fresh, tolerance)
		}
	}
	if len(c.scenarios) == 0 {
		return nil, errors.New("the two sides have no scenario in common: " + strings.Join(c.notes, " "))
	}
	return c, nil
}

// Regressions counts the changes for the worse that gate.
func (c *Comparison) Regressions() int {
	count := 0
	for _, s := range c.scenarios {
		for _, change := range s.Changes {
			if change.Regression() {
				count++
			}
		}
	}
	return count
}

func (c *Comparison) add(before, after []*Result, tolerance float64) {
	s := scenarioChange{Name: after[0].Scenario.Name}
	before, after = s.usable(before, "old"), s.usable(after, "new")
	if c.Undecided = c.Undecided || len(after) == 0; len(before) > 0 && len(after) > 0 {
		s.noteDifferences(before, after)
		s.compareKeys(sides{before, after, tolerance})
	}
	c.scenarios = append(c.scenarios, s)
}

func (s *scenarioChange) usable(runs []*Result, side string) []*Result {
	kept := slices.DeleteFunc(slices.Clone(runs), (*Result).undecided)
	if left := len(runs) - len(kept); left > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("Left out as incomplete or not valid: %d of %s.", left, quantity(len(runs), side+" run")))
	}
	return kept
}

func (s *scenarioChange) noteDifferences(before, after []*Result) {
	for _, aspect := range []struct {
		name string
		of   func(*Result) string
	}{
		{"scenario", func(r *Result) string { return shortName(r.Scenario.Name) + " " + Printable(r.Scenario.Digest) }},
		{"seed", func(r *Result) string { return fmt.Sprint(r.Scenario.Seed) }},
		{"load", func(r *Result) string { return Multiple(r.Scenario.Load) }},
		{"target", func(r *Result) string {
			return Printable(strings.Join(present(string(r.Target.Kind), r.Target.Endpoint, r.Target.Image), " "))
		}},
		{"source of 429s", func(r *Result) string { return Printable(string(r.Target.Throttle)) }},
		{"scale", func(r *Result) string { return Number(r.Target.Scale) }},
	} {
		distinct := func(runs []*Result) []string {
			return slices.Compact(slices.Sorted(slices.Values(mapped(runs, aspect.of))))
		}
		if old, fresh := distinct(before), distinct(after); len(old) > 1 || !slices.Equal(old, fresh) {
			s.Notes = append(s.Notes, fmt.Sprintf("The %s differs: it was %s, and is %s.", aspect.name, listed(old), listed(fresh)))
		}
	}
}

func (s *scenarioChange) compareKeys(both sides) {
	old, fresh := both.before[0], both.after[0]
	for _, k := range old.Keys {
		if fresh.Key(k.Name) == nil {
			s.Notes = append(s.Notes, "The key "+shortName(k.Name)+" is gone.")
		}
	}
	for _, k := range fresh.Keys {
		was := old.Key(k.Name)
		if was == nil {
			s.Notes = append(s.Notes, "The key "+shortName(k.Name)+" is new.")
			continue
		}
		if was.Expression != k.Expression {
			s.Notes = append(s.Notes, fmt.Sprintf("The key %s was %s, and is %s.", shortName(k.Name), Printable(was.Expression), Printable(k.Expression)))
		}
		s.Changes = append(s.Changes, both.keyChanges(k.Name, fresh.Verdict.Chosen == nil || *fresh.Verdict.Chosen == k.Name)...)
	}
	if gate := both.gateChange(s.Changes); gate.Before != gate.After {
		s.Changes = slices.Insert(s.Changes, 0, gate)
	}
	if a, b := old.Verdict.Best, fresh.Verdict.Best; a != nil && b != nil && *a != *b {
		s.Notes = append(s.Notes, "The best key was "+shortName(*a)+", and is "+shortName(*b)+".")
	}
}
