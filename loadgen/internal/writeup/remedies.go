package writeup

import (
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/table"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/remedy"
)

// Remedies puts a container's fixes in the form that their page and their text are written from.
func Remedies(j *job.Job, found *remedy.List) *result.Remedies {
	written := &result.Remedies{
		Today:     Of(&job.Run{Job: j, Studies: []*study.Study{found.Today}}),
		TodayCost: found.TodayCost, Unbuilt: found.Unbuilt, OnGuesses: found.OnGuesses,
	}
	for _, r := range found.Remedies {
		fix := r.Remedy
		fix.Take = r == found.Take
		if r.Study != nil {
			fix.Key = new(describeKey(r.Study))
			fix.Key.Reasons = r.Study.Reasons
		}
		if r.Helps() {
			fix.OneOffCost = outcome.Round(r.OneOffCost, 2)
			fix.Containers = remedyContainers(r)
		} else {
			fix.Entry = ""
		}
		written.Fixes = append(written.Fixes, fix)
	}
	return written
}

func remedyContainers(r *remedy.Remedy) []result.RemedyContainer {
	var containers []result.RemedyContainer
	for i, c := range r.Study.Design.Containers {
		containers = append(containers, result.RemedyContainer{
			Key: c.Key.Expression, Container: describeContainer(&c.Scenario.Container),
			Paths: knownPaths(c), New: r.Creates(i), CreateAt: r.CreateAt(i),
		})
	}
	return containers
}

// knownPaths leaves a path empty where it is only our name for a level of a logged key.
func knownPaths(c *design.Container) []string {
	return list.Map(c.Key.Paths(), func(path string) string {
		if t := c.Scenario.Trace; t != nil && t.Log != nil && strings.HasPrefix(path, "/"+table.LogKey) {
			return ""
		}
		return path
	})
}
