package document

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	yamlparser "github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

// The limits on a document.
const (
	maxNesting = 32
	// MaxNodes counts with aliases expanded, since those let a few lines hold billions.
	MaxNodes = 200_000
)

// Problem is one thing wrong with a document.
type Problem struct {
	Line  int
	Cause string
}

// Read returns a document's root, without its comments. The root is nil if the problems leave nothing to go on with.
func Read(text string) (*Node, []Problem) {
	r := reader{anchors: map[string]ast.Node{}}
	root := r.read(text)
	return root, r.problems
}

type reader struct {
	problems  []Problem
	anchors   map[string]ast.Node
	nodes     int
	abandoned bool
}

func (r *reader) fail(line int, format string, args ...any) {
	r.problems = append(r.problems, Problem{line, fmt.Sprintf(format, args...)})
}

func (r *reader) read(text string) *Node {
	tokens := lexer.Tokenize(text)
	if line := tooDeepAt(tokens); line > 0 {
		r.fail(line, "nested more than %d deep", maxNesting)
		return nil
	}
	file, err := yamlparser.Parse(tokens, 0, yamlparser.AllowDuplicateMapKey())
	if err != nil {
		r.failSyntax(text, err)
		return nil
	}
	documents := slices.DeleteFunc(file.Docs, func(d *ast.DocumentNode) bool {
		return d.Body == nil || d.Body.Type() == ast.DirectiveType
	})
	switch len(documents) {
	case 0:
		r.fail(1, "the file is empty")
		return nil
	case 1:
	default:
		r.fail(lineOf(documents[1].Body), "a second YAML document starts here; a file holds one scenario")
		return nil
	}
	root := r.build(documents[0].Body, "the scenario", 0)
	if r.abandoned {
		return nil
	}
	return root
}

// tooDeepAt finds runaway nesting before the YAML parser recurses into it.
func tooDeepAt(tokens token.Tokens) (line int) {
	brackets := 0
	inline := 0
	current := 0
	for _, t := range tokens {
		if t.Position.Line != current {
			current = t.Position.Line
			inline = 0
		}
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType, token.TagType:
			inline++
		}
		if brackets+inline > maxNesting {
			return current
		}
	}
	return 0
}

var unquotedTemplate = regexp.MustCompile(`:\s+[^"'#]*\{[\w.]+(\([^)]*\))?\}`)

func (r *reader) failSyntax(text string, err error) {
	line, cause := 1, err.Error()
	var syntax yaml.Error
	if errors.As(err, &syntax) && syntax.GetToken() != nil {
		line = syntax.GetToken().Position.Line
		cause = syntax.GetMessage()
	}
	if lines := strings.Split(text, "\n"); line >= 1 && line <= len(lines) {
		source := lines[line-1]
		switch indent := source[:len(source)-len(strings.TrimLeft(source, " \t\u00a0"))]; {
		case strings.ContainsAny(indent, "\t\u00a0"):
			cause = "this line is indented with a tab or a no-break space; YAML takes only plain spaces"
		case strings.Contains(source, ":\u00a0"):
			cause = "a no-break space follows a colon on this line; YAML takes only plain spaces"
		case strings.ContainsAny(source, "“”‘’"):
			cause += `; use straight quotes ("), not curly ones`
		case unquotedTemplate.MatchString(source):
			cause += `; put a template in quotes, as in "{tenantId}_{userId}"`
		}
	}
	r.fail(line, "not valid YAML: %s", cause)
}

func lineOf(n ast.Node) int {
	if t := n.GetToken(); t != nil && t.Position != nil {
		return t.Position.Line
	}
	return 1
}

func (r *reader) abandon(n *Node, format string, args ...any) {
	if !r.abandoned {
		r.fail(n.Line, format, args...)
	}
	r.abandoned = true
}

func (r *reader) build(source ast.Node, label string, depth int) *Node {
	if source == nil {
		return &Node{Line: 1, Label: label}
	}
	n := &Node{Line: lineOf(source), Label: label}
	r.nodes++
	if r.nodes > MaxNodes || depth > maxNesting {
		r.abandon(n, "with its aliases expanded, the file has over %d values or is nested more than %d deep",
			MaxNodes, maxNesting)
	}
	if r.abandoned {
		return n
	}
	switch source := source.(type) {
	case *ast.AnchorNode:
		r.anchors[source.Name.GetToken().Value] = source.Value
		return r.build(source.Value, label, depth+1)
	case *ast.AliasNode:
		name := source.Value.GetToken().Value
		if r.anchors[name] == nil {
			r.abandon(n, "no anchor is named &%s", name)
		}
		return r.build(r.anchors[name], label, depth+1)
	case *ast.TagNode:
		n = r.build(source.Value, label, depth+1)
		n.Quoted = n.Quoted || source.Start.Value == "!!str"
	case *ast.MappingKeyNode:
		return r.build(source.Value, label, depth+1)
	case *ast.SequenceNode:
		n.Kind = ListKind
		n.Block = !source.IsFlowStyle
		for _, item := range source.Values {
			n.Items = append(n.Items, r.build(item, label, depth+1))
		}
	case *ast.MappingNode:
		n.Block = !source.IsFlowStyle
		r.buildMap(n, source.Values, depth+1)
	case *ast.MappingValueNode:
		r.buildMap(n, []*ast.MappingValueNode{source}, depth+1)
	case *ast.LiteralNode:
		n.Text = source.Value.Value
		n.Column = math.MaxInt // the text starts on the next line
		n.Quoted = true
	default:
		if t := source.GetToken(); t.Type != token.ImplicitNullType {
			n.Text = t.Value
			n.Column = t.Position.Column
			n.Quoted = t.Type == token.SingleQuoteType || t.Type == token.DoubleQuoteType
		}
	}
	return n
}

var (
	endsInDigit     = regexp.MustCompile(`\d$`)
	startsWithDigit = regexp.MustCompile(`^\d`)
)

func (r *reader) buildMap(n *Node, pairs []*ast.MappingValueNode, depth int) {
	n.Kind = MapKind
	var inherited []Entry
	firstLine := map[any]int{}
	for place, pair := range pairs {
		key := r.build(pair.Key, n.Label, depth)
		value := r.build(pair.Value, key.Text, depth)
		if r.abandoned {
			return
		}
		if value.Kind != ScalarKind || value.IsBlank() {
			value.Line = key.Line
		}
		key.place = place
		identity := key.Value()
		switch last := len(n.Entries) - 1; {
		case pair.Key.IsMergeKey():
			for _, parent := range append(value.Items, value) {
				for _, e := range parent.Entries {
					e.Key = new(*e.Key)
					e.Key.place = place
					inherited = append(inherited, e)
				}
			}
		case last >= 0 && value.IsBlank() && startsWithDigit.MatchString(key.Text) &&
			endsInDigit.MatchString(n.Entries[last].Value.Text):
			number := n.Entries[last].Value
			number.Text += "," + key.Text
			r.fail(key.Line,
				"inside braces YAML splits %s at its comma; leave the comma out, or put the number in quotes",
				number.Text)
		case firstLine[identity] > 0:
			n.Partial = true
			r.fail(key.Line, "%q is given twice, first on line %d", key.Text, firstLine[identity])
		default:
			firstLine[identity] = key.Line
			n.Entries = append(n.Entries, Entry{Key: key, Value: value})
		}
	}
	for _, e := range inherited {
		if identity := e.Key.Value(); firstLine[identity] == 0 {
			firstLine[identity] = e.Key.Line
			n.Entries = append(n.Entries, e)
		}
	}
}
