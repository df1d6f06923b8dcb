// Package fit profiles a file of items or requests, and writes a scenario from it: a replay of its rows, or fields
// fitted to their skew.
package fit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/azurelog"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/input/table"
	"cosmos-loadgen/loadgen/internal/traffic/draw"
)

// Shares come from a fair sample of at most so many rows, and about so many bytes.
const (
	sampledRows  = 200_000
	sampledBytes = 128 * cosmos.MB
)

// Profile is what a file's rows look like.
type Profile struct {
	File *table.File
	// Sampled is how many rows the shares were counted in.
	Sampled int
	Fields  []*Field
	// Time, Operation, Size and RU are the fields that describe a request, or nil.
	Time, Operation, Size, RU *Field
	// IDWithin are the fields within which ids are unique, if they repeat.
	IDWithin []*Field
	// Pace is nil where the rows do not tell it.
	Pace *Pace
	// Notes say what was guessed and noticed, and why a column was passed over.
	Notes []string
	// AzureLog marks an export of CDBPartitionKeyRUConsumption.
	AzureLog bool
	// ByCharge says that all shares are of the RU, and not of the rows.
	ByCharge bool
	Links    []Link

	options table.Options
	given   Given
	log     *azurelog.Log
	// storedMark is the field that shows the rows to be stored documents, or nil.
	storedMark *Field
	// own is set by Add, with the fields of its key. isSample marks rows that are documents for items.sample.
	own              Own
	ownKey           []string
	hasOwn, isSample bool
}

// Field is one column that holds anything.
type Field struct {
	table.Column
	// Distinct counts the values of the whole file. It is Estimated, to about 1%, where there are many.
	Distinct  uint64
	Estimated bool
	Missing   float64
	// Top holds the commonest values, the missing one among them.
	Top []scenario.Share
	// Skew is the fit. It means nothing for a field that is Unique or IsTime.
	Skew           scenario.Skew
	Unique, IsTime bool
	// Moving is one of the values that are hot in turn, with its share while it is, or nil.
	Moving *scenario.Share

	column int
	// sample holds the sampled rows' values, and ranked counts those that are not missing, the commonest first.
	sample []cosmos.Value
	ranked []counted
	seen   distinctCounter
	// spellings holds the first few of the ways in which the whole file spells a value.
	spellings  []string
	blanks     int64
	sum        float64
	fractional bool
	times      *timeColumn
	// isClock marks times of day that have no date.
	isClock bool
	// faults are the rows that do not hold what the field's name suggests.
	faults  table.Faults
	stopped bool
}

type counted struct {
	value cosmos.Value
	count int
}

// mostNoted bounds the columns that one kind of note names.
const mostNoted = 3

// Read profiles a file.
func Read(ctx context.Context, path string, given Given, options table.Options) (*Profile, error) {
	file, err := readFile(path, &options)
	if err != nil {
		return nil, err
	}
	if err := file.DoubtRows(); err != nil {
		return nil, err
	}
	if err := file.DoubtLog(); err != nil && given.RU == "" {
		return nil, fmt.Errorf("%w (with --ru it is read as any other table)", err)
	}
	p := &Profile{File: file, options: options, given: given}
	for i, column := range file.Columns {
		if column.Holds != table.Nothing {
			p.Fields = append(p.Fields, &Field{Column: column, column: i})
		}
	}
	if len(p.Fields) == 0 {
		return nil, fmt.Errorf("%s: no row holds a value that a key could use", path)
	}
	if doubt := file.DoubtHeader(); doubt != nil {
		p.Notes = append(p.Notes, doubt.Error()+".")
	}
	p.AzureLog = file.IsLog
	p.storedMark = p.findStoredMark()
	if err := p.findRoles(ctx); err != nil {
		return nil, err
	}
	if p.AzureLog {
		if err := p.readLog(); err != nil {
			return nil, err
		}
	}
	p.noteRoles()
	p.noteUnfitKeys()
	switch {
	case p.Time == nil:
	case p.Time.faults.Err() != nil:
		p.note("Not every time in %s can be read, so the rows' rate is unknown; without --fit, init names the rows.",
			p.Time.Name)
	default:
		p.findPace()
		p.findMovingHot()
	}
	p.findLinks()
	return p, p.findIDScope()
}

// findRoles goes through the rows, and settles which columns describe a request.
func (p *Profile) findRoles(ctx context.Context) error {
	err := p.findAmounts()
	if err != nil {
		return err
	}
	p.Time, err = p.findTimes()
	if err != nil {
		return err
	}
	if err := p.scan(ctx); err != nil {
		return err
	}
	if p.AzureLog && p.RU != nil {
		p.weighByCharge()
	}
	for _, f := range p.Fields {
		f.summarize()
	}
	if p.guesses(p.given.Time) {
		p.Time = p.likeliestTime()
	}
	p.Operation, err = p.findOperation()
	p.checkAmounts()
	return err
}

func (p *Profile) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

// field returns the field of that name, or nil.
func (p *Profile) field(name string) *Field {
	column := p.File.Find(name)
	return list.Find(p.Fields, func(f *Field) bool { return f.column == column })
}

// ItemBytes is the size of an item: the mean of a size column, or else of the rows as JSON.
func (p *Profile) ItemBytes() float64 {
	bytes := float64(p.File.Bytes) / float64(p.File.Rows)
	if p.Size != nil {
		bytes = p.Size.sum / float64(max(1, p.File.Rows-p.Size.blanks))
	}
	return min(max(1, math.Round(bytes)), cosmos.MaxItemBytes)
}

func (p *Profile) scan(ctx context.Context) error {
	const valueBytes = 32
	rows, err := p.File.Open()
	if err != nil {
		return err
	}
	room := uint64(min(sampledRows, 1+sampledBytes/(p.File.Bytes/p.File.Rows+valueBytes*int64(len(p.Fields)))))
	for n := uint64(0); ctx.Err() == nil && rows.Next(); n++ {
		place := n
		if n >= room {
			place = draw.Key(0).For(n).Below(n + 1)
		}
		for _, f := range p.Fields {
			value := p.observe(f, rows)
			if n < room {
				f.sample = append(f.sample, value)
			} else if place < room {
				f.sample[place] = value
			}
		}
	}
	p.Sampled = len(p.Fields[0].sample)
	return cmp.Or(rows.Close(), ctx.Err())
}

// observe notes what only the whole file can tell of a field, and returns its value in the current row.
func (p *Profile) observe(f *Field, rows *table.Rows) cosmos.Value {
	const mostSpellings = 33
	value := rows.Value(f.column)
	var err error
	switch {
	case rows.Blank(f.column):
		f.blanks++
	case f.times != nil:
		value, err = f.times.observe(rows, f.column)
	case f == p.Size || f == p.RU:
		var amount float64
		amount, err = rows.Amount(f.column)
		f.sum += amount
		if p.AzureLog && err == nil {
			value = cosmos.Num(amount) // some forms of the log write it as text
		}
	}
	if err != nil && !f.stopped {
		f.stopped = !f.faults.Add(p.File.Path, rows.Line, err.Error())
	}
	if text := rows.Text(f.column); len(f.spellings) < mostSpellings && !slices.Contains(f.spellings, text) {
		f.spellings = append(f.spellings, strings.Clone(text))
	}
	if value.Kind != cosmos.Missing {
		var buffer [64]byte
		f.seen.add(xxhash.Sum64(cosmos.AppendEncoded(buffer[:0], value)))
	}
	f.fractional = f.fractional || value.Num != math.Trunc(value.Num)
	return value
}

func rank(values []cosmos.Value) []counted {
	counts := map[cosmos.Value]int{}
	for _, value := range values {
		counts[value]++
	}
	ranked := make([]counted, 0, len(counts))
	for value, count := range counts {
		ranked = append(ranked, counted{value, count})
	}
	slices.SortFunc(ranked, func(a, b counted) int { return cmp.Or(b.count-a.count, a.value.Compare(b.value)) })
	return ranked
}

func (f *Field) summarize() {
	const shown = 3
	rows := float64(len(f.sample))
	all := rank(f.sample)
	f.Top = list.Map(list.First(all, shown), func(c counted) scenario.Share { return c.shareOf(rows) })
	f.ranked = list.Where(all, func(c counted) bool { return c.value.Kind != cosmos.Missing })
	present := total(f.ranked)
	f.Missing = 1 - present/rows
	f.Distinct = uint64(len(f.seen.hashes)) << f.seen.shift
	f.Estimated = f.seen.shift > 0
	f.IsTime = f.times != nil
	f.Unique = len(f.ranked) == int(present) && present != 1
	if !f.IsTime && !f.Unique {
		f.Skew = fitSkew(f.ranked, len(f.sample))
		f.Skew.Distinct = max(f.Skew.Distinct, f.Distinct)
	}
}

// distinctCounter keeps the hashes whose first bits are zero, and asks for one more such bit whenever it is full.
type distinctCounter struct {
	hashes map[uint64]struct{}
	shift  int
}

func (d *distinctCounter) add(hash uint64) {
	const most = 1 << 15
	dropped := func(hash uint64, _ struct{}) bool { return hash > math.MaxUint64>>d.shift }
	if d.hashes == nil {
		d.hashes = map[uint64]struct{}{}
	}
	if !dropped(hash, struct{}{}) {
		d.hashes[hash] = struct{}{}
	}
	if len(d.hashes) > most {
		d.shift++
		maps.DeleteFunc(d.hashes, dropped)
	}
}
