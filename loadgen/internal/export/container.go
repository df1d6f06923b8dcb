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

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/indexing"
)

// object is JSON on its way into another language.
type object = map[string]any

// Container is one container to create.
type Container struct {
	Name, Symbol string
	Paths        []string
	// Offer is zero for one that shares its database's.
	Offer
	// TTL is in seconds. At -1 only items with a ttl of their own expire, and at 0 none does.
	TTL    float64
	Policy object
	// searching holds the embedding and full-text policies, under their names.
	searching object
	// Source is the container that this is a global secondary index of, or nil.
	Source *Container
	remarks
}

// Plan returns what to create for a sized design.
func Plan(whole *study.Study) (Deployment, error) {
	plan := Deployment{Containers: make([]Container, len(whole.Containers))}
	for i, part := range whole.Containers {
		c, d := &plan.Containers[i], part.Container
		name := containerName(whole.Design, d)
		*c = Container{Name: name, Symbol: symbol(name, i), Paths: d.Key.Paths()}
		c.describeRole(whole.Design, d, plan.Containers)
		pool := whole.Pools[whole.Design.PoolOf(i)]
		if pool.Sizing == nil || pool.Sizing.Life.First == nil {
			return plan, fmt.Errorf("no %s container can serve %s, so there is nothing to deploy",
				d.Scenario.Container.Offer.Mode, d.Name)
		}
		if d.Scenario.Container.Shared {
			plan.Database = &Database{}
			plan.Database.Offer = buy(pool, &plan.Database.remarks)
			c.note("It shares the database's throughput.")
		} else {
			c.Offer = buy(pool, &c.remarks)
		}
		c.expire(d)
		c.index(d)
	}
	return plan, nil
}

// containerName is the scenario's name for a key, whose container has none of its own.
func containerName(whole *design.Design, c *design.Container) string {
	if whole.Listed.IsKey {
		return whole.Scenario.Name
	}
	return c.Key.Name
}

// remarks say what a definition cannot. Users' text in them is quoted, so each is one line.
type remarks struct{ Notes []string }

func (r *remarks) note(text string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(text, args...))
}

func (c *Container) describeRole(whole *design.Design, d *design.Container, all []Container) {
	if strings.ContainsAny(c.Name, `/\?#`) || strings.HasSuffix(c.Name, " ") {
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
		c.Source = &all[role.Source]
		c.note("A global secondary index. The account must have those enabled, and continuous backup, for good.")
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

// expire sets a default only where all the types share it, since it would delete the items of the others.
func (c *Container) expire(d *design.Container) {
	var held []scenario.Type
	for i, t := range d.Scenario.Items.Types {
		if d.HoldsType(i) {
			held = append(held, t)
		}
	}
	if held == nil {
		return
	}
	seconds := func(t scenario.Type) float64 { return float64((t.TTL + time.Second - 1) / time.Second) }
	if !slices.ContainsFunc(held, func(t scenario.Type) bool { return t.TTL != held[0].TTL }) {
		c.TTL = seconds(held[0])
		if slices.ContainsFunc(held, func(t scenario.Type) bool { return t.TTLPerItem }) {
			c.TTL = -1
		}
		return
	}
	c.TTL = -1
	for _, t := range held {
		if t.TTL > 0 {
			c.note(`The application writes "ttl": %.0f in each item of the type %+q.`, seconds(t), t.Name)
		}
	}
}

func (c *Container) index(d *design.Container) {
	var stated any
	_ = json.Unmarshal(indexing.Modelled(d), &stated) // the scenario has parsed it
	c.Policy = object{"indexingMode": "consistent"}
	tidied, _ := tidy(stated).(object)
	maps.Copy(c.Policy, tidied)
	mode := strings.ToLower(fmt.Sprint(c.Policy["indexingMode"]))
	c.Policy["indexingMode"] = mode
	if mode != "none" && c.Policy["includedPaths"] == nil && c.Policy["excludedPaths"] == nil {
		c.Policy["includedPaths"] = []any{object{"path": "/*"}}
	}
	c.addSearchPolicies(&d.Scenario.Container.SearchPolicies)
}

func (c *Container) addSearchPolicies(s *scenario.SearchPolicies) {
	c.searching = object{}
	for name, text := range map[string][]byte{"vectorEmbeddingPolicy": s.Embeddings, "fullTextPolicy": s.FullText} {
		var policy any
		if json.Unmarshal(text, &policy) == nil {
			c.searching[name] = tidy(policy)
		}
	}
	if s.HasVectors() {
		c.note("The account needs the capability EnableNoSQLVectorSearch.")
	}
	for _, assumed := range s.Assumed {
		c.note("The scenario has no policy for it, so this assumes that %s.",
			strings.Trim(fmt.Sprintf("%+q", assumed), `"`))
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

// KeyKind is the kind of its partition key.
func (c *Container) KeyKind() string {
	if len(c.Paths) > 1 {
		return "MultiHash"
	}
	return "Hash"
}

// Properties are the container as Resource Manager takes it. creating names the flag of a first deployment.
func (c *Container) Properties(creating string) map[string]any {
	resource := object{
		"id": c.Name, "indexingPolicy": c.Policy,
		"partitionKey": object{"paths": anys(c.Paths), "kind": c.KeyKind(), "version": 2.0},
	}
	maps.Copy(resource, c.searching)
	if c.TTL != 0 {
		resource["defaultTtl"] = c.TTL
	}
	if c.Source != nil {
		resource["materializedViewDefinition"] = object{
			"sourceCollectionId": c.Source.Name, "definition": "SELECT * FROM c",
		}
	}
	return c.properties(resource, creating)
}

// ResourceType is of a version that has all the container's settings.
func (c *Container) ResourceType() string {
	const containers = "Microsoft.DocumentDB/databaseAccounts/sqlDatabases/containers@"
	switch {
	case c.Source != nil:
		return containers + "2024-12-01-preview"
	case len(c.searching) > 0:
		return containers + "2025-10-15"
	}
	return containers + "2025-04-15"
}
