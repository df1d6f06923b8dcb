package traffic

import (
	"cmp"
	"container/heap"

	"github.com/cespare/xxhash/v2"

	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/azurelog"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/input/table"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// leastRU stands in for a logged charge of 0, which an Action would take for none.
const leastRU = 0.001

// row is one row of a trace. Its values are never changed once read.
type row struct {
	// values holds one for each field. A time is a number of milliseconds.
	values []cosmos.Value
	at     Millis
	// number is the row's place in the file.
	number uint64
	// operation is -1, and bytes and ru are 0, where the row does not say.
	operation int
	bytes, ru float64
	logged    azurelog.Row
	// batch is the row's cell in the batch column. The first row of a batch holds all its rows as members.
	batch   string
	members []*row
}

// rowStream yields rows until it returns nil.
type rowStream interface {
	next() *row
	Close() error
}

// fileRows reads rows in the file's order.
type fileRows struct {
	*table.Rows
	scenario   *scenario.Scenario
	operations []string
	count      uint64
	// faults, if set, collects bad rows. Otherwise the first one ends the stream.
	faults *table.Faults
	err    error
	// ahead is the row that ended the last batch.
	ahead *row
	// reused, if set, holds every row in turn, for a reader that keeps only their values.
	reused *row
}

func openFileRows(s *scenario.Scenario, faults *table.Faults) (*fileRows, error) {
	rows, err := s.Trace.Open()
	return &fileRows{Rows: rows, scenario: s, operations: s.OperationNames(), faults: faults}, err
}

// single returns the next row, whether or not it is part of a batch.
func (r *fileRows) single() *row {
	t := r.scenario.Trace
	for r.err == nil && r.Next() {
		read, err := r.read()
		r.count++
		switch {
		case r.count > uint64(t.Rows):
			r.err = errChanged(t)
		case err == nil:
			return read
		default:
			r.fault(r.Line, err)
		}
	}
	if r.err == nil && r.count < uint64(t.Rows) {
		r.err = errChanged(t)
	}
	return nil
}

func (r *fileRows) fault(line int, err error) {
	path := r.scenario.Trace.Path
	if r.faults == nil {
		r.err = table.Error{File: path, Line: line, Cause: err.Error()}
	} else if !r.faults.Add(path, line, err.Error()) {
		r.err = r.faults.Err()
	}
}

func errChanged(t *scenario.Trace) error {
	return table.Error{File: t.Path, Line: 1, Cause: "the file changed while it was in use; replay a copy"}
}

func (r *fileRows) Close() error { return cmp.Or(r.Rows.Close(), r.err) }

func (r *fileRows) read() (*row, error) {
	t := r.scenario.Trace
	read := r.reused
	if read == nil {
		read = new(row)
	}
	*read = row{values: make([]cosmos.Value, len(t.ColumnOf)), number: r.count, operation: -1}
	if t.Time != scenario.NoColumn {
		at, err := r.Stamp(t.Time)
		if err != nil {
			return nil, err
		}
		read.at = Millis(at.UnixMilli())
	}
	var err error
	for f, column := range t.ColumnOf {
		if column == scenario.NoColumn {
			continue
		}
		read.values[f], err = r.value(column, r.scenario.Items.Fields[f].Kind)
		if err != nil {
			return nil, err
		}
	}
	if t.Operation != scenario.NoColumn {
		read.operation = table.Match(r.operations, r.Text(t.Operation))
		if read.operation < 0 {
			return nil, r.Complain(t.Operation,
				"which names none of the operations; "+scenario.Suggest(r.Text(t.Operation), r.operations))
		}
	}
	if t.Batch != scenario.NoColumn && !r.Blank(t.Batch) {
		read.batch = r.Text(t.Batch)
	}
	read.bytes, err = r.amount(t.Size, 1, cosmos.MaxItemBytes, "and an item has up to 2,097,152 bytes")
	if err != nil {
		return nil, err
	}
	mostRU := float64(scenario.MaxRU)
	if t.Log != nil {
		if read.logged, err = t.Log.ReadRow(r.Rows); err != nil {
			return nil, err
		}
		if t.Log.Sums {
			mostRU = t.Log.RU
		}
	}
	read.ru, err = r.amount(t.RU, leastRU, mostRU, "and a charge lies between 0 and 1,000,000 RU")
	return read, err
}

func (r *fileRows) value(column int, kind scenario.FieldKind) (cosmos.Value, error) {
	switch {
	case kind == scenario.FieldIsColumn:
		return r.Value(column), nil
	case r.Blank(column):
		return cosmos.Value{}, nil
	case kind == scenario.FieldIsTime:
		at, err := r.Time(column)
		return cosmos.Num(float64(at.UnixMilli())), err
	}
	id := r.Value(column)
	if id.Kind != cosmos.String {
		id.Str = id.JSON()
	}
	id = cosmos.Text(allowedID(id.Str))
	if len(id.Str) > cosmos.MaxIDBytes {
		return id, r.Complain(column, "and Cosmos DB allows an id 1,023 bytes")
	}
	return id, nil
}

func (r *fileRows) amount(column int, least, most float64, bounds string) (float64, error) {
	if column == scenario.NoColumn || r.Blank(column) {
		return 0, nil
	}
	amount, err := r.Amount(column)
	if err == nil && (amount < 0 || amount > most) {
		err = r.Complain(column, bounds)
	}
	return max(amount, least), err
}

// hashValues is equal for rows that agree on the fields.
func hashValues(values []cosmos.Value, fields scenario.FieldSet) draw.Key {
	var key draw.Key
	for f := range fields.All() {
		key = hashValue(key, values[f])
	}
	return key
}

func hashValue(key draw.Key, value cosmos.Value) draw.Key {
	var buffer [64]byte
	return key.For(xxhash.Sum64(cosmos.AppendEncoded(buffer[:0], value)))
}

// byTime keeps the file's order among rows of one time.
func byTime(a, b *row) int { return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.number, b.number)) }

// heldRows yields rows that are in memory.
type heldRows struct{ rest []*row }

func (h *heldRows) next() (first *row) {
	if len(h.rest) > 0 {
		first = h.rest[0]
		h.rest = h.rest[1:]
	}
	return first
}

func (h *heldRows) Close() error { return nil }

// windowRows puts rows in order, provided that none comes more than a window of rows too late.
type windowRows struct {
	rowStream
	window  int
	waiting rowHeap
}

func (w *windowRows) next() *row {
	for len(w.waiting) <= w.window {
		read := w.rowStream.next()
		if read == nil {
			break
		}
		heap.Push(&w.waiting, read)
	}
	if len(w.waiting) == 0 {
		return nil
	}
	return heap.Pop(&w.waiting).(*row)
}

type rowHeap []*row

func (h rowHeap) Len() int           { return len(h) }
func (h rowHeap) Less(i, j int) bool { return byTime(h[i], h[j]) < 0 }
func (h rowHeap) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *rowHeap) Push(r any)        { *h = append(*h, r.(*row)) }

func (h *rowHeap) Pop() any {
	last := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return last
}
