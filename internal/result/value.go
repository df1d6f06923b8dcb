package result

import (
	"encoding/json"
)

// Value is one level of a key value, held as its JSON text so that 1 and "1" stay apart.
// As in Cosmos DB's key header, {} stands for a missing field.
type Value string

// MissingValue is the key value of items that lack the field.
const MissingValue Value = "{}"

// ValuesOf writes down the levels of a key value.
func ValuesOf[Level interface{ JSON() string }](levels ...Level) []Value {
	var written []Value
	for _, level := range levels {
		written = append(written, Value(level.JSON()))
	}
	return written
}

// MarshalJSON writes the value as itself.
func (v Value) MarshalJSON() ([]byte, error) { return []byte(v), nil }

// UnmarshalJSON keeps the value's JSON text.
func (v *Value) UnmarshalJSON(data []byte) error {
	*v = Value(data)
	return nil
}

// String is the value as a person reads it.
func (v Value) String() string {
	if v == MissingValue {
		return "(missing)"
	}
	var text *string
	if json.Unmarshal([]byte(v), &text) != nil || text == nil {
		return string(v)
	}
	if *text == "" {
		return "(empty)"
	}
	return *text
}
