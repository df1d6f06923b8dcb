package payload

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/data/azcosmos"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/server/account"
	"cosmos-loadgen/loadgen/internal/traffic"
)

// Query returns the SQL of a query operation, or of the lookup before a point operation.
func (w *Writer) Query(op *traffic.Op, step *design.Call) *account.Query {
	query := w.statement(op, step)
	query.PageItems = w.PageItems()
	if page := int32(step.Query.Page); page > 0 {
		query.PageItems = min(page, w.mostPageItems())
	}
	return query
}

func (w *Writer) statement(op *traffic.Op, step *design.Call) *account.Query {
	action := &op.Actions[step.Action]
	spec := &w.scenario.Operations[action.Operation]
	if spec.Query.SQL != nil {
		return w.ownStatement(op, step)
	}
	var where filter
	for f := range w.filtered(spec, step).All() {
		value := action.Item.Value(f)
		if f == scenario.IDField {
			value = cosmos.Text(w.idOf(&action.Item))
		}
		where.oneOf(w.fieldSQL[f], value)
	}
	if !NamesOneValue(step) {
		// The query is narrowed to the key values, or the prefixes, that the caller can name.
		for level, values := range step.KeyValues() {
			where.oneOf(w.levelSQL[level], values...)
		}
	}
	if step.Lookup {
		return &account.Query{Text: "SELECT * FROM c" + where.sql(), Parameters: where.parameters}
	}
	q := &spec.Query
	if q.Since != scenario.NoField {
		from := op.Now.Add(-q.Span).Time().Format(traffic.TimeLayout)
		where.terms = append(where.terms, w.fieldSQL[q.Since]+" >= "+where.parameter(cosmos.Text(from)))
	}
	if q.Aggregate {
		return &account.Query{Text: "SELECT VALUE COUNT(1) FROM c" + where.sql(), Parameters: where.parameters}
	}
	text := "SELECT * FROM c" + where.sql()
	if q.Limit > 0 {
		text = "SELECT TOP " + strconv.Itoa(q.Limit) + strings.TrimPrefix(text, "SELECT")
	}
	if q.OrderBy != scenario.NoField {
		text += " ORDER BY " + w.fieldSQL[q.OrderBy]
		if q.Descending {
			text += " DESC"
		}
	}
	return &account.Query{Text: text, Parameters: where.parameters, Limit: q.Limit}
}

// NamesOneValue reports whether a step's key goes in the header. A prefix never does, since the emulator then
// ignores it.
func NamesOneValue(step *design.Call) bool {
	return step.Scope == cosmos.ScopeItem || step.Scope == cosmos.ScopeValues && len(step.Names) == 1
}

// filtered returns the fields whose values a query asks for.
func (w *Writer) filtered(spec *scenario.Operation, step *design.Call) scenario.FieldSet {
	items := &w.scenario.Items
	fields := spec.Knows
	if fields == scenario.AllFields {
		fields = items.IDWithin
	}
	if step.Lookup {
		fields |= scenario.IDField.Set()
	}
	if spec.Type != scenario.AnyType {
		fields |= scenario.TypeField.Set()
	}
	if !items.Typed() {
		fields &^= scenario.TypeField.Set()
	}
	return fields
}

// filter is a WHERE clause. Values are always parameters.
type filter struct {
	terms, properties []string
	parameters        []azcosmos.QueryParameter
}

func (f *filter) oneOf(property string, values ...cosmos.Value) {
	if slices.Contains(f.properties, property) {
		return
	}
	f.properties = append(f.properties, property)
	switch missing := slices.Contains(values, cosmos.Value{}); {
	case missing && len(values) > 1:
		// IN cannot hold a missing value. The other terms choose the items, so this one can go.
	case missing:
		f.terms = append(f.terms, "NOT IS_DEFINED("+property+")")
	case len(values) == 1:
		f.terms = append(f.terms, property+" = "+f.parameter(values[0]))
	default:
		names := list.Map(values, f.parameter)
		f.terms = append(f.terms, property+" IN ("+strings.Join(names, ", ")+")")
	}
}

func (f *filter) parameter(value cosmos.Value) string {
	name := "@p" + strconv.Itoa(len(f.parameters))
	f.parameters = append(f.parameters, azcosmos.QueryParameter{Name: name, Value: raw(value)})
	return name
}

func (f *filter) sql() string {
	if len(f.terms) == 0 {
		return ""
	}
	return " WHERE " + strings.Join(f.terms, " AND ")
}

func raw(value cosmos.Value) json.RawMessage { return appendValue(nil, value) }

// propertySQL quotes every name, since any may be a reserved word.
func propertySQL(path []string) string {
	sql := []byte("c")
	for _, name := range path {
		sql = append(appendString(append(sql, '['), name), ']')
	}
	return string(sql)
}
