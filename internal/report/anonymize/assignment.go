package anonymize

import (
	"strconv"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/setting"
)

// assignment treats a PATH=VALUE as the scenario that holds just that setting. What would be left out of one is hidden.
func (a *aliases) assignment(text string) string {
	path, value, ok := document.ReadAssignment(text)
	if !ok || a.root == nil {
		return hidden
	}
	treated := sectionOr(setting.Top, omitted)(a, along(a.root, path, value))
	var steps []document.Step
	for len(steps) < len(path) {
		switch {
		case treated == nil:
			return hidden
		case len(treated.Entries) == 1:
			steps, treated = append(steps, document.Step{Name: treated.Entries[0].Key.Text}), treated.Entries[0].Value
		case len(treated.Items) == 1:
			steps, treated = append(steps, path[len(steps)]), treated.Items[0]
		default:
			return hidden
		}
	}
	return document.PathText(steps) + "=" + treated.String()
}

// along returns a tree with just a path and the value at its end. The scenario's own tree tells lists from maps.
func along(own *document.Node, path []document.Step, value *document.Node) *document.Node {
	if len(path) == 0 {
		return value
	}
	name := path[0].Name
	if place, err := strconv.Atoi(name); err == nil && own != nil && place >= 0 && place < len(own.Items) {
		return document.List(along(own.Items[place], path[1:], value))
	}
	return document.Map().Add(name, along(own.Get(name), path[1:], value))
}
