package writeup

import (
	"slices"
	"strings"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study"
)

// addContainers writes down each container of a design that has several.
func addContainers(key *result.Key, s *study.Study) {
	var names []string
	for _, part := range s.Containers {
		container := describeKey(part, nil)
		container.Role = describeRole(part.Design, s.Design)
		container.Reasons = listed(part.Reasons)
		container.Pass = len(part.Reasons) == 0 && !s.Unfinished
		if part.Design.IsCopy() {
			markStale(key, &container, part.Design)
		}
		key.Containers = append(key.Containers, container)
		names = append(names, container.Name)
	}
	key.Expression = strings.Join(names, " + ")
	key.Paths = []string{}
}

// Outline describes a design's containers, and what a sample of the stream asked of each.
func Outline(d *design.Design, sample *outcome.Outcome) []result.Key {
	var containers []result.Key
	for i, c := range d.Containers() {
		container := result.Key{Name: c.Name, Expression: c.Key.Expression}
		container.ByOperation = Figures(sample.EachContainer()[i]).ByOperation
		container.Role = &result.Role{Settings: describeContainer(&c.Scenario.Container)}
		if d.Listed.Design != nil {
			container.Role = describeRole(c, d)
		}
		containers = append(containers, container)
	}
	return containers
}

func describeRole(c, whole *design.Design) *result.Role {
	listed, items := c.Role(), &c.Scenario.Items
	role := &result.Role{Settings: describeContainer(&listed.Container)}
	for t, held := range listed.Types {
		if held && items.Typed() {
			role.Types = append(role.Types, items.Types[t].Name)
		}
	}
	if listed.Only != nil {
		role.OnlyField = items.Fields[listed.Only.Field].Name
		role.OnlyValues = result.ValuesOf(listed.Only.Values...)
	}
	switch {
	case listed.Index:
		role.IndexOf = whole.Containers()[listed.Source].Name
	case !listed.Owns():
		role.CopyOf = whole.Containers()[listed.Source].Name
	}
	return role
}

// markStale marks the design's reads that reach one of its copies.
func markStale(key, container *result.Key, c *design.Design) {
	for _, op := range c.Scenario.Operations {
		named := func(f result.OperationFigures) bool { return f.Name == op.Name }
		if !op.Writes() && slices.ContainsFunc(container.ByOperation, named) {
			if i := slices.IndexFunc(key.ByOperation, named); i >= 0 {
				key.ByOperation[i].MayBeStale = true
			}
		}
	}
}
