package scenario

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"cosmos-loadgen/internal/document"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/table"
)

// NoColumn stands for a column that a trace does not have.
const NoColumn = -1

// Trace is a file whose rows are the operations.
type Trace struct {
	*table.File
	// Time, Operation, Size, RU and Batch are columns, or NoColumn.
	Time, Operation, Size, RU, Batch int
	// ColumnOf holds each field's column, or NoColumn.
	ColumnOf []int
	// KeyFields are those that any of the listed keys reads.
	KeyFields FieldSet
	// Rate is rows a second, where they have no time.
	Rate  float64
	Speed float64
	// Spread moves rows that share a coarse stamp apart.
	Spread bool
	// MaxGap is the longest idle time that is kept, on the rows' clock; 0 keeps all.
	MaxGap time.Duration
	// Seconds is how long the replay lasts. It is 0 until the traffic package has been through the rows.
	Seconds float64
	// Log is nil unless the file is Azure's log.
	Log *Logged
	// Coarse joins more of a large log's requests, which is quicker. A key that spreads them then needs more on small
	// partitions than it would, and about the same on a new container's.
	Coarse bool
	// Requests holds how many of each operation the rows stand for. It is nil where a row is one.
	Requests []float64

	line int
}

// readTrace reports whether the file could be read. Without its columns, nothing else can be checked.
func (p *parser) readTrace(root *document.Node) bool {
	n := root.Get("trace")
	p.settings(n, "trace")
	p.refuseWithTrace(root, "load", "the rows are the load")
	p.refuseWithTrace(root.Get("items"), "fields", "the columns are the fields")
	p.refuseWithTrace(root.Get("items"), "types", "a column that holds the type is a field like any other")
	t := &Trace{
		line: n.Line, Rate: p.number(n.Get("rate"), 0, 0.001, MaxRate), Speed: p.number(n.Get("speed"), 1, 0.001, 1e9),
		Spread: n.Get("spread") == nil || p.flag(n.Get("spread")), MaxGap: p.span(n.Get("max_gap"), 0),
	}
	if n.Kind == document.MapKind && (n.Get("time") == nil) == (n.Get("rate") == nil) {
		p.fail(n, `trace needs either "time", the column of the rows' times, or "rate", in rows a second`)
	} else if n.Get("time") != nil {
		p.refuseWithTrace(root, "start", "the rows' times set the clock")
	}
	for _, name := range []string{"spread", "max_gap"} {
		if n.Get(name) != nil && n.Get("time") == nil {
			p.fail(n.Get(name), `%s goes with "time"`, name)
		}
	}
	t.File = p.readTraceFile(n)
	if t.File == nil {
		return false
	}
	t.Time = p.timeColumn(t, n.Get("time"))
	t.Operation = p.column(t, n.Get("operation"))
	t.Size = p.column(t, n.Get("size"))
	t.RU = p.column(t, n.Get("ru"))
	if t.IsLog && n.Get("ru") == nil {
		t.RU = t.Find(table.LogCharge)
	}
	t.Batch = p.column(t, n.Get("batch"))
	p.scenario.Trace = t
	p.scenario.Note(t.Notes...)
	return true
}

func (p *parser) refuseWithTrace(n *document.Node, name, reason string) {
	if setting := n.Get(name); setting != nil && p.root.Get("trace") != nil {
		p.fail(setting, "%q does not go with a trace: %s", name, reason)
	}
}

func (p *parser) readTraceFile(n *document.Node) *table.File {
	if p.known != nil {
		return p.known.File
	}
	options := table.Options{Prefix: "trace.", Rows: p.text(n.Get("rows"), "")}
	options.Container = p.text(n.Get("container"), "")
	options.LogKey = list.Map(p.list(n.Get("key")), func(path *document.Node) string { return p.text(path, "") })
	if dates := n.Get("dates"); dates != nil {
		options.Dates = choice(p, dates, table.AllDates...)
	}
	if decimal := n.Get("decimal"); decimal != nil {
		options.Decimal = choice(p, decimal, table.DecimalPoint, table.DecimalComma)
	}
	path := p.text(p.require(n, "file"), "")
	if path == "" {
		if len(p.errs) == 0 {
			p.fail(n, "the trace's file has no name")
		}
		return nil
	}
	file, err := table.Read(p.beside(path), options)
	p.failInFile(n.Get("file"), err)
	return file
}

// timeColumn takes one column, or a column of dates and one of times of day.
func (p *parser) timeColumn(t *Trace, n *document.Node) int {
	if n == nil || n.Kind != document.ListKind {
		return p.column(t, n)
	}
	if len(n.Items) != 2 {
		p.fail(n, "time names one column, or two as in [Date, Time]")
		return NoColumn
	}
	date := p.column(t, n.Items[0])
	if clock := p.column(t, n.Items[1]); p.known == nil {
		t.JoinTime(date, clock)
	}
	return date
}

func (p *parser) column(t *Trace, n *document.Node) int {
	if !p.isScalar(n) {
		return NoColumn
	}
	column := t.Find(n.Text)
	if column < 0 {
		p.fail(n, "%s has no column named %q; %s", filepath.Base(t.Path), n.Text, Suggest(n.Text, t.Names()))
	}
	return column
}

// adoptColumns makes fields of a trace's columns. Those that the scenario may name come first, since a wide file has
// more than fit. The columns that describe the operation, and empty ones, are fields only if it may name them.
func (p *parser) adoptColumns() {
	t := p.scenario.Trace
	items := &p.scenario.Items
	words := mentions(p.root.Get("keys")) + mentions(p.root.Get("designs")) +
		mentions(p.root.Get("operations")) + mentions(p.root.Get("items"))
	t.ColumnOf = []int{IDField: t.Find("id"), TypeField: NoColumn}
	if id := t.ColumnOf[IDField]; id != NoColumn {
		items.Fields[IDField].Longest = t.Columns[id].Longest
		if own := p.root.Get("items").Get("id"); own != nil {
			p.fail(own, "the trace has an id column, so leave items.id out")
		}
	}
	var columns []int
	rank := make([]int, len(t.Columns))
	for i, column := range t.Columns {
		if folded := table.Fold(column.Name); i == t.Time || strings.Contains(words, " "+folded+" ") {
			rank[i] = 2
		} else if strings.Contains(words, folded) {
			rank[i] = 1
		}
		aside := i == t.Operation || i == t.Size || i == t.RU || column.Holds == table.Nothing
		holdsFields := slices.ContainsFunc(t.Columns, func(other table.Column) bool {
			return strings.HasPrefix(other.Name, column.Name+".")
		})
		if i != t.ColumnOf[IDField] && (!aside || rank[i] == 2) && !holdsFields {
			columns = append(columns, i)
		}
	}
	if len(columns) > MaxFields {
		p.scenario.Note(note.ManyColumns.With(format.Count(len(t.Columns)), format.Count(MaxFields)))
		slices.SortStableFunc(columns, func(a, b int) int { return rank[b] - rank[a] })
		columns = slices.Sorted(slices.Values(columns[:MaxFields]))
	}
	for _, i := range columns {
		field := newField(t.Columns[i].Name, FieldIsColumn)
		field.Longest = t.Columns[i].Longest
		if i == t.Time || t.Columns[i].Dated {
			field.Kind = FieldIsTime
		}
		items.Fields = append(items.Fields, field)
		t.ColumnOf = append(t.ColumnOf, i)
	}
}

// mentions returns the values under a node that could name a field, folded and between spaces.
func mentions(n *document.Node) string {
	if n == nil {
		return ""
	}
	var words strings.Builder
	text := strings.TrimSuffix(strings.TrimSuffix(n.Text, " desc"), " asc")
	separators := "{}(),"
	if n.Label == "sql" {
		separators += " \n.[]'\"=<>!"
	}
	for _, word := range strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		words.WriteString(" " + table.Fold(word) + " ")
	}
	for _, item := range n.Items {
		words.WriteString(mentions(item))
	}
	for _, e := range n.Entries {
		if n.Label == "since" || n.Label == "only" {
			words.WriteString(mentions(e.Key))
		}
		words.WriteString(mentions(e.Value))
	}
	return words.String()
}

// columnCase reads a key's case as the column holds it: 123 is text in a column of text.
func (p *parser) columnCase(f FieldID, n *document.Node) cosmos.Value {
	t := p.scenario.Trace
	value := literal(n)
	switch holds := t.Columns[t.ColumnOf[f]].Holds; {
	case holds == table.Text && value.Kind != cosmos.Null:
		return cosmos.Text(n.Text)
	case holds == table.Numbers || holds == table.Flags:
		return literal(&document.Node{Text: n.Text})
	default:
		return value
	}
}

func (p *parser) checkTracedOperation(n *document.Node, op *Operation) {
	if op.Kind == Batch && p.scenario.Trace.Batch == NoColumn {
		p.fail(n, "%s is a batch, so the trace needs \"batch\", the column that is the same in a batch's rows", op.Name)
	}
	p.refuseWithTrace(n, "count", "a batch has as many items as rows")
	p.refuseWithTrace(n, "pick", "each row names its own item")
	if p.root.Get("trace").Get("operation") != nil {
		p.refuseWithTrace(n, "share", "its operation column says what each row does")
	}
}

// readTracedBatches reads which operations each batch may hold. One that lists none holds creates.
func (p *parser) readTracedBatches(entries []document.Entry) {
	s := p.scenario
	found := false
	for i, e := range entries {
		b := &s.Operations[i].Batch
		if s.Operations[i].Kind != Batch {
			continue
		}
		found = true
		b.Same = p.fieldSet(e.Value.Get("same"))
		// Its share counts rows, each of which is one new item.
		b.Least, b.Most = 1, 1
		for _, item := range p.list(e.Value.Get("steps")) {
			b.Members = append(b.Members, p.readMember(item))
		}
		if b.Members != nil && s.Trace.Operation == NoColumn {
			p.fail(e.Value, "%s has steps, so the trace needs \"operation\", the column that names each row's",
				e.Key.Text)
		}
	}
	if column := p.root.Get("trace").Get("batch"); column != nil && !found {
		p.fail(column, "the trace has batches, so one of the operations must be of kind batch")
	}
}

func (t *Trace) noteKeys(d *Design) {
	for i := range d.Containers {
		for _, level := range d.Containers[i].Key.Levels {
			t.KeyFields |= level.By.Set() | level.Else.Fields()
			for _, c := range level.Cases {
				t.KeyFields |= c.Template.Fields()
			}
		}
	}
}

func (s *Scenario) checkTraceSize(load float64) error {
	t := s.Trace
	partitions := len(s.Container.Ranges)
	minutes := t.Seconds / load / 60
	remedy := "raise trace.speed, or cut idle time with trace.max_gap"
	if t.Time == NoColumn {
		remedy = "raise trace.rate"
	}
	switch rate := float64(t.Rows) / max(1, cmp.Or(t.Seconds/load, float64(t.Rows))); {
	case t.Rows > MaxTotalOperations:
		return fmt.Errorf("the trace has %s rows; the most is %s",
			format.Count(t.Rows), format.Count(MaxTotalOperations))
	case rate > MaxRate:
		return fmt.Errorf("the replay comes to %s operations a second, and the most is %s; lower trace.speed",
			format.Count(rate), format.Count(MaxRate))
	case minutes > MaxDuration.Minutes():
		return fmt.Errorf("the replay lasts %s days, and the most is %d; %s",
			daysText(minutes), MaxDuration/Day, remedy)
	case minutes*float64(partitions) > MaxPartitionMinutes:
		return fmt.Errorf("on %s the replay may last at most %d minutes; %s",
			format.Quantity(partitions, "partition"), MaxPartitionMinutes/partitions, remedy)
	}
	return nil
}

// SetReplay records how long the trace's replay lasts, and refuses one that is too large to model.
func (s *Scenario) SetReplay(seconds float64) error {
	s.Trace.Seconds = seconds
	if err := s.CheckSize(1); err != nil {
		return Error{File: s.File, Line: s.Trace.line, Cause: err.Error()}
	}
	return nil
}
