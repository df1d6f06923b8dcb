package table

import (
	"bytes"
	"slices"
	"strings"

	"cosmos-loadgen/internal/list"

	"github.com/go-json-experiment/json/jsontext"
)

// outline is a JSON value as far as a file's head shows it.
type outline struct {
	kind jsontext.Kind
	// name is the property that holds it, and text the value of a scalar.
	name, text string
	children   []*outline
	bytes      int64
	// cut marks a value that the head, or a syntax error, ends within.
	cut bool
}

// outlineRecords returns the values that follow one another, or stand in an array. lone is set for a single object.
func outlineRecords(head []byte) (records []*outline, lone bool) {
	decoder := jsontext.NewDecoder(bytes.NewReader(head))
	listed := false
	for decoder.PeekKind() != 0 {
		value := readOutline(decoder)
		if value.kind == '[' {
			listed = true
			records = append(records, value.children...)
		} else {
			records = append(records, value)
		}
		if value.cut {
			return records, len(records) == 1 && !listed
		}
	}
	rest := bytes.TrimSpace(head[decoder.InputOffset():])
	return records, len(records) == 1 && !listed && len(rest) == 0
}

func readOutline(decoder *jsontext.Decoder) *outline {
	start := decoder.InputOffset()
	token, err := decoder.ReadToken()
	if err != nil {
		return &outline{cut: true}
	}
	o := &outline{kind: token.Kind()}
	if o.kind != '{' && o.kind != '[' {
		o.text = token.String()
		return o
	}
	for !o.cut && decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		name := ""
		if o.kind == '{' {
			name = readOutline(decoder).text
		}
		child := readOutline(decoder)
		child.name = name
		o.cut = child.cut
		if child.kind != 0 {
			o.children = append(o.children, child)
		}
	}
	if !o.cut {
		_, err = decoder.ReadToken()
		o.cut = err != nil
	}
	o.bytes = decoder.InputOffset() - start
	return o
}

// get follows property names in any letter case, and returns nil where one is absent.
func (o *outline) get(path ...string) *outline {
	for _, name := range path {
		if o == nil {
			return nil
		}
		o = list.Find(o.children, func(child *outline) bool { return strings.EqualFold(child.name, name) })
	}
	return o
}

func (o *outline) is(kind jsontext.Kind) bool { return o != nil && o.kind == kind }

// lists reports whether this is an array that starts with a value of that kind.
func (o *outline) lists(kind jsontext.Kind) bool {
	return o.is('[') && len(o.children) > 0 && o.children[0].kind == kind
}

func (o *outline) contains(inner *outline) bool {
	return o == inner || slices.ContainsFunc(o.children, func(child *outline) bool { return child.contains(inner) })
}
