package reports

import (
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
)

// The settings of a scenario, by what they hold.
var (
	// valueMaps have field values as their keys, and nameMaps names that the user chose.
	valueMaps = []string{"hot", "values", "distinct_for", "cases"}
	nameMaps  = []string{"fields", "operations", "keys", "types", "plus", "since"}
	// keywords hold a word of ours, which a value such as "read" must not disturb.
	keywords = []string{"kind", "mode", "consistency", "pick", "limits", "start"}
	// amount is a setting such as "80%" or "5s", in which a value such as 80 occurs only by chance.
	amount = regexp.MustCompile(`^[\d.,_]+ ?(%|[A-Za-z]{1,3})$`)
)

// scenarioTree is a scenario as data. Writing it out afresh drops the comments, which can say anything.
type scenarioTree yaml.MapSlice

// parseScenario also teaches a the values and the file that the text names. It is nil for text that is not YAML.
func parseScenario(text string, a *aliases) scenarioTree {
	var tree yaml.MapSlice
	const mostNodes = 200_000
	if yaml.UnmarshalWithOptions([]byte(text), &tree, yaml.UseOrderedMap()) != nil || nodesLeft(tree, mostNodes) < 0 {
		return nil
	}
	rewriteSettings(tree, "", a)
	return scenarioTree(tree)
}

// nodesLeft counts down over the tree and stops below zero, because YAML's aliases let a few lines hold billions.
func nodesLeft(node any, left int) int {
	children, _ := node.([]any)
	if items, isMap := node.(yaml.MapSlice); isMap {
		children = mapped(items, func(item yaml.MapItem) any { return item.Value })
	}
	for _, child := range children {
		if left = nodesLeft(child, left-1); left < 0 {
			break
		}
	}
	return left
}

func (tree scenarioTree) anonymized(a *aliases) string {
	text, err := yaml.Marshal(rewriteSettings(yaml.MapSlice(tree), "", a))
	if tree == nil || err != nil {
		return "# The scenario was left out, because it could not be anonymized.\n"
	}
	return "# Anonymized. Aliases hash differently from the real values, so a rerun may place them elsewhere.\n" + string(text)
}

// rewriteSettings anonymizes what a setting holds. Before a is sealed, it only teaches it.
func rewriteSettings(node any, setting string, a *aliases) any {
	switch node := node.(type) {
	case yaml.MapSlice:
		out := yaml.MapSlice{}
		for _, item := range node {
			name := fmt.Sprint(item.Key)
			var key string
			switch {
			case slices.Contains(valueMaps, setting):
				key, name = rewriteValue(item.Key, a), ""
			case slices.Contains(nameMaps, setting):
				key, name = a.text(name), ""
			case name == "description":
				continue
			case name == "cases" && slices.ContainsFunc(node, isByType):
				key, name = name, "types"
			default:
				key = name
			}
			out = append(out, yaml.MapItem{Key: key, Value: rewriteSettings(item.Value, name, a)})
		}
		return out
	case []any:
		if slices.Contains(valueMaps, setting) {
			return mapped(node, func(item any) any { return rewriteValue(item, a) })
		}
		return mapped(node, func(item any) any { return rewriteSettings(item, setting, a) })
	case string:
		if setting == "file" {
			return rewriteFile(node, a)
		}
		if !slices.Contains(keywords, setting) && !amount.MatchString(node) {
			return a.text(node)
		}
	}
	return node
}

// isByType marks a key whose cases are names of document types, which are no more data than the names of fields.
func isByType(item yaml.MapItem) bool { return item.Key == "by" && item.Value == "type" }

// rewriteValue goes by the value's text, which is how the scenario's other settings spell it.
func rewriteValue(value any, a *aliases) string {
	if value == nil {
		return "null"
	}
	text := fmt.Sprint(value)
	if slices.Contains([]string{"", "null", "true", "false"}, text) {
		return text
	}
	if _, known := a.byText[text]; !known {
		spelled, _ := json.Marshal(text) // a string always has a JSON form
		a.learnNamed(Value(spelled))
	}
	return a.byText[text]
}

// rewriteFile keeps only a trace's format.
func rewriteFile(file string, a *aliases) string {
	base := path.Base(strings.ReplaceAll(file, `\`, "/"))
	a.hide(file, hidden)
	a.hide(base, hidden)
	return "trace" + traceFormat.FindString(base)
}

var traceFormat = regexp.MustCompile(`(?i)(\.(csv|tsv|jsonl?|ndjson))?(\.gz)?$`)
