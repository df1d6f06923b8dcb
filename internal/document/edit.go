package document

import (
	"slices"

	"cosmos-loadgen/internal/list"
)

// The edits return copies, since many goroutines may read one scenario's tree.

// Over returns a map with n's settings, and those of under that n lacks. under may be nil.
func (n *Node) Over(under *Node) *Node {
	merged := *n
	if rest := under.filter(func(name string) bool { return n.Get(name) == nil }); rest != nil {
		merged.Entries = slices.Concat(n.Entries, rest.Entries)
	}
	return &merged
}

// Only returns a map with just the named settings.
func (n *Node) Only(names ...string) *Node {
	return n.filter(func(name string) bool { return slices.Contains(names, name) })
}

// Without returns a map that lacks the named settings. It may be called on a nil node.
func (n *Node) Without(names ...string) *Node {
	return n.filter(func(name string) bool { return !slices.Contains(names, name) })
}

func (n *Node) filter(keep func(name string) bool) *Node {
	if n == nil {
		return nil
	}
	kept := *n
	kept.Entries = slices.DeleteFunc(slices.Clone(n.Entries), func(e Entry) bool { return !keep(e.Key.Text) })
	return &kept
}

// Labelled returns the node under another label, which a list's items and a map's keys share.
func (n *Node) Labelled(label string) *Node {
	labelled := *n
	labelled.Label = label
	labelled.Items = list.Map(n.Items, func(item *Node) *Node { return item.Labelled(label) })
	labelled.Entries = list.Map(n.Entries, func(e Entry) Entry {
		e.Key = e.Key.Labelled(label)
		return e
	})
	return &labelled
}
