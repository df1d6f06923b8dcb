// Package cosmos holds the service's rules, once, for both the model and the governor: how values hash, where ranges
// lie, what requests cost and when a partition refuses them. It does no I/O and has no clock of its own.
// docs/model.md says which rules Microsoft documents and which are our assumptions.
package cosmos

import (
	"cmp"
	"encoding/json"
	"math"
	"strconv"
)

// Kind is a value's JSON type. The constants are the type bytes that the service hashes.
type Kind uint8

// The kinds of value. Missing is a field that an item lacks, which differs from null.
const (
	Missing Kind = 0x00
	Null    Kind = 0x01
	False   Kind = 0x02
	True    Kind = 0x03
	Number  Kind = 0x05
	String  Kind = 0x08
)

// Value is a field's value. The zero Value is missing.
type Value struct {
	Kind Kind
	Num  float64
	Str  string
}

// Text returns a string value.
func Text(s string) Value { return Value{Kind: String, Str: s} }

// Num returns a number value.
func Num(n float64) Value { return Value{Kind: Number, Num: n} }

// Compare puts values in the order of an ORDER BY.
func (v Value) Compare(other Value) int {
	return cmp.Or(cmp.Compare(v.Kind, other.Kind), cmp.Compare(v.Num, other.Num), cmp.Compare(v.Str, other.Str))
}

// AppendText appends the value as a key template spells it. A missing value adds nothing.
func (v Value) AppendText(dst []byte) []byte {
	switch v.Kind {
	case String:
		return append(dst, v.Str...)
	case Number:
		return strconv.AppendFloat(dst, v.Num, 'f', -1, 64)
	case Missing:
		return dst
	default:
		return append(dst, v.JSON()...)
	}
}

// JSON is the value as the key header writes it, where {} stands for a missing one.
func (v Value) JSON() string {
	switch v.Kind {
	case Null:
		return "null"
	case False:
		return "false"
	case True:
		return "true"
	case Number:
		return string(v.AppendText(nil))
	case String:
		quoted, _ := json.Marshal(v.Str) // a string always marshals
		return string(quoted)
	default:
		return "{}"
	}
}

// ValueOfJSON is the reverse of JSON. Whatever is no scalar counts as missing, as it does in a key.
func ValueOfJSON(text string) Value {
	var parsed any = struct{}{}
	_ = json.Unmarshal([]byte(text), &parsed) // text that is not JSON leaves it as it is
	return ValueOf(parsed)
}

// ValueOf is ValueOfJSON for JSON that has been parsed.
func ValueOf(parsed any) Value {
	switch parsed := parsed.(type) {
	case nil:
		return Value{Kind: Null}
	case bool:
		if parsed {
			return Value{Kind: True}
		}
		return Value{Kind: False}
	case float64:
		if math.IsInf(parsed, 0) {
			return Value{} // SQL can spell such a number, and JSON cannot
		}
		return Num(parsed)
	case string:
		return Text(parsed)
	default:
		return Value{}
	}
}
