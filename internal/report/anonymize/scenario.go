package anonymize

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"

	"cosmos-loadgen/internal/list"
)

// rule is what anonymizing does to a node of a scenario's YAML. It returns nil for one that is to be left out.
type rule func(a *aliases, node any) any

// scenario writes a scenario's text afresh, which drops the comments too.
func (a *aliases) scenario(text string) string {
	tree, isMap := parseYAML(text).(yaml.MapSlice)
	out, err := yaml.Marshal(section("scenario")(a, tree))
	if !isMap || err != nil {
		return "# The scenario was left out, because it could not be anonymized.\n"
	}
	const caution = "# Anonymized. Aliases hash differently from the real values, " +
		"so a rerun may place them elsewhere.\n"
	return caution + string(out)
}

// expression rewrites a key as the scenario's text has it, on one line.
func (a *aliases) expression(text string) string {
	out, err := yaml.MarshalWithOptions(keyLevels(a, parseYAML(text)), yaml.Flow(true))
	if err != nil {
		return hidden
	}
	return strings.TrimSpace(string(out))
}

// parseYAML returns nil for text that is not YAML.
func parseYAML(text string) any {
	const mostNodes = 200_000
	var tree any
	if yaml.UnmarshalWithOptions([]byte(text), &tree, yaml.UseOrderedMap()) != nil || nodesLeft(tree, mostNodes) < 0 {
		return nil
	}
	return tree
}

// nodesLeft counts down over the tree and stops below zero, because YAML's aliases let a few lines hold billions.
func nodesLeft(node any, left int) int {
	children, _ := node.([]any)
	if items, isMap := node.(yaml.MapSlice); isMap {
		children = list.Map(items, func(item yaml.MapItem) any { return item.Value })
	}
	for _, child := range children {
		left = nodesLeft(child, left-1)
		if left < 0 {
			break
		}
	}
	return left
}

// settingOf returns a setting of a map, or nil.
func settingOf(node any, name string) any {
	items, _ := node.(yaml.MapSlice)
	if i := slices.IndexFunc(items, func(item yaml.MapItem) bool { return item.Key == name }); i >= 0 {
		return items[i].Value
	}
	return nil
}

func omitted(*aliases, any) any { return nil }

// byShape gives a map to ofMap and a scalar to ofScalar, whether alone or in a list.
func byShape(ofMap, ofScalar rule) rule {
	var apply rule
	apply = func(a *aliases, node any) any {
		switch node := node.(type) {
		case yaml.MapSlice:
			return ofMap(a, node)
		case []any:
			return list.Map(node, func(item any) any { return apply(a, item) })
		case nil:
			return nil
		}
		return ofScalar(a, node)
	}
	return apply
}

// plain keeps an amount, a flag or a word of ours, which is all that the scenario's reader lets such a setting hold.
var plain = byShape(omitted, func(_ *aliases, node any) any { return node })

func scalars(treat treatment) rule {
	return byShape(omitted, func(a *aliases, node any) any { return treat(a, fmt.Sprint(node)) })
}

// section is a map of the settings that scenarioSettings lists under a definition.
func section(definition string) rule { return sectionOr(definition, omitted) }

func sectionOr(definition string, ofScalar rule) rule {
	return byShape(func(a *aliases, node any) any {
		out := yaml.MapSlice{}
		for _, item := range node.(yaml.MapSlice) {
			apply := scenarioSettings[fmt.Sprint(definition, ".", item.Key)]
			if apply == nil {
				continue
			}
			if value := apply(a, item.Value); value != nil {
				out = append(out, yaml.MapItem{Key: item.Key, Value: value})
			}
		}
		return out
	}, ofScalar)
}

// named is a map whose keys the user chose.
func named(ofKey treatment, ofValue rule) rule {
	return byShape(func(a *aliases, node any) any {
		return yaml.MapSlice(list.Map(node.(yaml.MapSlice), func(item yaml.MapItem) yaml.MapItem {
			key := "null"
			if item.Key != nil {
				key = fmt.Sprint(item.Key)
			}
			return yaml.MapItem{Key: ofKey(a, key), Value: ofValue(a, item.Value)}
		}))
	}, omitted)
}

// fieldValues is one value, a list of them, or a map from each to an amount.
var fieldValues = byShape(named((*aliases).namedValue, plain), scalars((*aliases).namedValue))

func keyLevels(a *aliases, node any) any {
	template := scalars((*aliases).template)
	return byShape(func(a *aliases, level any) any {
		if settingOf(level, "by") != "type" {
			return section("level")(a, level)
		}
		// These cases are names of document types, and not values of a field.
		out := yaml.MapSlice{
			{Key: "by", Value: "type"},
			{Key: "cases", Value: named(userName, template)(a, settingOf(level, "cases"))},
		}
		if otherwise := template(a, settingOf(level, "else")); otherwise != nil {
			out = append(out, yaml.MapItem{Key: "else", Value: otherwise})
		}
		return out
	}, template)(a, node)
}

// rangeFromOne keeps how many values a range has, since its ends are values themselves.
func rangeFromOne(_ *aliases, node any) any {
	ends, _ := node.([]any)
	if len(ends) != 2 {
		return hidden
	}
	low, lowErr := strconv.ParseInt(fmt.Sprint(ends[0]), 10, 64)
	high, highErr := strconv.ParseInt(fmt.Sprint(ends[1]), 10, 64)
	if lowErr != nil || highErr != nil {
		return hidden
	}
	return []int64{1, high - low + 1}
}
