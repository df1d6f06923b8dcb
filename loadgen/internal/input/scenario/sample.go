package scenario

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"path/filepath"
	"slices"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/table"
)

// sampled is one of the user's own documents, as compact JSON.
type sampled struct {
	text     []byte
	typeName string
}

// beside resolves a file's name against the scenario's folder.
func (p *parser) beside(name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(filepath.Dir(p.file), name)
}

// failInFile reports what is wrong with a file that a setting names, at the file's own lines where it has them.
func (p *parser) failInFile(n *document.Node, err error) {
	if several, ok := errors.AsType[Errors](err); ok {
		p.errs = append(p.errs, several...)
	} else if one, ok := errors.AsType[Error](err); ok {
		p.errs = append(p.errs, one)
	} else if err != nil {
		p.fail(n, "%v", err)
	}
}

func (p *parser) readSample(n *document.Node) []sampled {
	if !p.isScalar(n) {
		return nil
	}
	file, err := table.Read(p.beside(n.Text), table.Options{})
	if err != nil {
		p.failInFile(n, err)
		return nil
	}
	if file.Bytes > MaxSampleBytes {
		p.fail(n, "%s holds over %d MB; a few hundred documents of each type are enough", n.Text, MaxSampleBytes>>20)
		return nil
	}
	rows, err := file.Documents()
	if err != nil {
		p.failInFile(n, err)
		return nil
	}
	var documents []sampled
	for i, row := range rows {
		d := newSampled(row, cmp.Or(p.scenario.Items.Fields[TypeField].Property, "type"))
		if len(d.text) > cosmos.MaxItemBytes {
			p.fail(n, "document %d of %s is over the 2 MB that Cosmos DB allows", i+1, n.Text)
			return nil
		}
		documents = append(documents, d)
		p.named.Write(d.text)
	}
	if len(documents) == 0 {
		p.fail(n, "%s holds no JSON objects", n.Text)
	}
	return documents
}

// newSampled takes a JSON object, which is why nothing here can fail.
func newSampled(object json.RawMessage, typeProperty string) sampled {
	var properties map[string]json.RawMessage
	_ = json.Unmarshal(object, &properties)
	maps.DeleteFunc(properties, func(name string, _ json.RawMessage) bool {
		return slices.Contains(cosmos.ServiceProperties, name)
	})
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(properties)
	typeName := cosmos.ValueOfJSON(string(properties[typeProperty])).AppendText(nil)
	return sampled{bytes.TrimSpace(text.Bytes()), string(typeName)}
}

// shapeType gives a type the size and the indexed values of its documents, unless the scenario states them.
// n is the type's own settings, or nil, and shared is the sample of all the items.
func (p *parser) shapeType(t *Type, items, n *document.Node, shared []sampled) {
	documents := p.readSample(n.Get("sample"))
	stated := func(setting string) bool {
		return n.Get(setting) != nil || items.Get(setting) != nil && n.Get("sample") == nil
	}
	isOfType := func(d sampled) bool { return n == nil || d.typeName == t.Name }
	if n.Get("sample") == nil {
		documents = list.Where(shared, isOfType)
	} else if slices.ContainsFunc(documents, isOfType) {
		documents = list.Where(documents, isOfType) // the file is of a container that has other types too
	}
	if len(shared) > 0 && len(documents) == 0 && !stated("size") {
		p.fail(n, "no document in %s has %q: %q; give %s a sample or a size of its own",
			items.Get("sample").Text, cmp.Or(p.scenario.Items.Fields[TypeField].Property, "type"), t.Name, t.Name)
	}
	total := list.Sum(documents, func(d sampled) int { return len(d.text) })
	kept := min(len(documents), maxSamples)
	for i := range kept {
		t.Samples = append(t.Samples, documents[i*len(documents)/kept].text)
	}
	t.SampleBytes = math.Round(float64(total) / float64(max(1, len(documents))))
	t.SampleSizes = sizeClasses(documents)
	switch {
	case stated("size"):
	case kept > 0:
		t.Bytes = t.SampleBytes
	case p.scenario.Trace != nil && p.scenario.Trace.Size != NoColumn:
		t.SizedByRows = true
	default:
		p.scenario.Note(note.ItemSize.With())
	}
	t.IndexedStated = stated("indexed")
}

// SizeClass is a share of a type's documents that all cost what one of Bytes does.
type SizeClass struct{ Bytes, Share float64 }

func sizeClasses(documents []sampled) (classes []SizeClass) {
	for _, d := range documents {
		bytes := float64(len(d.text))
		costsAlike := func(c SizeClass) bool { return cosmos.CreateRU(c.Bytes, 0) == cosmos.CreateRU(bytes, 0) }
		at := slices.IndexFunc(classes, costsAlike)
		if at < 0 {
			at, classes = len(classes), append(classes, SizeClass{Bytes: bytes})
		}
		classes[at].Share += 1 / float64(len(documents))
	}
	return classes
}

// MeanCharge is what an item of a size costs. Charges rise in steps, so one of its sample's mean size costs the mean of
// the documents' charges, and not the charge of that size.
func (t *Type) MeanCharge(bytes float64, charge func(bytes float64) float64) (ru float64) {
	if len(t.SampleSizes) < 2 || bytes != t.SampleBytes {
		return charge(bytes)
	}
	for _, class := range t.SampleSizes {
		ru += class.Share * charge(class.Bytes)
	}
	return ru
}
