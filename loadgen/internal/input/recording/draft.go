package recording

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
	"cosmos-loadgen/loadgen/internal/input/keytext"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

const (
	// growthGuess is how many values production is guessed to have for each of a test's.
	growthGuess = 1000
	// fewValues is the most that a field such as a status is taken to have.
	fewValues   = 8
	mostKeys    = 6
	mostIDs     = 20
	storedGuess = "10M"
)

var namedLikeID = regexp.MustCompile(`(?:[a-z0-9](?:Id|ID|Key)|(?i:[_.-](?:id|key)|^pk))$`)

// draft is a scenario that is being written.
type draft struct {
	*Summary
	// key holds the field of each level of the container's key, and modelled all that the scenario declares.
	key, modelled []string
	// typeNames is empty unless every item has one of a few values under "type".
	typeNames []string
	names     map[*operation]string
}

// Scenario writes the application's operations, SQL and shapes as a scenario. It takes no size, skew or rate from
// the recording: those are guesses, and are marked.
func (s *Summary) Scenario() string {
	d := &draft{Summary: s, key: list.Map(s.key, fieldOfPath)}
	if s.types[""] == nil && len(s.types) > 1 && len(s.types) <= mostTypes {
		d.typeNames = slices.Sorted(maps.Keys(s.types))
	}
	d.chooseFields()
	if slices.ContainsFunc(s.operations, d.fitsNoType) {
		d.typeNames, d.modelled = nil, nil
		d.chooseFields()
	}
	root := document.BlockMap().Remark(
		fmt.Sprintf("Fitted to %s, %s of a test run. Its operations, SQL and shapes are the application's.",
			format.Printable(filepath.Base(s.Path)), format.Quantity(s.Rows, "row")),
		"A test has few users and no skew, so each line marked SCALE UP is our guess. Put in production's figure,",
		"and strike the setting from guessed.")
	root.Add("description", document.Text("What the application asked of "+s.Container+", at a guessed scale."))
	guessed := []string{
		"load", "items.existing", "items.fields", "items.size", "operations", "operations.knows",
		"container.partitions",
	}
	root.Remark(note.Sentences(s.Lacks())...)
	if s.LacksMuch() {
		guessed = append(guessed, result.MissingOperations)
		root.Remark("There is no verdict until you add them below, and strike " + result.MissingOperations + ".")
	}
	root.Add("guessed", document.Texts(guessed...))
	// The guessed load may fit in one partition, where a key that makes every query fan out looks as good as any.
	container := document.Verbatim("{mode: auto, throughput: auto, partitions: 4}")
	root.AddSection("container", container.Comment("SCALE UP: the fewest partitions; keys differ little on one"))
	root.AddSection("items", d.items())
	d.addOperations(root)
	day := document.Verbatim("{name: day, for: 24h, rate: 1000, curve: office}")
	root.AddSection("load", document.BlockList(day.Comment("SCALE UP: operations a second in the busiest hour")))
	root.AddSection("keys", d.keys())
	return document.Layout{}.Write(root)
}

// fieldOfPath is empty for a path that no field can stand for.
func fieldOfPath(text string) string {
	path, _ := sql.ParsePath(text)
	return fieldAt(path)
}

func fieldAt(path sql.Path) string {
	names := Properties(path)
	if slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, ".") }) {
		return ""
	}
	return strings.Join(names, ".")
}

// chooseFields keeps those that could make a key or that an operation uses. The others count only in the size.
func (d *draft) chooseFields() {
	var used []string
	for _, op := range d.operations {
		used = append(used, list.Map(op.Changes, fieldOfPath)...)
		if q, err := sql.Parse(op.SQL); err == nil {
			used = append(used, list.Map(q.Paths(), fieldAt)...)
		}
	}
	ids := list.Where(slices.Sorted(maps.Keys(d.fields)), namedLikeID.MatchString)
	for _, name := range slices.Concat(d.key, list.First(ids, mostIDs), used) {
		builtIn := name == "id" || name == "type" && d.typeNames != nil
		known := d.fields[name] != nil || name != "" && slices.Contains(d.key, name)
		if known && !builtIn && !slices.Contains(d.modelled, name) && len(d.modelled) < scenario.MaxFields {
			d.modelled = append(d.modelled, name)
		}
	}
}

// fitsNoType marks a query whose fields no one type has had in the test. A scenario with types would refuse it.
func (d *draft) fitsNoType(op *operation) bool {
	q, err := sql.Parse(op.SQL)
	if err != nil || d.typeNames == nil {
		return false
	}
	used := d.fieldsOf("", list.Map(q.FilterPaths(), fieldAt))
	return !slices.ContainsFunc(d.typeNames, func(name string) bool { return len(d.fieldsOf(name, used)) == len(used) })
}

// identifies reports whether a field names users, tenants or the like, of which a test has far too few.
func (d *draft) identifies(name string) bool {
	return namedLikeID.MatchString(name) || slices.Contains(d.key, name)
}

func (d *draft) items() *document.Node {
	whole := d.whole()
	n := document.BlockMap().Add("existing", document.Plain(storedGuess).Comment("SCALE UP: items stored"))
	if whole.items > 0 {
		size := document.Plainf("%dB", whole.bytes/whole.items)
		n.Add("size", size.Comment("SCALE UP if real documents are fuller than the test's"))
		n.Add("indexed", document.Plain(whole.indexed/whole.items))
	}
	if d.typeNames == nil {
		d.addNaturalID(n, whole)
	}
	fields := document.BlockMap()
	for _, name := range d.modelled {
		fields.Add(name, d.field(name, whole))
	}
	if len(d.modelled) > 0 {
		fields.Comment("name your largest values, as in hot: {contoso: 30%}, and link fields with within or from")
	}
	n.Add("fields", fields)
	if d.typeNames != nil {
		n.Add("types", d.itemTypes().Comment("SCALE UP: each type's share of the stored items"))
	}
	return n
}

func (d *draft) itemTypes() *document.Node {
	types := document.BlockMap()
	shares := percentages(list.Map(d.typeNames, func(name string) int { return d.types[name].items }))
	for i, name := range d.typeNames {
		t := d.types[name]
		n := document.Map().Add("share", shares[i])
		n.Add("size", document.Plainf("%dB", t.bytes/t.items))
		n.Add("indexed", document.Plain(t.indexed/t.items))
		n.Add("has", document.Texts(d.fieldsOf(name, d.modelled)...))
		d.addNaturalID(n, t)
		types.Add(name, n)
	}
	return types
}

// fieldsOf keeps the fields that the scenario declares and that a type has. Without a type any will do.
func (d *draft) fieldsOf(typeName string, names []string) []string {
	t := d.types[typeName]
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return !slices.Contains(d.modelled, name) || d.typeNames != nil && t != nil && t.has[name] == 0
	})
}

// addNaturalID adds the template of a field that is the id in every item, if there is one.
func (d *draft) addNaturalID(n *document.Node, t *itemType) {
	for _, name := range d.modelled {
		if t.items > 0 && t.isID[name] == t.items && d.identifies(name) {
			n.Add("id", document.Text("{"+name+"}"))
			return
		}
	}
}

func (d *draft) field(name string, whole *itemType) *document.Node {
	f := cmp.Or(d.fields[name], &field{})
	n := document.Map()
	switch distinct := len(f.values); {
	case f.items > 0 && f.dated == f.items && !d.identifies(name):
		n.Add("time", document.Plain(true))
	case distinct <= fewValues && 2*distinct <= f.items && !d.identifies(name):
		var values []string
		for value := range f.values {
			text, _ := json.Marshal(value) // it came from JSON
			values = append(values, string(text))
		}
		slices.Sort(values)
		n.Add("values", document.List(list.Map(values, document.Verbatim)...))
		n.Comment("SCALE UP: give their real shares")
	default:
		n.Add("distinct", document.Plain(max(1, distinct)*growthGuess)).Add("zipf", document.Plain(0.8))
		n.Comment("SCALE UP: the test had " + format.Quantity(distinct, "value"))
	}
	if d.typeNames == nil && f.items > 0 && f.items < whole.items {
		n.Add("missing", percentages([]int{whole.items - f.items, f.items})[0])
	}
	return n
}

func (d *draft) keys() *document.Node {
	n := document.BlockMap()
	add := func(fields []string, comment string) {
		if name := keytext.Name(strings.Join(fields, "-")); n.Get(name) == nil {
			n.Add(name, document.Verbatim(keytext.Hierarchy(fields...)).Comment(comment))
		}
	}
	if len(d.key) > 0 && !slices.Contains(d.key, "") {
		add(d.key, "the container's own")
	}
	for _, name := range d.modelled {
		if d.identifies(name) && len(n.Entries) < mostKeys {
			add([]string{name}, "")
		}
	}
	add([]string{"id"}, "")
	return n
}

// percentages add up to exactly 100%, and give every count that is not 0 a share.
func percentages(counts []int) []*document.Node {
	const whole = 10_000
	total := list.Total(counts)
	parts, left := make([]float64, len(counts)), float64(whole)
	for i, count := range counts {
		parts[i] = max(float64(min(1, count)), math.Round(whole*float64(count)/float64(total)))
		left -= parts[i]
	}
	parts[slices.Index(counts, slices.Max(counts))] += left
	return list.Map(parts, func(part float64) *document.Node { return document.Plainf("%g%%", part/100) })
}
