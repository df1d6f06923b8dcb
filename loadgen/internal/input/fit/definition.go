package fit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/cosmos/index"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/input/table"
)

// Definition is what the user's files say of their container. What they leave out is zero.
type Definition struct {
	// File is the one that gave Key.
	File       string
	Key        []string
	Mode       cosmos.Mode
	Throughput float64
	TTLSeconds float64
	Policy     map[string]any
	Notes      []string
}

const showContainer = "az cosmosdb sql container show -g GROUP -a ACCOUNT -d DATABASE -n CONTAINER " +
	"prints the deployed container's definition"

// Read adds a file: an ARM template, a container as Azure shows it, or an indexing policy, which replaces the
// container's own. name chooses among several containers.
func (d *Definition) Read(path, name string) error {
	text, err := table.ReadText(path)
	if err != nil {
		return err
	}
	var t template
	if err := json.Unmarshal(text, &t.root); err != nil {
		line := 1
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line += bytes.Count(text[:syntax.Offset], []byte("\n"))
		}
		return fmt.Errorf("%s:%d: not valid JSON: %w", path, line, err)
	}
	switch found := containersIn(t.root, nil); {
	case len(found) > 0 && d.File != "":
		err = fmt.Errorf("%s defines a container too; give one", d.File)
	case len(found) > 0:
		d.File = path
		err = d.readContainer(t, found, name)
	case get(t.root, "resources") != nil || get(t.root, "contentVersion") != nil:
		err = errors.New("this template defines no container with a partitionKey; " + showContainer)
	default:
		err = d.readPolicy(t, cmp.Or(get(t.root, "indexingPolicy"), t.root))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// defined is a container's resource, and the options that stand beside it.
type defined struct{ resource, options any }

func containersIn(value, parent any) []defined {
	if get(value, "partitionKey", "paths") != nil {
		return []defined{{value, get(parent, "options")}}
	}
	children, _ := value.([]any)
	properties, _ := value.(map[string]any)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		children = append(children, properties[name])
	}
	var found []defined
	for _, child := range children {
		found = append(found, containersIn(child, value)...)
	}
	return found
}

func (d *Definition) readContainer(t template, found []defined, name string) error {
	names := list.Map(found, func(c defined) string { return fmt.Sprint(t.resolve(get(c.resource, "id"))) })
	chosen := slices.Index(names, name)
	switch {
	case name == "" && len(found) == 1:
		chosen = 0
	case name == "":
		return fmt.Errorf("it defines %s; choose one with --container", strings.Join(names, ", "))
	case chosen < 0:
		return fmt.Errorf("it defines no container named %q; %s", name, scenario.Suggest(name, names))
	}
	resource, options := t.resolve(found[chosen].resource), t.resolve(found[chosen].options)
	paths, _ := get(resource, "partitionKey", "paths").([]any)
	d.Key = list.Map(paths, func(path any) string { return fmt.Sprint(path) })
	if len(d.Key) == 0 || slices.ContainsFunc(d.Key, func(path string) bool { return !strings.HasPrefix(path, "/") }) {
		return fmt.Errorf("the partition key is %v, and no list of paths; %s",
			get(resource, "partitionKey", "paths"), showContainer)
	}
	if unique, _ := get(resource, "uniqueKeyPolicy", "uniqueKeys").([]any); len(unique) > 0 {
		d.Notes = append(d.Notes, fmt.Sprintf("Warning: %s has unique keys, which hold within one value of the "+
			"partition key. Another key changes what they forbid; loadgen neither judges nor exports them.", d.File))
	}
	d.TTLSeconds = d.number("defaultTtl", get(resource, "defaultTtl"))
	d.Mode = cosmos.Autoscale
	d.Throughput = d.number("maxThroughput", get(options, "autoscaleSettings", "maxThroughput"))
	if d.Throughput == 0 {
		d.Mode, d.Throughput = cosmos.Manual, d.number("throughput", get(options, "throughput"))
	}
	switch policy := get(resource, "indexingPolicy"); {
	case d.Policy != nil:
	case policy == nil:
		d.Policy = map[string]any{} // the service's default
	default:
		return d.readPolicy(t, policy)
	}
	return nil
}

// number is 0 for a setting that is absent, or that only a deployment could work out.
func (d *Definition) number(name string, value any) float64 {
	number, err := strconv.ParseFloat(fmt.Sprint(value), 64)
	if err != nil && value != nil {
		d.Notes = append(d.Notes, fmt.Sprintf("%s: %s is %v, and no number, so it is left out.", d.File, name, value))
	}
	return number
}

func (d *Definition) readPolicy(t template, policy any) error {
	policy = t.resolve(policy)
	text, _ := json.Marshal(policy) // it came from JSON
	if _, err := index.Parse(text); err != nil {
		// Its lines are those of the text just made, and not the file's.
		return fmt.Errorf("in the indexing policy: %s", strings.TrimPrefix(err.Error(), "line 1: "))
	}
	d.Policy, _ = policy.(map[string]any)
	return nil
}

// get follows property names, whose case Resource Manager ignores.
func get(value any, names ...string) any {
	for _, name := range names {
		properties, _ := value.(map[string]any)
		value = nil
		for own, inner := range properties {
			if strings.EqualFold(own, name) {
				value = inner
			}
		}
	}
	return value
}

// template is a JSON file that may have ARM's parameters and variables.
type template struct {
	root any
	// depth counts the references being followed, which may form a cycle.
	depth int
}

var reference = regexp.MustCompile(`^\[\s*(parameters|variables)\('([^']+)'\)\s*\]$`)

// resolve puts in variables and parameters' defaults, and drops the nulls that the Azure CLI prints.
func (t template) resolve(value any) any {
	const deepest = 4
	switch value := value.(type) {
	case []any:
		return list.Map(value, t.resolve)
	case map[string]any:
		resolved := map[string]any{}
		for name, inner := range value {
			if inner != nil {
				resolved[name] = t.resolve(inner)
			}
		}
		return resolved
	case string:
		match := reference.FindStringSubmatch(value)
		if match == nil || t.depth == deepest {
			return value
		}
		target := get(t.root, match[1], match[2])
		if match[1] == "parameters" {
			target = get(target, "defaultValue")
		}
		if target != nil {
			return template{t.root, t.depth + 1}.resolve(target)
		}
	}
	return value
}
