package table

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"cosmos-loadgen/internal/note"

	"golang.org/x/text/encoding/unicode"
)

// readAll spells out a file's rows, with the column "at" as a time and "ru" as an amount.
func readAll(t *testing.T, text string, options Options) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	file, err := Read(path, options)
	if err != nil {
		return "", err
	}
	rows, err := file.Open()
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = rows.Close() }()
	var cells []string
	for rows.Next() {
		for i, column := range file.Columns {
			spelt := rows.Value(i).JSON()
			switch {
			case i == file.Find("at"):
				var at time.Time
				at, err = rows.Time(i)
				spelt = at.UTC().Format(time.RFC3339Nano)
			case i == file.Find("ru"):
				_, err = rows.Amount(i)
			case column.Holds == Nothing:
				continue
			}
			cells = append(cells, Fold(column.Name)+"="+spelt)
			if err != nil {
				return "", fmt.Errorf("rows:%d: %w", rows.Line, err)
			}
		}
	}
	return strings.Join(cells, " "), nil
}

func TestFilesAsPeopleSaveThemReadTheSame(t *testing.T) {
	const clean = "at,user.code,ru,city\n2024-03-14T08:00:00Z,007,1250.5,Zürich\n2024-03-04T13:05:00Z,12,2,\n"
	const want = `at=2024-03-14T08:00:00Z usercode="007" ru=1250.5 city="Zürich" ` +
		`at=2024-03-04T13:05:00Z usercode="12" ru=2 city={}`
	const first = `{"at":1710403200,"user":{"code":"007"},"ru":1250.5,"city":"Zürich","tags":[1]}`
	const second = `{"ru":2.0,"at":1709557500,"user":{"code":"12"}}`
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	times := func(a, b string) string { return edit("2024-03-14T08:00:00Z", a, "2024-03-04T13:05:00Z", b) }
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(edit(",", "\t", "\n", "\r\n"))
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
	fmt.Fprint(zipper, clean)
	if zipper.Close() != nil {
		t.Fatal("gzip failed")
	}
	for _, text := range []string{
		clean, "\ufeff" + clean, utf16, packed.String(), edit(",", ";", "1250.5", "1.250,5"),
		"sep=;\n" + edit(",", ";"), edit(",", "|"), edit("\n", "\r"),
		edit("1250.5", `"1,250.5"`), edit(",", ", "), edit("\n", ",\n"), edit("\n", "\n,,,\n\n"),
		"Orders,,,\nExported:,today,,\n\n" + clean,
		edit("at,user.code,ru", " AT ,User.Code,R U"), edit("Zürich\n", "Zürich\nat,user.code,ru,city\n"),
		times("14/03/2024 08:00", "04/03/2024 13:05"), times("3/14/24 8:00 am", "3/4/24 1:05 pm"),
		times("14.03.2024 08:00:00", "4.3.2024 13:05:00"),
		times(`"3/14/2024, 8:00:00.000 AM"`, `"3/4/2024, 1:05:00.000 PM"`),
		times("14 Mar 2024 08:00", `"March 4, 2024 1:05 PM"`),
		times("2024/03/14 08:00", "2024-03-04 14:05:00+01:00"), times("1710403200000", "1709557500.0"),
		times("20240314080000", "20240304130500"),
		first + "\r\n\r\n" + second, "[\n" + first + ",\n" + second + "]",
		`{"_rid":"x","Documents":[` + first + "," + second + `],"_count":2}`,
	} {
		if got, err := readAll(t, text, Options{}); got != want {
			t.Errorf("%q\nreads as %s (%v)", text, got, err)
		}
	}
}

func TestAColumnHasOneType(t *testing.T) {
	for text, want := range map[string]string{
		"a\n14075.0\n-0\nNULL\n":           `a=14075 a=0 a=null`,
		"a\n22086\n85123A\n":               `a="22086" a="85123A"`,
		"a\n12345678901234567\n1\n":        `a="12345678901234567" a="1"`,
		`{"a":12345678901234567}{"a":"1"}`: `a="12345678901234567" a="1"`,
		"a\n12E3\n5\n":                     `a="12E3" a="5"`,
		"a\n.097\n1\n":                     `a=0.097 a=1`,
		"a\nTRUE\nfalse\n":                 `a=true a=false`,
		"a,b\n5\" nail,x\n":                `a="5\" nail" b="x"`,
		`{"a":1}{"a":"1"}{"a":""}`:         `a=1 a="1" a=""`,
	} {
		if got, err := readAll(t, text, Options{}); got != want {
			t.Errorf("%q reads as %s (%v), want %s", text, got, err, want)
		}
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                 "rows:1: the file holds no rows",
		"a,b\n1,2\n3\n4,5\n":               "rows:3: this row has 1 cells",
		"a,b\n1,2\n3,\"x\n4,5\n":           "rows:3: a quoted cell",
		"a,b\n1,Z\xfcrich\n":               "rows:2: this is not UTF-8",
		"a,a\n1,2\n":                       `rows:1: the header names "a" twice`,
		"2024-03-14,x,y\n2024-03-15,x,y\n": "rows:1: this line holds values",
		"{\"a\":1}\n{\"a\":}\n":            "rows:2: not valid JSON",
		"[{\"a\":1},\n{\"a\":2}":           "rows:2: not valid JSON",
		"[{\"a\":1},\n3]":                  "rows:2: a row must be an object",
		"// rows\n{\"a\":1}":               "rows:1: not valid JSON",
		"at\n01/02/2024\n":                 "set dates to day-first or month-first",
		"at\n13/02/2024\n14/02/2024\n2/15/24": "rows:4: at is \"2/15/24\", but the column's dates are " +
			"read as day-first",
		"at\n45365.5\n":   "seconds, milliseconds or spreadsheet",
		"a;ru\nx;1.234\n": "set decimal to point or comma",
	} {
		if _, err := readAll(t, text, Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestOptionsSettleDoubts(t *testing.T) {
	for _, c := range []struct {
		text    string
		options Options
		want    string
	}{
		{"at\n01/02/2024\n", Options{Dates: DayFirst}, "at=2024-02-01T00:00:00Z"},
		{"at\n01/02/2024\n", Options{Dates: MonthFirst}, "at=2024-01-02T00:00:00Z"},
		{"at\n45365.5\n", Options{Dates: Spreadsheet}, "at=2024-03-14T12:00:00Z"},
		{"at\n1.5\n", Options{Dates: Seconds}, "at=1970-01-01T00:00:01.5Z"},
		{"a;ru\nx;1.234\n", Options{Decimal: DecimalComma}, `a="x" ru=1234`},
	} {
		if got, err := readAll(t, c.text, c.options); got != c.want {
			t.Errorf("%q reads as %s (%v), want %s", c.text, got, err, c.want)
		}
	}
}

func TestAYearOfTwoDigitsIsPlacedByTheColumn(t *testing.T) {
	for _, c := range []struct {
		cells      string
		given      Dates
		want, note string
	}{
		{"17/06/09 17/06/10 17/06/11", "", "2017-06-09", "read as year, month, day"},
		{"16-12-30 16-12-31 17-01-02", "", "2016-12-30", "read as year, month, day"},
		{"09/06/01 09/06/02", "", "2009-06-01", "read as year, month, day"},
		{"98/06/09", "", "1998-06-09", "read as year, month, day"},
		{"17/06/09 18/06/09", "", "2009-06-17", ""},
		{"30/12/16 02/01/17", "", "2016-12-30", ""},
		{"17/06/09 17/06/98", "", "2009-06-17", ""},
		{"17.06.09", "", "2009-06-17", ""},
		{"17/06/09", "", "2009-06-17", "set dates to year-first"},
		{"15/01/20 15/07/21 15/01/22", "", "2020-01-15", "set dates to year-first"},
		{"17/06/09", YearFirst, "2017-06-09", ""},
		{"17.06.09", YearFirst, "2017-06-09", ""},
		{"17/06/09 17/06/10", DayFirst, "2009-06-17", ""},
		{"17/06/2009", YearFirst, "2009-06-17", ""},
	} {
		text := "at\n" + strings.ReplaceAll(c.cells, " ", "\n")
		if got, err := readAll(t, text, Options{Dates: c.given}); !strings.HasPrefix(got, "at="+c.want) {
			t.Errorf("%s, given %q, reads as %s (%v), want %s first", c.cells, c.given, got, err, c.want)
		}
		file, err := Read(saved(t, text), Options{Dates: c.given})
		if err != nil {
			t.Fatal(err)
		}
		if notes := note.Join(file.Notes); !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%s, given %q, has the notes %q, want %q", c.cells, c.given, notes, c.note)
		}
	}
}

func FuzzParseDate(f *testing.F) {
	for _, seed := range []string{
		"2024-03-14 08:00:00.5 +0100 CET", "3/14/2024, 8:00:00.391 AM", "Thu, 14 Mar 2024 08:00:00 GMT",
		"March 4th, 2024 at 1:05pm",
		"14/Mar/2024:08:00:00 +0000", "2024年03月14日", "Thu Mar 14 2024 08:00:00 GMT+0100 (CET)",
		"Thursday, 14-Mar-24 08:00:00 UTC",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if at, err := parseDate(text, DayFirst); err == nil && (at.Year() < 1900 || at.Year() > 2200) {
			t.Errorf("%q reads as %v", text, at)
		}
	})
}

func TestDotNetTimesAreRead(t *testing.T) {
	// From the year 1 to 1970 there are 719,162 days, and a second has ten million ticks.
	ticks := fmt.Sprint((719_162*86_400 + 1_710_403_200) * 10_000_000)
	for _, at := range []string{"/Date(1710403200000)/", "/Date(1710403200000+0100)/", ticks} {
		if got, err := readAll(t, "at\n"+at+"\n", Options{}); got != "at=2024-03-14T08:00:00Z" {
			t.Errorf("%s reads as %s (%v)", at, got, err)
		}
	}
}

func TestPlainDecimalsAreWhatThePatternsMatch(t *testing.T) {
	for _, whole := range []string{"", "0", "-0", "07", "7", "-123", "1234", "1234567890123456"} {
		for _, fraction := range []string{"", "5", "250", "2500", "5.1"} {
			text := whole + "." + fraction
			plain, grouped := plainDecimal(text)
			if plain != pointNumber.MatchString(text) || grouped != commaNumber.MatchString(text) {
				t.Errorf("%s is plain: %t, and grouped: %t", text, plain, grouped)
			}
		}
	}
}
