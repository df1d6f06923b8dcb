// Package document is a scenario file as a tree of YAML: its one reader, its one writer, and the edits between them.
// It knows no setting.
package document

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"cosmos-loadgen/internal/list"
)

// Kind is a node's shape. Its numbers are part of a scenario's digest.
type Kind uint8

// The kinds.
const (
	ScalarKind Kind = iota
	ListKind
	MapKind
)

// Node is YAML with aliases resolved and scalars left as typed, so that 007 is not taken for a number.
type Node struct {
	Kind    Kind
	Text    string
	Quoted  bool
	Items   []*Node
	Entries []Entry
	// Label is the setting that the node is the value of, for messages.
	Label        string
	Line, Column int
	// Partial marks a map that lost entries to an error, which keeps one slip from being reported twice.
	Partial bool
	// Block marks a map or a list that has a line for each of its parts.
	Block bool

	// place counts a map's keys as they are written. An inherited key has that of the << that brought it.
	place int
	// spelling, if set, is written in place of the node.
	spelling string
	// comment stands beside the node, and remarks below a map's last entry.
	comment string
	remarks []string
}

// Entry is a name in a map, and its value.
type Entry struct {
	Key, Value *Node
	// remarks stand above it.
	remarks []string
}

// IsBlank reports whether nothing was written for the node.
func (n *Node) IsBlank() bool { return n.Kind == ScalarKind && n.Text == "" && !n.Quoted }

// Get returns a setting's value, or nil. It may be called on a nil node.
func (n *Node) Get(name string) *Node {
	if n == nil {
		return nil
	}
	return list.Find(n.Entries, func(e Entry) bool { return e.Key.Text == name }).Value
}

// InWrittenOrder sorts a map's entries so that those that << brought in stand where it does.
func InWrittenOrder(entries []Entry) []Entry {
	return slices.SortedStableFunc(slices.Values(entries), func(a, b Entry) int { return a.Key.place - b.Key.place })
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d{0,14})(\.\d+)?([eE][-+]?\d{1,2})?$`)

// Value is a scalar as nil, a bool, a float64 or a string. Only what JSON would take for a number is one, so 007 and
// long ids stay text.
func (n *Node) Value() any {
	switch {
	case n.Quoted:
	case n.Text == "null" || n.Text == "~":
		return nil
	case n.Text == "true" || n.Text == "false":
		return n.Text == "true"
	case jsonNumber.MatchString(n.Text):
		number, _ := strconv.ParseFloat(n.Text, 64) // the pattern admits only numbers in range
		return number
	}
	return n.Text
}

// IsNull reports whether a node is absent, blank or null.
func (n *Node) IsNull() bool { return n == nil || n.IsBlank() || n.Value() == nil }

// ValueText spells a scalar's value, so that 1.50 and 1.5 are the same.
func (n *Node) ValueText() string {
	switch value := n.Value().(type) {
	case nil:
		return "null"
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}
