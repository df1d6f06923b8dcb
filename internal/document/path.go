package document

import (
	"regexp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/list"
)

// Step is one step of the way to a setting: a name in a map, or a place in a list.
type Step struct {
	Name string
	// Quoted marks a name that was written in quotes.
	Quoted bool
}

var (
	assignment = regexp.MustCompile(`(?s)^((?:"[^"]*"|[^="])+)=(.*)$`)
	pathStep   = regexp.MustCompile(`"[^"]*"|[^.\[\]"]+`)
)

// ReadAssignment reads a PATH=VALUE, as in load[0].rate=5k. A value that is no YAML is text.
func ReadAssignment(text string) (path []Step, value *Node, ok bool) {
	parts := assignment.FindStringSubmatch(text)
	if parts == nil {
		return nil, nil, false
	}
	for _, step := range pathStep.FindAllString(parts[1], -1) {
		path = append(path, Step{Name: strings.Trim(strings.TrimSpace(step), `"`), Quoted: step[0] == '"'})
	}
	value, problems := Read(parts[2])
	if len(problems) > 0 {
		value = &Node{Text: parts[2], Quoted: strings.TrimSpace(parts[2]) != ""}
	}
	return path, value, len(path) > 0
}

// PathText writes a path as ReadAssignment reads it.
func PathText(path []Step) string {
	return strings.Join(list.Map(path, func(step Step) string {
		if step.Quoted || strings.ContainsAny(step.Name, ".[]=") {
			return `"` + step.Name + `"`
		}
		return step.Name
	}), ".")
}

// With returns a map in which a key has another value. A nil one takes the key out.
func (n *Node) With(key, value *Node) *Node {
	if value == nil {
		return n.Without(key.Text)
	}
	changed := *n
	changed.Entries = slices.Clone(n.Entries)
	at := slices.IndexFunc(n.Entries, func(e Entry) bool { return e.Key.Text == key.Text })
	if at >= 0 {
		changed.Entries[at].Value = value.Labelled(key.Text)
		return &changed
	}
	key.place = len(n.Entries)
	return changed.AddEntry(key, value)
}

// OnLine returns the node, and all within it, as if they stood on one line.
func (n *Node) OnLine(line int) *Node {
	moved := *n
	moved.Line = line
	moved.Items = list.Map(n.Items, func(item *Node) *Node { return item.OnLine(line) })
	moved.Entries = list.Map(n.Entries, func(e Entry) Entry {
		return Entry{Key: e.Key.OnLine(line), Value: e.Value.OnLine(line)}
	})
	return &moved
}
