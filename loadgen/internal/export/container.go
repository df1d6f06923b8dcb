// Package export writes what to deploy: a design's containers as Bicep or Terraform, and its keys as C# or Python.
package export

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/indexing"
	"cosmos-loadgen/loadgen/internal/study/sizing"
)

// object is JSON on its way into another language.
type object = map[string]any

// Container is one container to create.
type Container struct {
	name  string
	paths []string
	mode  cosmos.Mode
	// It must be created at createAt to get its partitions, and then needs throughput.
	createAt, throughput float64
	// ttl is in seconds. At -1 only items with a ttl of their own expire, and at 0 none does.
	ttl    float64
	policy object
	// source is the place of the container that this is a global secondary index of, or scenario.NoContainer.
	source int
	// notes say what the definition cannot. Users' text in them is quoted, so each is one line.
	notes []string
}

// Containers returns the new containers that a sized design needs today.
func Containers(whole *study.Study) ([]Container, error) {
	var containers []Container
	for _, part := range whole.Containers {
		d := part.Container
		c := Container{
			name: containerName(whole.Design, d), paths: d.Key.Paths(), mode: d.Scenario.Container.Offer.Mode,
			source: scenario.NoContainer,
		}
		if part.Sizing == nil || part.Sizing.NewContainer.Obstacle != nil {
			return nil, fmt.Errorf("no throughput is enough for %s, so there is nothing to deploy", d.Name)
		}
		c.describeRole(whole.Design, d)
		c.buy(part.Sizing)
		c.expire(d)
		c.index(d)
		containers = append(containers, c)
	}
	return containers, nil
}

// containerName is the scenario's name for a key, whose container has none of its own.
func containerName(whole *design.Design, c *design.Container) string {
	if whole.Listed.IsKey {
		return whole.Scenario.Name
	}
	return c.Key.Name
}

func (c *Container) note(text string, args ...any) {
	c.notes = append(c.notes, fmt.Sprintf(text, args...))
}

func (c *Container) describeRole(whole *design.Design, d *design.Container) {
	if strings.ContainsAny(c.name, `/\?#`) || strings.HasSuffix(c.name, " ") {
		c.note(`Rename it: Azure allows no /, \, ? or # in a name, and no space at its end.`)
	}
	if slices.ContainsFunc(d.Key.Levels, func(level scenario.Level) bool { return level.Computed() }) {
		expression := d.Key.Expression
		if template, err := strconv.Unquote(expression); err == nil {
			expression = template
		}
		c.note("The application computes the key %+q: export it --as csharp or python.", expression)
	}
	role := d.Role()
	if role == nil {
		return
	}
	switch {
	case role.Index:
		c.source = role.Source
		c.note("A global secondary index, which the account must have enabled. The service keeps it.")
	case !role.Owns():
		c.note("A copy of %+q, which the application keeps from that container's change feed.",
			whole.Containers[role.Source].Key.Name)
	}
	if role.Only != nil {
		values := list.Map(role.Only.Values, plain)
		c.note("It holds only items whose %+q is one of %s.",
			d.Scenario.Items.Fields[role.Only.Field].Name, asciiJSON(values))
	}
}

func (c *Container) buy(sized *sizing.Sizing) {
	need := sized.NewContainer
	if c.mode == cosmos.Serverless && need.Cost.Serverless != nil {
		c.note("It needs a serverless account, and has no throughput.")
		return
	}
	if c.mode == cosmos.Serverless {
		c.mode = cosmos.Manual
		c.note("Serverless cannot serve this load.")
	}
	c.throughput, c.createAt = need.Throughput(), need.CreateAt
	if c.source != scenario.NoContainer && c.mode != cosmos.Autoscale {
		c.mode = cosmos.Autoscale
		c.throughput = c.mode.RoundUp(c.throughput)
		c.createAt = c.throughput
		if c.mode.Partitions(c.throughput, 0) != need.Created() {
			c.createAt = float64(need.Created()) * c.mode.RUPerNewPartition()
		}
		c.note("Such an index takes only autoscale, so its bill will differ from the report's.")
	}
	c.note("Modelled need today: %s, %s, on %s.",
		format.RUPerSecond(c.throughput), c.mode, format.Quantity(need.Created(), "partition"))
	if c.createAt == 0 {
		c.createAt = c.throughput
		c.note("Throughput cannot buy those partitions: they come from the stored data.")
	}
	if months := sized.Life.Months; len(months) > 1 && months[0].Partitions > max(need.Created(), need.SplitTo) {
		c.note("For the growth ahead it pays to start with %s, at %s.",
			format.Quantity(months[0].Partitions, "partition"), format.RUPerSecond(months[0].RUNeeded))
	}
}

func (c *Container) isResized() bool { return c.createAt != c.throughput }

// expire sets a default only where all the types share it, since it would delete the items of the others.
func (c *Container) expire(d *design.Container) {
	var held []scenario.Type
	for i, t := range d.Scenario.Items.Types {
		if d.HoldsType(i) {
			held = append(held, t)
		}
	}
	seconds := func(t scenario.Type) float64 { return float64((t.TTL + time.Second - 1) / time.Second) }
	if !slices.ContainsFunc(held, func(t scenario.Type) bool { return t.TTL != held[0].TTL }) {
		c.ttl = seconds(held[0])
		return
	}
	c.ttl = -1
	for _, t := range held {
		if t.TTL > 0 {
			c.note(`The application writes "ttl": %.0f in each item of the type %+q.`, seconds(t), t.Name)
		}
	}
}

func (c *Container) index(d *design.Container) {
	var stated any
	_ = json.Unmarshal(indexing.Modelled(d), &stated) // the scenario has parsed it
	c.policy = object{"indexingMode": "consistent"}
	tidied, _ := tidy(stated).(object)
	maps.Copy(c.policy, tidied)
	mode := strings.ToLower(fmt.Sprint(c.policy["indexingMode"]))
	c.policy["indexingMode"] = mode
	if mode != "none" && c.policy["includedPaths"] == nil && c.policy["excludedPaths"] == nil {
		c.policy["includedPaths"] = []any{object{"path": "/*"}}
	}
	if c.policy["vectorIndexes"] != nil || c.policy["fullTextIndexes"] != nil {
		c.note("Add the vectorEmbeddingPolicy or fullTextPolicy that its indexes need; a scenario holds neither.")
	}
}

// tidy spells names as Resource Manager does, and drops the nulls and empty lists that Azure's tools print.
func tidy(value any) any {
	switch value := value.(type) {
	case object:
		tidied := object{}
		for name, inner := range value {
			if elements, isList := inner.([]any); name != "" && inner != nil && (!isList || len(elements) > 0) {
				tidied[strings.ToLower(name[:1])+name[1:]] = tidy(inner)
			}
		}
		return tidied
	case []any:
		for i := range value {
			value[i] = tidy(value[i])
		}
	}
	return value
}

func (c *Container) keyKind() string {
	if len(c.paths) > 1 {
		return "MultiHash"
	}
	return "Hash"
}

// properties are the container as Resource Manager takes it. creating names the flag of a first deployment.
func (c *Container) properties(all []Container, creating string) object {
	resource := object{
		"id": c.name, "indexingPolicy": c.policy,
		"partitionKey": object{"paths": anys(c.paths), "kind": c.keyKind(), "version": 2.0},
	}
	if c.ttl != 0 {
		resource["defaultTtl"] = c.ttl
	}
	if c.source != scenario.NoContainer {
		resource["materializedViewDefinition"] = object{
			"sourceCollectionId": all[c.source].name, "definition": "SELECT * FROM c",
		}
	}
	properties := object{"resource": resource}
	switch c.mode {
	case cosmos.Manual:
		properties["options"] = object{"throughput": c.bought(creating)}
	case cosmos.Autoscale:
		properties["options"] = object{"autoscaleSettings": object{"maxThroughput": c.bought(creating)}}
	}
	return properties
}

func (c *Container) bought(creating string) expression {
	if c.isResized() {
		return expression(fmt.Sprintf("%s ? %.0f : %.0f", creating, c.createAt, c.throughput))
	}
	return expression(fmt.Sprintf("%.0f", c.throughput))
}

// resourceType is of a preview version for an index, which the stable one lacks.
func (c *Container) resourceType() string {
	const containers = "Microsoft.DocumentDB/databaseAccounts/sqlDatabases/containers@"
	if c.source != scenario.NoContainer {
		return containers + "2024-12-01-preview"
	}
	return containers + "2025-04-15"
}

func anyResized(containers []Container) bool {
	return slices.ContainsFunc(containers, func(c Container) bool { return c.isResized() })
}

const creatingHelp = "Throughput at creation sets the partitions. Deploy once with true, then with false."
