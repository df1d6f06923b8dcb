package table

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"cosmos-loadgen/loadgen/internal/cosmos"
)

// Rows goes through a file's rows. Each goroutine needs its own.
type Rows struct {
	// Line is where the current row starts.
	Line int
	// Weighs has arrays and maps weighed, which takes time. Weight leaves them out otherwise.
	Weighs bool

	file *File
	// learning marks the first pass, which alone may add columns.
	learning bool
	in       *input
	csv      *csv.Reader
	json     *jsonRows
	cells    []cell
	// fault says what is wrong with the current row, and err what ended the reading.
	fault string
	err   error
	// unread counts the current row's parts that are in no column.
	unread          Weight
	repeatedHeaders int
	tooWide         bool
	// lastTime saves parsing a stamp that many rows share.
	lastTime struct {
		cell
		column int
		at     time.Time
	}
}

// Open starts at the first row.
func (f *File) Open() (*Rows, error) { return f.open(nil) }

// open starts the first pass if it is given a digest to write the text to.
func (f *File) open(digest io.Writer) (*Rows, error) {
	in, err := openInput(f.Path)
	if err != nil {
		return nil, err
	}
	in.bareReturns = f.format.bareReturns
	r := &Rows{file: f, in: in, learning: digest != nil, Weighs: digest != nil}
	if r.learning {
		in.text = io.TeeReader(in.text, digest)
	}
	if f.format.json {
		r.json = &jsonRows{Rows: r, decoder: jsontext.NewDecoder(in)}
		r.json.unwrapper = unwrapper{columns: f.format.columns, prefaced: f.format.prefaced, headed: f.format.headed}
	} else {
		r.csv = f.format.newCSVReader(in)
		r.csv.ReuseRecord = true
	}
	return r, nil
}

// Next moves to the next row, and reports whether there is one.
func (r *Rows) Next() bool {
	if r.next() && r.fault != "" {
		r.err = Error{r.file.Path, r.Line, r.fault}
	}
	return r.err == nil
}

// passedOnColumn marks a row of the proxy's recording that only counts a request, and holds no operation.
const passedOnColumn = "_request.passed_on"

// next passes over such rows, and over those of a log's other containers.
func (r *Rows) next() bool {
	for r.read() {
		if column, has := r.file.places[passedOnColumn]; has && !r.Blank(column) {
			continue
		}
		if only := r.file.log.only; only == "" || r.fault != "" || r.source() == only {
			return true
		}
	}
	return false
}

func (r *Rows) read() bool {
	if r.err != nil {
		return false
	}
	r.cells = slices.Grow(r.cells[:0], len(r.file.Columns))[:len(r.file.Columns)]
	clear(r.cells)
	r.fault = ""
	r.unread = Weight{}
	if r.json != nil {
		r.err = r.json.read()
	} else {
		r.err = r.readCSV()
	}
	r.in.inRow = 0
	if r.err == nil && r.file.log.keyColumn >= 0 {
		r.splitLogKey()
	}
	return r.err == nil
}

// Close returns the error that ended the rows early, if any.
func (r *Rows) Close() error {
	if errors.Is(r.err, io.EOF) {
		r.err = nil
	}
	return errors.Join(r.err, r.in.file.Close())
}

// set fills the current row's cell in the column that the file calls name.
func (r *Rows) set(name string, value cell) {
	column, known := r.file.places[name]
	if !known {
		if !r.learning || len(r.file.Columns) >= MaxColumns {
			r.tooWide = true
			return
		}
		column = r.file.add(name)
		r.cells = append(r.cells, cell{})
	}
	r.cells[column] = value
}

func (r *Rows) readCSV() error {
	form := &r.file.format
	for {
		texts, err := r.csv.Read()
		if err != nil {
			return r.csvError(err)
		}
		r.in.inRow = 0
		r.Line, _ = r.csv.FieldPos(0)
		rule := r.Line == form.headerLine+1 && isRule(texts)
		if r.Line <= form.headerLine || rule || !slices.ContainsFunc(texts, hasText) {
			continue
		}
		if slices.Equal(texts, form.header) && len(texts) > 1 {
			r.repeatedHeaders++
			continue
		}
		if !form.fits(texts) {
			r.fault = fmt.Sprintf("this row has %d cells, and the header on line %d has %d",
				len(texts), form.headerLine, len(form.header))
		}
		for i, text := range texts[:min(len(texts), len(form.header))] {
			text = strings.TrimSpace(text)
			switch text {
			case "":
			case "null", "NULL":
				r.cells[i] = cell{nullCell, "null"}
			default:
				r.cells[i] = cell{bareCell, text}
			}
		}
		return nil
	}
}

func (r *Rows) csvError(err error) error {
	var syntax *csv.ParseError
	switch {
	case errors.Is(err, io.EOF), errors.Is(err, csv.ErrBareQuote):
		return fmt.Errorf("%s: %w", r.file.Path, err)
	case errors.As(err, &syntax):
		return Error{r.file.Path, syntax.StartLine,
			"a quoted cell does not end at its closing quote; write a quote inside one twice"}
	default:
		return Error{r.file.Path, r.Line + 1, err.Error()}
	}
}

// Weight is the size and the number of values of a row, as compact JSON.
type Weight struct{ Bytes, Values int64 }

// Weight is the current row's.
func (r *Rows) Weight() Weight {
	const braces, punctuation = len("{}") - len(","), len(`"":,`)
	weight := Weight{r.unread.Bytes + int64(braces), r.unread.Values}
	for i, c := range r.cells {
		if c.kind == blankCell {
			continue
		}
		weight.Bytes += int64(len(r.file.Columns[i].Name) + len(c.text) + punctuation)
		if c.kind == bareCell || c.kind == textCell {
			weight.Bytes += int64(len(`""`))
		}
		weight.Values++
	}
	return weight
}

// Text returns a cell as it is written.
func (r *Rows) Text(column int) string { return r.cells[column].text }

// Value returns a cell's value. A blank one is missing.
func (r *Rows) Value(column int) cosmos.Value {
	c := r.cells[column]
	of := &r.file.Columns[column]
	switch {
	case c.kind == blankCell:
		return cosmos.Value{}
	case c.kind == nullCell:
		return cosmos.Value{Kind: cosmos.Null}
	case c.kind == flagCell, c.kind == bareCell && of.Holds == Flags:
		return cosmos.ValueOf(strings.EqualFold(c.text, "true"))
	case c.kind == numberCell, c.kind == bareCell && of.Holds == Numbers:
		if number, ok := r.number(column); ok {
			return cosmos.Num(cmp.Or(number, 0)) // -0 would hash elsewhere
		}
	}
	return cosmos.Text(c.text)
}

func (r *Rows) number(column int) (float64, bool) {
	c := r.cells[column]
	if c.kind != numberCell {
		return parseNumber(c.text, r.file.Columns[column].decimal)
	}
	number, err := strconv.ParseFloat(c.text, 64)
	return number, err == nil
}

// Blank reports whether a cell is blank, null or empty.
func (r *Rows) Blank(column int) bool {
	return r.cells[column].kind == nullCell || r.cells[column].text == ""
}

// Complain starts an error about a cell with its column and its text.
func (r *Rows) Complain(column int, cause string) error {
	if r.Blank(column) {
		return fmt.Errorf("%s is blank, %s", r.file.Columns[column].Name, cause)
	}
	return fmt.Errorf("%s is %.80q, %s", r.file.Columns[column].Name, r.cells[column].text, cause)
}

// Amount reads a cell that must be a number.
func (r *Rows) Amount(column int) (float64, error) {
	number, ok := r.number(column)
	switch c := r.cells[column]; {
	case !ok:
		return 0, r.Complain(column, "which is not a number")
	case c.kind != numberCell && r.file.Columns[column].decimal == "" && strings.ContainsAny(c.text, ".,"):
		return 0, r.Complain(column, "where the mark could group thousands or start decimals; set "+
			r.file.options.Prefix+"decimal to point or comma")
	}
	return number, nil
}

func (r *Rows) cellTime(column int) (time.Time, error) {
	c := r.cells[column]
	last := &r.lastTime
	if c == last.cell && column == last.column && !r.Blank(column) {
		return last.at, nil
	}
	at, err := r.parseTime(column)
	if err != nil {
		return at, r.Complain(column, err.Error())
	}
	last.cell = c
	last.column = column
	last.at = at
	return at, nil
}

// Doubts reports whether a cell is a date that could have the day or the month first.
func (r *Rows) Doubts(column int) bool {
	if r.file.Columns[column].dates != "" {
		return false
	}
	var own dateOrder
	own.observe(r.cells[column].text)
	return own.either > 0
}

func (r *Rows) parseTime(column int) (time.Time, error) {
	text := r.cells[column].text
	order := r.file.Columns[column].dates
	options := r.file.options
	if layout := digitLayouts[options.Dates][len(text)]; layout != "" {
		if at, err := time.Parse(layout, text); err == nil {
			return at, checkYear(at)
		}
	}
	if !strings.Contains(text, ":") && (options.Dates != options.Dates.order() || len(text) != 8 && len(text) != 14 ||
		!compactDate.MatchString(text)) {
		if number, ok := r.number(column); ok {
			return numberedTime(number, options)
		}
	}
	var own dateOrder
	own.observe(text)
	if r.Doubts(column) {
		choices := "day-first or month-first"
		if r.file.Columns[column].order.yearMayLead() {
			choices += ", or to year-first"
		}
		return time.Time{}, fmt.Errorf("where the day or the month could come first; set %sdates to %s",
			options.Prefix, choices)
	}
	if order == DayFirst && own.monthFirst > 0 || order == MonthFirst && own.dayFirst > 0 {
		return time.Time{}, fmt.Errorf("but the column's dates are read as %s", order)
	}
	return parseDate(text, order)
}
