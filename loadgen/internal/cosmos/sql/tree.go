package sql

import (
	"slices"
	"strconv"
	"strings"

	"cosmos-loadgen/internal/list"
)

type kind int

const (
	opaque kind = iota // an expression of which only the arguments are known
	literal
	parameter
	reference // a place in the item
	member    // args[0], then each of the other args as a property or an index
	array
	object // operators holds the fields' names
	function
	arithmetic // args, with operators between them, from left to right
	comparison // name is =, !=, <, <=, >, >=, IN, BETWEEN or LIKE
	not
	and
	or
	exists // a subquery, with the conditions on its rows as args
)

// A node is an expression, with its aliases resolved to paths.
type node struct {
	kind      kind
	name      string
	value     any
	path      Path
	operators []string
	args      []*node
	fields    map[string]*node // the known columns of a subquery's row
	onItem    bool             // whether the value depends on the item
}

func branch(k kind, name string, args ...*node) *node {
	onItem := slices.ContainsFunc(args, func(n *node) bool { return n.onItem })
	return &node{kind: k, name: name, args: args, onItem: onItem}
}

func constant(value any) *node { return &node{kind: literal, value: value} }
func place(path Path) *node    { return &node{kind: reference, path: path, onItem: true} }
func unknown() *node           { return &node{kind: opaque, onItem: true} }

// joined is the one node of a list of one, and otherwise a branch over the list.
func joined(k kind, operators []string, args []*node) *node {
	if len(args) == 1 {
		return args[0]
	}
	n := branch(k, "", args...)
	n.operators = operators
	return n
}

func (n *node) walk(visit func(*node)) {
	visit(n)
	for _, arg := range n.args {
		arg.walk(visit)
	}
}

// paths lists the places in the item that n reads.
func (n *node) paths() []Path {
	var paths []Path
	n.walk(func(inner *node) {
		if inner.kind == reference {
			paths = append(paths, inner.path)
		}
	})
	return list.Distinct(paths)
}

// isMembership says whether n asks if a place in the item holds one of a given array's values.
func (n *node) isMembership() bool {
	return n.kind == function && strings.TrimPrefix(n.name, "_TRY_") == "ARRAY_CONTAINS" &&
		len(n.args) >= 2 && !n.args[0].onItem && n.args[1].kind == reference
}

func (s *scope) expression(e *expression) *node {
	n := joined(opaque, nil, list.Map(e.Coalesced, s.disjunction))
	if e.Then == nil {
		return n
	}
	return branch(opaque, "", n, s.expression(e.Then), s.expression(e.Else))
}

func (s *scope) disjunction(d *disjunction) *node {
	return joined(or, nil, list.Map(d.Terms, s.conjunction))
}
func (s *scope) conjunction(c *conjunction) *node {
	return joined(and, nil, list.Map(c.Terms, s.predicate))
}

func (s *scope) sum(e *sum) *node {
	return joined(arithmetic, e.Operators, list.Map(append([]*product{e.First}, e.Rest...), s.product))
}

func (s *scope) product(e *product) *node {
	return joined(arithmetic, e.Operators, list.Map(append([]*factor{e.First}, e.Rest...), s.factor))
}

func (s *scope) predicate(p *predicate) *node {
	sides := list.Map(append([]*sum{p.Left}, p.Right...), s.sum)
	n := joined(opaque, nil, sides)
	if len(sides) == 2 {
		n = s.compare(p.Operators[0], sides...)
	}
	switch {
	case p.In != nil:
		n = s.compare("IN", append([]*node{n}, list.Map(p.In, s.expression)...)...)
	case p.Between != nil:
		n = s.between(n, s.sum(p.Between[0]), s.sum(p.Between[1]))
	case p.Like != nil:
		n = s.compare("LIKE", n, s.sum(p.Like))
		if p.Escape != "" {
			n.value = unquote(p.Escape)
		}
	}
	if p.Not {
		return branch(not, "", n)
	}
	return n
}

func (s *scope) between(subject, low, high *node) *node {
	if len(subject.args) > 0 {
		// A subtree that stood in both comparisons would double the work at each level of nesting.
		return s.compare("BETWEEN", subject, low, high)
	}
	return branch(and, "", s.compare(">=", subject, low), s.compare("<=", subject, high))
}

var mirrored = map[string]string{"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}

// compare puts the item's side first.
func (s *scope) compare(operator string, args ...*node) *node {
	if operator == "<>" {
		operator = "!="
	}
	if mirror, ok := mirrored[operator]; ok && !args[0].onItem && args[1].onItem {
		operator, args = mirror, []*node{args[1], args[0]}
	}
	s.noteCompared(operator, args[0], args[1:]...)
	return branch(comparison, operator, args...)
}

func (s *scope) factor(f *factor) *node {
	n := s.steps(s.primary(f.Primary), f.Steps)
	if len(f.Prefixes) == 0 {
		return n
	}
	switch strings.ToUpper(strings.Join(f.Prefixes, " ")) {
	case "NOT":
		return branch(not, "", n)
	case "-", "+":
		return joined(arithmetic, f.Prefixes, []*node{constant(0.0), n})
	}
	return branch(opaque, "", n)
}

func (s *scope) steps(n *node, steps []*step) *node {
	keys := list.Map(steps, func(st *step) *node {
		if st.Index != nil {
			return s.expression(st.Index)
		}
		return constant(st.Name)
	})
	for ; len(keys) > 0; keys = keys[1:] {
		inner := n.child(keys[0].value)
		if keys[0].kind != literal || inner == nil {
			return branch(member, "", append([]*node{n}, keys...)...)
		}
		n = inner
	}
	return n
}

// maxPath is far beyond any real path, and keeps a long chain of steps from taking quadratic time.
const maxPath = 4096

// child is the property or element of n, or nil where the text does not tell it.
func (n *node) child(key any) *node {
	if len(n.path) > maxPath {
		return nil
	}
	switch key := key.(type) {
	case string:
		if n.kind == reference {
			return place(n.path.Field(key))
		}
		return n.fields[key]
	case float64:
		if n.kind == reference {
			return place(n.path.Element(int(key)))
		}
	}
	return nil
}

var constants = map[string]any{"TRUE": true, "FALSE": false, "NULL": nil, "UNDEFINED": Undefined{}}

func (s *scope) primary(p *primary) *node {
	switch {
	case p.Number != "":
		return constant(number(p.Number))
	case p.String != "":
		return constant(unquote(p.String))
	case p.Constant != "":
		return constant(constants[strings.ToUpper(p.Constant)])
	case p.Param != "":
		return s.parameter(p.Param)
	case p.Subquery != nil:
		return s.subquery(p.Subquery)
	case p.Call != nil:
		return s.call(p.Call)
	case p.Name != "":
		return s.resolve(p.Name, p.Pos)
	case p.Group != nil:
		return s.expression(p.Group)
	case p.Array:
		return branch(array, "", list.Map(p.Elements, s.expression)...)
	}
	n := branch(object, "", list.Map(p.Fields, func(f *field) *node { return s.expression(f.Value) })...)
	for _, f := range p.Fields {
		name := f.Name
		if name[0] == '"' || name[0] == '\'' {
			name = unquote(name)
		}
		n.operators = append(n.operators, name)
	}
	return n
}

func number(text string) float64 {
	if strings.ContainsAny(text, "xX") {
		text += "p0"
	}
	value, _ := strconv.ParseFloat(text, 64) // the lexer has checked its form, and one too large is infinite
	return value
}

func (s *scope) call(c *call) *node {
	name := strings.ToUpper(c.Name)
	if c.UDF {
		name = "udf." + c.Name
	}
	n := branch(function, name, list.Map(c.Args, s.expression)...)
	s.noteCall(n)
	return n
}
