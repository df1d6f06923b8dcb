package recording

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos/sql"
	"cosmos-loadgen/loadgen/internal/input/keytext"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

func (d *draft) addOperations(root *document.Node) {
	operations, dropped := d.chooseOperations()
	d.names = map[*operation]string{}
	taken := map[string]bool{}
	for _, op := range operations {
		name := keytext.Numbered(d.nameOf(op), func(name string) bool { return taken[name] })
		d.names[op], taken[name] = name, true
	}
	root.Remark("", "SCALE UP: the shares are the test's mix. knows lists only what a request named; add what else",
		"its caller has, or every other key is charged for finding the item first.")
	if dropped > 0 {
		root.Remark(fmt.Sprintf("The %d rarest operations are left out, since a scenario holds %d.",
			dropped, scenario.MaxOperations))
	}
	all := document.BlockMap()
	shares := percentages(list.Map(operations, func(op *operation) int { return op.count }))
	for i, op := range operations {
		n := document.Map()
		if op.count > 0 {
			n.Add("share", shares[i])
		}
		n = n.Over(d.settingsOf(op))
		if op.returnsAllItFinds() {
			n.Add("matches", document.Plain(max(1, op.Results))).Comment("SCALE UP: matches is the test's largest page")
		}
		all.Add(d.names[op], n)
	}
	root.Add("operations", all)
}

// returnsAllItFinds marks a query that would read millions of the guessed items, and so decide the verdict alone.
func (op *operation) returnsAllItFinds() bool {
	q, err := sql.Parse(op.SQL)
	limited := err == nil && !op.mixed && (q.Top != nil || q.Limit != nil || q.Aggregates != nil)
	return op.Kind == scenario.Query && !limited
}

// chooseOperations keeps the commonest, with their steps.
func (d *draft) chooseOperations() (kept []*operation, dropped int) {
	sent := list.Where(d.operations, func(op *operation) bool { return op.count > 0 })
	slices.SortStableFunc(sent, func(a, b *operation) int { return b.count - a.count })
	for _, op := range sent {
		more := slices.Clone(kept)
		for _, needed := range append([]*operation{op}, op.steps...) {
			if !slices.Contains(more, needed) && (needed == op || !op.onlyCreates()) {
				more = append(more, needed)
			}
		}
		if len(more) <= scenario.MaxOperations {
			kept = more
		} else {
			dropped++
		}
	}
	return kept, dropped
}

// onlyCreates marks a batch that needs no steps.
func (op *operation) onlyCreates() bool {
	return len(slices.Compact(slices.Clone(op.steps))) == 1 && op.steps[0].Kind == scenario.Create
}

func (d *draft) typeName(op *operation) string {
	if slices.Contains(d.typeNames, op.itemType) {
		return op.itemType
	}
	return ""
}

func (d *draft) nameOf(op *operation) string {
	if op.Kind != scenario.Batch {
		return keytext.Name(strings.Join(list.NonEmpty(op.Operation, d.typeName(op)), "-"))
	}
	const mostWords = 3
	words := slices.Compact(list.Map(op.steps, d.nameOf))
	return "batch-" + strings.Join(list.First(words, mostWords), "-")
}

func (d *draft) settingsOf(op *operation) *document.Node {
	n := document.Map().Add("kind", document.Plain(op.Kind))
	typeName := d.typeName(op)
	if op.onlyCreates() {
		typeName = d.typeName(op.steps[0])
	}
	if typeName != "" {
		n.Add("type", document.Text(typeName))
	}
	switch op.Kind {
	case scenario.Read, scenario.Delete, scenario.Patch:
		n.Add("knows", document.Texts(append([]string{"id"}, d.fieldsOf(typeName, d.key)...)...))
		if changed := d.fieldsOf(typeName, list.Map(op.Changes, fieldOfPath)); len(changed) > 0 {
			n.Add("changes", document.Texts(changed...))
		}
	case scenario.Upsert:
		n.Add("new", percentages([]int{op.inserts, op.rows - op.inserts})[0])
	case scenario.Batch:
		d.addBatchSettings(n, op)
	case scenario.Query:
		if text := d.sqlOf(op); text != "" {
			n = document.Map().Add("sql", document.Text(text))
		}
		if op.Page > 0 {
			n.Add("page", document.Plain(op.Page))
		}
	}
	return n
}

func (d *draft) addBatchSettings(n *document.Node, op *operation) {
	if op.onlyCreates() {
		n.Add("count", document.List(document.Plain(op.least), document.Plain(op.most)))
	} else {
		n.Add("steps", document.Texts(list.Map(op.steps, func(step *operation) string { return d.names[step] })...))
	}
	// That a test's items share a status says nothing of production's.
	same := slices.DeleteFunc(d.fieldsOf("", op.same), func(name string) bool { return !d.identifies(name) })
	if len(same) > 0 {
		n.Add("same", document.Texts(same...))
	}
}

// sqlOf is the application's text, or empty if it has no one text. A test's own ids become parameters, or all of
// production's queries would go to them. A key that the caller named beside the text becomes a filter, which it is.
func (d *draft) sqlOf(op *operation) string {
	usual := op.usualText()
	first, err := sql.Parse(usual.text)
	if err != nil || op.mixed || len(first.Filter) == 0 {
		return ""
	}
	ids := d.idsIn(first)
	text := replaceLiterals(usual.text, func(i int, literal string) string {
		if usual.varies[i] || ids[strings.Trim(literal, `'"`)] {
			return fmt.Sprint("@value", i+1)
		}
		return literal
	})
	q, err := sql.Parse(text)
	if err != nil {
		q = first
	}
	for i, level := range op.Key[:min(max(0, op.Within), len(op.Key))] {
		path, _ := sql.ParsePath(level)
		if filtersOn(q, path) {
			continue
		}
		if narrowed, err := q.WithFilter(path, fmt.Sprint("@partitionKey", i+1)); err == nil {
			q = narrowed
		}
	}
	return q.Text
}

// idsIn returns the literals that a query compares with the id, or with a field like one.
func (d *draft) idsIn(q *sql.Query) map[string]bool {
	ids := map[string]bool{}
	for _, alternative := range q.Filter {
		for _, equality := range alternative.Equal {
			name := fieldAt(equality.Path)
			for _, operand := range equality.OneOf {
				if value, ok := operand.Value(nil); ok && (name == "id" || d.identifies(name)) {
					text, _ := json.Marshal(value) // the parser's values are those of JSON
					ids[strings.Trim(string(text), `"`)], ids[fmt.Sprint(value)] = true, true
				}
			}
		}
	}
	return ids
}

func filtersOn(q *sql.Query, path sql.Path) bool {
	return !slices.ContainsFunc(q.Filter, func(a sql.Alternative) bool {
		return !slices.ContainsFunc(a.Equal, func(e sql.Equality) bool { return e.Path == path })
	})
}

// WithIDsAsParameters takes a query's literal ids for examples, since not all of its calls would go to them.
func WithIDsAsParameters(q *sql.Query) *sql.Query {
	op := &operation{Request: Request{SQL: q.Text}, rows: 1, texts: map[int]*queryText{}}
	op.addText(q.Text)
	general, err := sql.Parse(new(draft).sqlOf(op))
	if err != nil {
		return q
	}
	return general
}
