package document

import (
	"fmt"
	"io"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/list"
)

// Layout is how blocks are written.
type Layout struct {
	// Margin starts every line.
	Margin string
	// CommentColumn aligns the comments beside values. Without it they follow after two spaces.
	CommentColumn int
	// FlushLists puts a list's dashes right under its name.
	FlushLists bool
}

// Write returns a map as YAML, with a line or more for each entry.
func (l Layout) Write(root *Node) string { return strings.Join(l.block(root, l.Margin), "\n") + "\n" }

func (l Layout) block(n *Node, indent string) (lines []string) {
	for _, item := range n.Items {
		if !item.spansLines() {
			lines = append(lines, l.commented(indent+"- "+item.inBlock(), item))
			continue
		}
		inner := l.block(item, indent+"  ")
		inner[0] = indent + "- " + strings.TrimPrefix(inner[0], indent+"  ")
		lines = append(lines, inner...)
	}
	for _, e := range n.Entries {
		lines = append(lines, remarkLines(e.remarks, indent)...)
		lines = append(lines, l.entry(e, indent)...)
	}
	return append(lines, remarkLines(n.remarks, indent)...)
}

func (l Layout) entry(e Entry, indent string) []string {
	head := indent + e.Key.inBlock() + ":"
	if !e.Value.spansLines() {
		return []string{l.commented(head+" "+e.Value.inBlock(), e.Value)}
	}
	if e.Value.Kind == MapKind || !l.FlushLists {
		indent += "  "
	}
	return append([]string{l.commented(head, e.Value)}, l.block(e.Value, indent)...)
}

func (l Layout) commented(line string, n *Node) string {
	switch {
	case n.comment == "":
		return line
	case l.CommentColumn == 0:
		return line + "  # " + n.comment
	default:
		return fmt.Sprintf("%-*s # %s", l.CommentColumn-1, line, n.comment)
	}
}

func remarkLines(remarks []string, indent string) []string {
	return list.Map(remarks, func(remark string) string {
		if remark == "" {
			return ""
		}
		return indent + "# " + remark
	})
}

func (n *Node) spansLines() bool {
	return n.Block && n.spelling == "" && len(n.Items)+len(n.Entries) > 0
}

// inBlock writes a node on one line of a block, where commas and brackets are no punctuation.
func (n *Node) inBlock() string {
	if n.Kind == ScalarKind && !n.Quoted && n.spelling == "" {
		return n.Text
	}
	return n.String()
}

// String writes a node on one line.
func (n *Node) String() string {
	switch {
	case n.spelling != "":
		return n.spelling
	case n.Kind != ScalarKind:
		return n.Flow((*Node).String)
	case n.Quoted || strings.ContainsAny(n.Text, `[]{},:'"`):
		// The scenario reader takes the replacement character for a file in the wrong encoding.
		return strings.ReplaceAll(strconv.Quote(n.Text), "\ufffd", `\ufffd`)
	default:
		return n.Text
	}
}

// Flow writes a list or a map on one line, with its parts as write has them.
func (n *Node) Flow(write func(part *Node) string) string {
	if n.Kind == ListKind {
		return "[" + strings.Join(list.Map(n.Items, write), ", ") + "]"
	}
	entries := list.Map(n.Entries, func(e Entry) string { return write(e.Key) + ": " + write(e.Value) })
	return "{" + strings.Join(entries, ", ") + "}"
}

// WriteCanonical writes the node without comments or layout, for a digest.
func (n *Node) WriteCanonical(w io.Writer) {
	fmt.Fprintf(w, "(%d%q", n.Kind, n.Text)
	for _, item := range n.Items {
		item.WriteCanonical(w)
	}
	for _, e := range n.Entries {
		e.Key.WriteCanonical(w)
		e.Value.WriteCanonical(w)
	}
	fmt.Fprint(w, ")")
}
