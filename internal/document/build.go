package document

import (
	"fmt"
	"regexp"

	"github.com/goccy/go-yaml/token"

	"cosmos-loadgen/internal/list"
)

var (
	plainText = regexp.MustCompile(`^[A-Za-z/][\w/.-]*$`)
	yamlWord  = regexp.MustCompile(`(?i)^(true|false|null|yes|no|on|off|y|n)$`)
	// misread is what the library would leave bare, but the reader takes for something else.
	misread = regexp.MustCompile(`[\pC\x{fffd}]|^\?|<<$|^-?\d+[eE][-+]?\d+$`)
)

// Text is a user's text, which is read back as just that text. It is quoted unless it is a simple name or path.
func Text(text string) *Node {
	return &Node{Text: text, Quoted: !plainText.MatchString(text) || yamlWord.MatchString(text)}
}

// BareText is text that is quoted only where YAML needs it.
func BareText(text string) *Node {
	return &Node{Text: text, Quoted: token.IsNeedQuoted(text) || misread.MatchString(text)}
}

// Texts is a list of a user's texts.
func Texts(texts ...string) *Node { return List(list.Map(texts, Text)...) }

// Plain is an amount or a word of our own, and never a user's text.
func Plain(value any) *Node { return &Node{Text: fmt.Sprint(value)} }

// Plainf formats a Plain.
func Plainf(format string, args ...any) *Node { return Plain(fmt.Sprintf(format, args...)) }

// Verbatim is a line of YAML or JSON that keeps its spelling. What cannot be read stays text.
func Verbatim(line string) *Node {
	n, problems := Read(line)
	if len(problems) > 0 {
		n = Text(line)
	}
	n.spelling = line
	return n
}

// List is written on one line.
func List(items ...*Node) *Node { return &Node{Kind: ListKind, Items: items} }

// BlockList has a line for each item.
func BlockList(items ...*Node) *Node { return &Node{Kind: ListKind, Items: items, Block: true} }

// Map is written on one line.
func Map() *Node { return &Node{Kind: MapKind} }

// BlockMap has a line for each entry.
func BlockMap() *Node { return &Node{Kind: MapKind, Block: true} }

// Add appends a copy of a value to a map, and returns the map.
func (n *Node) Add(name string, value *Node) *Node { return n.AddEntry(Text(name), value) }

// AddEntry is Add for a key that need not be text.
func (n *Node) AddEntry(key, value *Node) *Node {
	n.Entries = append(n.Entries, Entry{key, value.Labelled(key.Text), n.remarks})
	n.remarks = nil
	return n
}

// AddSection is Add after a blank line.
func (n *Node) AddSection(name string, value *Node) *Node { return n.Remark("").Add(name, value) }

// Remark appends lines of comment to a block map, and returns the map. An empty one is a blank line.
func (n *Node) Remark(lines ...string) *Node {
	n.remarks = append(n.remarks, lines...)
	return n
}

// Comment puts a comment beside a value of a block, and returns the value.
func (n *Node) Comment(comment string) *Node {
	n.comment = comment
	return n
}
