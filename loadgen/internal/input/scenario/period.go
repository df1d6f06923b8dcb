package scenario

import (
	"fmt"
	"time"
)

// Period is a calendar unit, in UTC, by which a key buckets time.
type Period string

// Periods lists the units from the shortest up.
var Periods = []Period{"minute", "hour", "day", "week", "month", "year"}

// Bucket returns the name of the period that t falls in, with its start and the start of the next.
func (p Period) Bucket(t time.Time) (name string, start, next time.Time) {
	t = t.UTC()
	length := p.Longest()
	start = t.Truncate(length) // Truncate counts from 1 January of year 1, a Monday
	switch p {
	case "minute":
		return t.Format("2006-01-02T15:04"), start, start.Add(length)
	case "hour":
		return t.Format("2006-01-02T15"), start, start.Add(length)
	case "day":
		return t.Format(time.DateOnly), start, start.Add(length)
	case "week":
		year, week := t.ISOWeek()
		return fmt.Sprintf("%04d-W%02d", year, week), start, start.Add(length)
	case "month":
		start = time.Date(t.Year(), t.Month(), 1, 0, 0, 0, 0, time.UTC)
		return t.Format("2006-01"), start, start.AddDate(0, 1, 0)
	default:
		start = time.Date(t.Year(), 1, 1, 0, 0, 0, 0, time.UTC)
		return t.Format("2006"), start, start.AddDate(1, 0, 0)
	}
}

// Longest is the length of the longest period of this unit.
func (p Period) Longest() time.Duration {
	switch p {
	case "minute":
		return time.Minute
	case "hour":
		return time.Hour
	case "day":
		return Day
	case "week":
		return 7 * Day
	case "month":
		return 31 * Day
	default:
		return 366 * Day
	}
}
