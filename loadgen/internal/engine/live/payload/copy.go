package payload

import (
	"encoding/json"
	"errors"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

// Document is an item as a server returned it, without what the server added.
type Document map[string]json.RawMessage

// Address identifies an item within its container. Key is the key header.
type Address struct{ Key, ID string }

var errNotAnItem = errors.New("the server returned a document that is not an object with an id")

// ParseDocument reads one document of a page.
func ParseDocument(text []byte) (Document, error) {
	var d Document
	if json.Unmarshal(text, &d) != nil || d.valueAt([]string{"id"}).Kind != cosmos.String {
		return nil, errNotAnItem
	}
	for _, name := range cosmos.ServiceProperties {
		delete(d, name)
	}
	return d, nil
}

// JSON spells the document.
func (d Document) JSON() []byte {
	text, _ := json.Marshal(d) // its values were read as JSON
	return text
}

func (d Document) valueAt(path []string) cosmos.Value {
	text, found := d[path[0]]
	switch {
	case !found:
		return cosmos.Value{}
	case len(path) == 1:
		return cosmos.ValueOfJSON(string(text))
	}
	var nested Document
	_ = json.Unmarshal(text, &nested) // what is no object has no properties
	return nested.valueAt(path[1:])
}

// KeyOf returns the key value that a document has in the writer's container.
func (w *Writer) KeyOf(d Document) []cosmos.Value {
	return list.Map(w.key.Levels, func(level scenario.Level) cosmos.Value { return d.valueAt(level.Property) })
}

// AddressOf returns where a document lies in the writer's container.
func (w *Writer) AddressOf(d Document) Address {
	return Address{KeyHeader(w.KeyOf(d)), d.valueAt([]string{"id"}).Str}
}

// Revision is that of the document's last write.
func (w *Writer) Revision(d Document) uint64 {
	var filler struct{ Revision uint64 }
	_ = json.Unmarshal(d[w.filler], &filler) // a sample that is never updated has none
	return filler.Revision
}

// Rekey replaces the properties that were computed for another container's key by those of the given key value.
func (w *Writer) Rekey(d Document, from *Writer, key []cosmos.Value) {
	for i := range from.key.Levels {
		if level := &from.key.Levels[i]; level.Computed() {
			delete(d, level.Property[0])
		}
	}
	for i := range w.key.Levels {
		if level := &w.key.Levels[i]; level.Computed() && key[i].Kind != cosmos.Missing {
			d[level.Property[0]] = raw(key[i])
		}
	}
}
