package writeup

import (
	"cmp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/judge"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study"
)

// addContainers writes down each container of a design that has several.
func addContainers(key *result.Key, s *study.Study) {
	var names []string
	for i, c := range s.Containers {
		container := describeFindings(&c.Findings, s.Outcome.Only(i), s.LongRun.Only(i))
		container.Name = c.Name
		addDefinition(&container, c.Container, s.Design)
		if c.IsCopy() {
			markStale(key, &container, c.Container)
		}
		key.Containers = append(key.Containers, container)
		names = append(names, container.Name)
	}
	if i := slices.IndexFunc(s.Design.Pools, design.Pool.IsShared); i >= 0 {
		shared := s.Pools[i]
		key.Database = new(describeFindings(shared.Findings, s.Outcome.OnlyPool(i), s.LongRun.OnlyPool(i)))
		key.Database.Name, key.Database.Paths = shared.Label(), []string{}
		key.Database.Role = &result.Role{Settings: describeContainer(&shared.Scenario.Container)}
	}
	key.Expression = strings.Join(names, " + ")
	key.Paths = []string{}
	markAtLeast(key, s.Design.Scenario)
}

// Outline describes a design's containers, and what a sample of the stream asked of each.
func Outline(d *design.Design, sample *outcome.Outcome) []result.Key {
	var containers []result.Key
	for i, c := range d.Containers {
		container := describeFindings(&study.Findings{}, sample.Only(i), nil)
		container.Name, container.Expression = c.Name, c.Key.Expression
		container.Role = cmp.Or(describeRole(c, d), &result.Role{Settings: describeContainer(&c.Scenario.Container)})
		containers = append(containers, container)
	}
	return containers
}

// addDefinition adds a container's key and role.
func addDefinition(key *result.Key, c *design.Container, whole *design.Design) {
	key.Expression, key.Paths, key.Role = c.Key.Expression, c.Key.Paths(), describeRole(c, whole)
	markAtLeast(key, c.Scenario)
}

// setRulings writes down what the judge makes of each container, given the design's reasons.
func setRulings(key *result.Key) {
	for i := range key.Containers {
		container := &key.Containers[i]
		ruling := judge.OnContainer(container.Name, key.Reasons)
		container.Pass, container.Reasons = ruling.Pass, listed(ruling.Reasons)
	}
	if shared := key.Database; shared != nil {
		ruling := judge.OnContainer(shared.Name, key.Reasons)
		shared.Pass, shared.Reasons = ruling.Pass, listed(ruling.Reasons)
		for _, member := range result.Sharing(key) {
			member.Pass = member.Pass && shared.Pass
		}
	}
}

// describeRole returns nil for the container of a plain design.
func describeRole(c *design.Container, whole *design.Design) *result.Role {
	listed, items := c.Role(), &c.Scenario.Items
	if listed == nil {
		return nil
	}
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
		role.IndexOf = whole.Containers[listed.Source].Name
	case !listed.Owns():
		role.CopyOf = whole.Containers[listed.Source].Name
	}
	return role
}

// markStale marks the design's reads that reach one of its copies.
func markStale(key, container *result.Key, c *design.Container) {
	for _, op := range c.Scenario.Operations {
		own := result.OperationOf(key, op.Name)
		if own != nil && !op.Writes() && result.OperationOf(container, op.Name) != nil {
			own.MayBeStale = true
		}
	}
}
