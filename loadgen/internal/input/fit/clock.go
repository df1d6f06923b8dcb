package fit

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/input/table"
)

// What columns are called, once folded.
var (
	timeName = regexp.MustCompile(`time|date|stamp|epoch|ticks|created|updated|^(t|ts|at|when)$|edat$`)
	// otherTimeName tells of the item, and not of when its row came about.
	otherTimeName = regexp.MustCompile(`birth|^dob$|^born|expir|^due|duedate|deadline|valid(to|until)`)
	durationName  = regexp.MustCompile(`duration|elapsed|length|latency|wait|spent|taken|(lap|run|response)time`)
	clockName     = regexp.MustCompile(`^(time|clock|timeofday|hhmmss|(event|log|start|order|local|utc)time)$`)
	// timePartName is no key even where its values cannot be read as times.
	timePartName = regexp.MustCompile(`^(date|time|datetime|timestamp|hour|minute|second)$`)
)

var clockDigits = regexp.MustCompile(`^\d{5,6}$`)

// timeColumn follows a column of times through the whole file.
type timeColumn struct {
	// first and last are the earliest and the latest, in milliseconds.
	first, last, previous int64
	// rises and falls count the steps from one row to the next.
	rows, rises, falls int64
	// timed is whether any has a time of day.
	timed bool
	// clock holds the times of day, if this column has only the dates.
	clock *Field
}

func (t *timeColumn) observe(rows *table.Rows, column int) (cosmos.Value, error) {
	at, err := rows.Time(column)
	if err != nil {
		return rows.Value(column), err
	}
	millis := at.UnixMilli()
	t.rows++
	switch {
	case t.rows == 1:
		t.first, t.last = millis, millis
	case millis > t.previous:
		t.rises++
	case millis < t.previous:
		t.falls++
	}
	t.previous = millis
	t.first = min(t.first, millis)
	t.last = max(t.last, millis)
	t.timed = t.timed || !isMidnight(at)
	return cosmos.Num(float64(millis)), nil
}

func isMidnight(at time.Time) bool {
	hour, minute, second := at.Clock()
	return hour+minute+second+at.Nanosecond() == 0
}

// ordered allows for newest first, and for some rows out of place.
func (t *timeColumn) ordered() bool { return 5*min(t.rises, t.falls) <= t.rises+t.falls }

func (t *timeColumn) seconds() float64 { return float64(t.last-t.first) / 1000 }

// namedTimes returns the columns that the user gave: one, or a date and its time of day.
func (p *Profile) namedTimes(name string) (date, clock *Field, err error) {
	first, second, isPair := strings.Cut(name, ",")
	if !isPair || p.field(name) != nil && p.field(first) == nil {
		date, err = p.named(name)
		return date, nil, err
	}
	date, err = p.named(strings.TrimSpace(first))
	if err == nil {
		clock, err = p.named(strings.TrimSpace(second))
	}
	if err == nil && date == clock {
		err = fmt.Errorf("%s: %s cannot be both the date and the time of day", p.File.Path, date.Name)
	}
	return date, clock, err
}

// findTimes marks the columns whose first rows mostly hold times, so that a bad one is reported and not passed over.
// A number is a time only under a name that says so. It returns the column that the user named, if any.
func (p *Profile) findTimes() (*Field, error) {
	const looked = 200
	named, clock, err := p.namedTimes(p.given.Time)
	if err != nil {
		return nil, err
	}
	rows, err := p.File.Open()
	if err != nil {
		return nil, err
	}
	votes := make([]struct{ time, timed, clock int }, len(p.Fields))
	for n := 0; n < looked && rows.Next(); n++ {
		for i, f := range p.Fields {
			if rows.Blank(f.column) {
				continue
			}
			at, err := rows.Time(f.column)
			_, notNumber := rows.Amount(f.column)
			_, notClock := rows.TimeOfDay(f.column)
			votes[i].time += vote((err == nil || rows.Doubts(f.column)) &&
				(notNumber != nil || timeName.MatchString(table.Fold(f.Name))))
			votes[i].clock += vote(notClock == nil)
			saysClock := notClock == nil && clockName.MatchString(table.Fold(f.Name))
			if !saysClock && clockDigits.MatchString(rows.Text(f.column)) {
				votes[i].clock = -looked // such digits are a time of day only if the name and every one of them agree
			}
			if err == nil && !isMidnight(at) {
				votes[i].timed++
			}
		}
	}
	var dates []*Field
	for i, f := range p.Fields {
		isTime := f == named || f.Dated || f.DoubtsDates() || votes[i].time > 0
		// 10.03.04 could be either.
		f.isClock = f == clock || votes[i].clock > 0 && (!isTime || table.Fold(f.Name) == "time" && f != named)
		if isTime && !f.isClock {
			f.times = new(timeColumn)
		}
		if f.times != nil && votes[i].timed == 0 {
			dates = append(dates, f)
		}
	}
	date := named
	if p.given.Time == "" {
		date, clock = p.pairDateAndClock(dates)
	}
	if date != nil && clock != nil {
		date.times.clock = clock
		p.File.JoinTime(date.column, clock.column)
	}
	return named, rows.Close()
}

func vote(yes bool) int {
	if yes {
		return 1
	}
	return -1
}

// pairDateAndClock takes the column of dates and the column of times of day that stand closest together.
func (p *Profile) pairDateAndClock(dates []*Field) (date, clock *Field) {
	apart := func(a, b *Field) int { return max(a.column-b.column, b.column-a.column) }
	for _, f := range p.Fields {
		if !f.isClock || durationName.MatchString(table.Fold(f.Name)) {
			continue
		}
		for _, day := range dates {
			if !otherTimeName.MatchString(table.Fold(day.Name)) && (date == nil || apart(day, f) < apart(date, clock)) {
				date, clock = day, f
			}
		}
	}
	return date, clock
}

// likeliestTime prefers a column that every row has, then one in order, then one with times of day, then one that is
// called a time.
func (p *Profile) likeliestTime() (likeliest *Field) {
	var best []int
	var refusals []string
	for _, f := range p.Fields {
		if f.times == nil {
			continue
		}
		if why := p.whyNotTime(f); why != "" {
			refusals = append(refusals, refusal(f, "time", why))
			continue
		}
		merits := list.Map([]bool{f.blanks == 0, f.times.ordered(), f.times.timed,
			timeName.MatchString(table.Fold(f.Name)), f.faults.Err() == nil}, vote)
		if slices.Compare(merits, best) > 0 {
			likeliest = f
			best = merits
		}
	}
	if likeliest == nil {
		p.Notes = append(p.Notes, list.First(refusals, mostNoted)...)
	}
	return likeliest
}

func (p *Profile) whyNotTime(f *Field) string {
	const year, fewRows = 366 * scenario.Day, 10
	switch t := f.times; {
	case f.blanks*10 > p.File.Rows:
		return "many rows lack it"
	case p.AzureLog:
		return ""
	case otherTimeName.MatchString(table.Fold(f.Name)):
		return "its name tells of the item"
	case t.rows > fewRows && t.first == t.last:
		return "all rows have the same"
	case !t.ordered() && t.seconds() > year.Seconds():
		return fmt.Sprintf("its times are in no order, and span %.0f days", t.seconds()/scenario.Day.Seconds())
	}
	return ""
}

// timeNames lists the columns that give the rows their time.
func (p *Profile) timeNames() []string {
	if clock := p.Time.times.clock; clock != nil {
		return []string{p.Time.Name, clock.Name}
	}
	return []string{p.Time.Name}
}
