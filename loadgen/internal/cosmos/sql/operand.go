package sql

import (
	"math"
	"strings"
	"time"
)

// Undefined is the value of a property that an item lacks. As a key it also stands for any array or object.
type Undefined struct{}

// Params gives the parameters' values, by their names with the @. Each is as JSON decodes it.
type Params map[string]any

// Operand is what a path is compared with: a literal, a parameter, or an expression of those and the clock.
type Operand struct {
	// Param names the parameter, where the operand is just that.
	Param string
	node  *node
}

func operand(n *node) Operand {
	if n.kind == parameter {
		return Operand{Param: n.name, node: n}
	}
	return Operand{node: n}
}

// Value works the operand out; a literal needs no params. It reports false where a parameter is missing, for the
// clock, and for a function that it does not know.
func (o Operand) Value(params Params) (any, bool) {
	value, ok := o.node.evaluate(params)
	if _, clock := value.(instant); clock || !ok {
		return nil, false
	}
	return value, true
}

// Ago says how long before now the operand lies, if it is worked out from the clock, as
// DateTimeAdd("dd", -7, GetCurrentDateTime()) or GetCurrentTimestamp() / 1000 - 3600 is. A month counts as 30 days,
// and a year as 365.
func (o Operand) Ago(params Params) (time.Duration, bool) {
	value, _ := o.node.evaluate(params)
	at, ok := value.(instant)
	if !ok || !(math.Abs(at.offset) < math.MaxInt64) {
		return 0, false
	}
	return time.Duration(math.Round(-at.offset)), true
}

// An instant is the time of the query plus an offset, written as a number of units, or as text where unit is 0.
// Both are in nanoseconds.
type instant struct{ offset, unit float64 }

const (
	millisecond = float64(time.Millisecond)
	tick        = 100.0
	day         = float64(24 * time.Hour)
)

var clocks = map[string]float64{"GETCURRENTDATETIME": 0, "GETCURRENTTIMESTAMP": millisecond, "GETCURRENTTICKS": tick}

var conversions = map[string]float64{
	"DATETIMETOTIMESTAMP": millisecond, "DATETIMETOTICKS": tick, "TIMESTAMPTODATETIME": 0, "TICKSTODATETIME": 0,
}

var dateParts = map[string]float64{
	"year": 365 * day, "yyyy": 365 * day, "yy": 365 * day,
	"month": 30 * day, "mm": 30 * day, "m": 30 * day,
	"day": day, "dd": day, "d": day,
	"hour": 3600e9, "hh": 3600e9,
	"minute": 60e9, "mi": 60e9, "n": 60e9,
	"second": 1e9, "ss": 1e9, "s": 1e9,
	"millisecond": 1e6, "ms": 1e6, "microsecond": 1e3, "mcs": 1e3, "nanosecond": 1, "ns": 1,
}

func (n *node) evaluate(params Params) (any, bool) {
	switch {
	case n.onItem:
		return nil, false
	case n.kind == literal:
		return n.value, true
	case n.kind == parameter:
		value, given := params[n.name]
		return value, given
	}
	args := make([]any, len(n.args))
	for i, arg := range n.args {
		value, ok := arg.evaluate(params)
		if !ok {
			return nil, false
		}
		args[i] = value
	}
	switch n.kind {
	case array:
		return args, true
	case object:
		fields := map[string]any{}
		for i, name := range n.operators {
			fields[name] = args[i]
		}
		return fields, true
	case member:
		return lookUp(args[0], args[1:])
	case arithmetic:
		value, ok := args[0], true
		for i := 0; ok && i < len(n.operators); i++ {
			value, ok = calculate(value, n.operators[i], args[i+1])
		}
		return value, ok
	case function:
		return apply(n.name, args)
	}
	return nil, false
}

func lookUp(value any, keys []any) (any, bool) {
	for _, key := range keys {
		fields, _ := value.(map[string]any)
		name, _ := key.(string)
		inner, ok := fields[name]
		if !ok {
			return nil, false
		}
		value = inner
	}
	return value, true
}

func calculate(left any, operator string, right any) (any, bool) {
	if operator == "||" {
		return concatenate([]any{left, right})
	}
	y, ok := right.(float64)
	if !ok {
		return nil, false
	}
	switch x := left.(type) {
	case float64:
		result, ok := map[string]float64{"+": x + y, "-": x - y, "*": x * y, "/": x / y}[operator]
		return result, ok
	case instant:
		result, ok := map[string]instant{
			"+": {x.offset + y*x.unit, x.unit}, "-": {x.offset - y*x.unit, x.unit},
			"*": {x.offset, x.unit / y}, "/": {x.offset, x.unit * y},
		}[operator]
		return result, ok && x.unit != 0
	}
	return nil, false
}

// maxString is four times the longest key, and keeps a query from building a huge string.
const maxString = 8 << 10

func concatenate(parts []any) (any, bool) {
	var joined strings.Builder
	for _, part := range parts {
		text, ok := part.(string)
		if !ok || joined.Len()+len(text) > maxString {
			return nil, false
		}
		joined.WriteString(text)
	}
	return joined.String(), true
}

func apply(function string, args []any) (any, bool) {
	if unit, ok := clocks[strings.TrimSuffix(function, "STATIC")]; ok {
		return instant{unit: unit}, true
	}
	if len(args) == 0 {
		return nil, false
	}
	text, isText := args[0].(string)
	at, isInstant := args[len(args)-1].(instant)
	if unit, ok := conversions[function]; ok {
		return instant{at.offset, unit}, isInstant
	}
	switch function {
	case "CONCAT":
		return concatenate(args)
	case "LOWER":
		return strings.ToLower(text), isText
	case "UPPER":
		return strings.ToUpper(text), isText
	case "FLOOR", "CEILING", "ROUND", "TRUNC":
		return at, isInstant
	case "DATETIMEADD":
		part, known := dateParts[strings.ToLower(text)]
		if !known || len(args) != 3 {
			return nil, false
		}
		amount, isNumber := args[1].(float64)
		return instant{offset: at.offset + amount*part}, isInstant && isNumber
	}
	return nil, false
}
