package sql

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"time"
)

func mustParse(t *testing.T, text string) *Query {
	t.Helper()
	q, err := Parse(text)
	if err != nil {
		t.Fatalf("%.200s: %v", text, err)
	}
	return q
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

var language = []string{
	"\uFEFFselect distinct top @n value o.total from Orders as o;",
	`SELECT o.id, o["ship to"].city AS city, o.lines[0] first FROM o -- why` + "\r\n" +
		`/* and */ WHERE o.größe <> .5e1`,
	`SELECT VALUE {"a": o.a ?? 0, b: [1, -0x1F, null, undefined], 'c': o.n > 1 ? 'it\'s' : "\u00e9"} FROM o`,
	`SELECT COUNT(1) AS n, l.sku FROM o JOIN l IN o.lines WHERE l.qty NOT BETWEEN 1 AND 3 GROUP BY l.sku`,
	`SELECT * FROM o WHERE NOT EXISTS(SELECT 1 FROM l IN o.lines)
		AND o.note NOT LIKE '5!%' ESCAPE '!' OR o.a NOT IN (1)`,
	`SELECT ARRAY(SELECT VALUE l FROM l IN o.lines), FIRST(SELECT VALUE 1), (SELECT VALUE udf.tax(o.total)) FROM o`,
	`SELECT TOP 3 * FROM o ORDER BY RANK RRF(FullTextScore(o.note, 'late'), VectorDistance(o.v, @v))`,
	`SELECT * FROM rank WHERE (~rank.a & 1 | 2 ^ 3 << 1 >>> 2) % 2 = 0 ORDER BY rank.a DESC, rank.b OFFSET 1 LIMIT @n`,
	`SELECT * FROM (SELECT o.a, o.b AS k FROM o WHERE LEFT(o.a || 'x', 1) = 'x') s WHERE s.k = 1`,
}

func TestFaultsNameTheirPlace(t *testing.T) {
	for text, want := range map[string]string{
		"":                                         "line 1, column 1: a query starts with SELECT",
		"DELETE FROM c":                            "line 1, column 1: a query starts with SELECT",
		"SELECT *\nFROM c\nWHERE c.é == 1":         `line 3, column 12: unexpected "=" after "="`,
		"SELECT * FROM c WHERE":                    "line 1, column 22: the query ends too soon",
		"SELECT * FROM c WHERE c.a = 1 AND":        "line 1, column 34: the query ends too soon",
		"SELECT * FROM c WHERE (c.a = 1":           "line 1, column 31: the query ends too soon",
		"SELECT * FROM c WHERE c.a = 1)":           `line 1, column 30: unexpected ")"`,
		"SELECT * FROM c WHERE c.a = 'x":           "line 1, column 29: this string is not closed",
		"SELECT * FROM c WHERE c.a = ‘x’":          "line 1, column 29: ‘ is a curly quote",
		`SELECT * FROM c WHERE c.a = 'C:\data'`:    "line 1, column 29: this string has a bad escape",
		"SELECT * FROM c /* WHERE c.a = 1":         "line 1, column 17: this comment is never closed",
		"SELECT * FROM Orders o WHERE Orders.a=1":  `line 1, column 30: FROM does not name "Orders"`,
		"SELECT TOP 1.5 * FROM c":                  "line 1, column 12: TOP takes a whole number",
		"SELECT COUNT(*) FROM c":                   `line 1, column 14: unexpected "*" after "(": count with COUNT(1)`,
		"SELECT * FROM c WHERE c.a is null":        `line 1, column 27: unexpected "is" after "a": write IS_NULL(`,
		"SELECT * FROM c LIMIT 5":                  `line 1, column 17: unexpected "LIMIT"`,
		"SELECT " + strings.Repeat("(", 101):       "line 1, column 108: the query is nested",
		"SELECT " + strings.Repeat("1?1:", 101):    "line 1, column 409: the query is nested",
		"SELECT " + strings.Repeat("1", MaxLength): "longer than the 512 KB",
	} {
		if _, err := Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}

// With backtracking, or a subtree visited twice, each of these would take 2^45 steps.
func TestDeepNestingEnds(t *testing.T) {
	for _, wrap := range []string{
		"(#)", "f(#)", "[#]", "(SELECT VALUE #)", "(# BETWEEN 1 AND 2)", "NOT (#)", "(f(#) = 1)",
		"EXISTS(SELECT VALUE x + x FROM (SELECT VALUE #) x)",
	} {
		text := "c.a"
		for range 45 {
			text = strings.Replace(wrap, "#", text, 1)
		}
		mustParse(t, "SELECT * FROM c WHERE "+text)
		if _, err := Parse("SELECT * FROM c WHERE " + strings.Replace(text, "c.a", "c.a +", 1)); err == nil {
			t.Errorf("%s: a fault at the centre was accepted", wrap)
		}
	}
}

func TestShape(t *testing.T) {
	q := mustParse(t, `SELECT DISTINCT SUM(l.qty), udf.Tax(l.qty) FROM o JOIN l IN o.lines
		WHERE ST_WITHIN(o.at, @area) GROUP BY l.sku ORDER BY o.a DESC, o["b"] OFFSET 40 LIMIT @n`)
	same(t, "group by", q.GroupBy, true)
	same(t, "aggregates", q.Aggregates, []Aggregate{{"SUM", "/lines/[]/qty"}})
	same(t, "order", q.OrderBy, []Order{{"/a", true}, {"/b", false}})
	same(t, "unknown cost", q.UnknownCost, []string{"udf.Tax", "ST_WITHIN"})
	offset, _ := q.Offset.Value(nil)
	same(t, "counts", []any{q.Top == nil, offset, q.Limit.Param}, []any{true, 40.0, "@n"})

	q = mustParse(t, `SELECT (SELECT DISTINCT TOP 1 VALUE COUNT(1) FROM l IN o.lines) FROM o`)
	same(t, "within an item", q.Aggregates != nil || q.Top != nil, false)
}

func TestParameters(t *testing.T) {
	q := mustParse(t, `SELECT TOP @n @label FROM c WHERE c.t = @t AND @from < c.at AND c.s IN (@s) AND
		ARRAY_CONTAINS(@ids, c.id) AND ARRAY_CONTAINS(c.tags, @tag) AND STARTSWITH(c.name, @p) AND c.n > 2 * @half`)
	same(t, "parameters", q.Parameters, []Parameter{
		{Name: "@label"}, {"@t", "/t", "=", false}, {"@from", "/at", ">", false}, {"@s", "/s", "=", false},
		{"@ids", "/id", "IN", false}, {"@tag", "/tags/[]", "=", false}, {"@p", "/name", "STARTSWITH", false},
		{"@half", "/n", ">", true}, {Name: "@n", Operator: "TOP"},
	})
}

func TestLookBacks(t *testing.T) {
	for bound, want := range map[string]time.Duration{
		`GetCurrentDateTime()`:                                                   0,
		`DateTimeAdd("dd", -7, GetCurrentDateTime())`:                            168 * time.Hour,
		`DateTimeAdd("hh", -@n, GetCurrentDateTimeStatic())`:                     3 * time.Hour,
		`GetCurrentTimestamp() - 5 * 60 * 1000`:                                  5 * time.Minute,
		`FLOOR(GetCurrentTimestamp() / 1000) - 3600`:                             time.Hour,
		`GetCurrentTicks() - 10000000`:                                           time.Second,
		`DateTimeToTimestamp(DateTimeAdd('mi', 2, GetCurrentDateTime())) / 1000`: -2 * time.Minute,
	} {
		b := mustParse(t, "SELECT * FROM c WHERE "+bound+" <= c.at").Filter[0].Bounds[0]
		ago, ok := b.Operand.Ago(Params{"@n": 3.0})
		same(t, bound, []any{b.Path, b.Lower, b.Inclusive, ago, ok}, []any{Path("/at"), true, true, want, true})
	}
	b := mustParse(t, "SELECT * FROM c WHERE c.at BETWEEN '2025' AND @to").Filter[0].Bounds
	from, _ := b[0].Operand.Value(nil)
	_, clock := b[0].Operand.Ago(nil)
	same(t, "between", []any{from, clock, b[1].Lower, b[1].Operand.Param}, []any{"2025", false, false, "@to"})
}

func TestAccess(t *testing.T) {
	for filter, want := range map[string]Access{
		"c.a = 1": Seek, "c.a IN (1, 2)": Seek, "c.a": Seek, "ARRAY_CONTAINS([1], c.a)": Seek,
		"c.a != 1": RangeScan, "c.a NOT IN (1)": RangeScan, "STARTSWITH(c.a, 'x', false)": RangeScan,
		"SUBSTRING(c.a, 0, 1) = 'x'": RangeScan, "NOT IS_DEFINED(c.a)": RangeScan,
		"STARTSWITH(c.a, 'x', true)": IndexScan, "CONTAINS(c.a, 'x') = true": IndexScan, "c.a LIKE '%x'": IndexScan,
		"SUBSTRING(c.a, 1, 1) = 'x'": FullScan, "UPPER(c.a) = 'X'": FullScan, "c.a + 1 = 2": FullScan,
		"udf.ok(c.a)": FullScan, "c.a > GetCurrentDateTime()": FullScan, "c.a > GetCurrentDateTimeStatic()": RangeScan,
	} {
		same(t, filter, mustParse(t, "SELECT * FROM c WHERE "+filter).Uses, []Use{{Path: "/a", Access: want}})
	}
	q := mustParse(t, `SELECT * FROM c WHERE EXISTS(SELECT 1 FROM l IN c.lines WHERE l.qty > 1) AND c.x = c.y AND
		ARRAY_CONTAINS(c.tags, {"name": "new"}, true) AND ST_DISTANCE(c.at, @p) < 5`)
	same(t, "uses", q.Uses, []Use{
		{"/lines/[]/qty", RangeScan, ""}, {"/x", FullScan, ""}, {"/y", FullScan, ""},
		{"/tags/[]/name", Seek, ""}, {"/at", Special, "ST_DISTANCE"},
	})
}

func TestSplit(t *testing.T) {
	file := "\uFEFF-- Shop\n\n-- name: Open orders\n-- by tenant\nSELECT *\n\nFROM c WHERE c.a = ';' -- no name\n\n" +
		"SELECT (\n\nSELECT 1);; /* Second\n*/\n\n/* Broken */\nSELECT (1\n\n// Last\nSELECT 2; SELECT 3 3\n-- end"
	for _, eol := range []string{"\n", "\r\n"} {
		got := Split(strings.ReplaceAll(file, "\n", eol))
		same(t, "queries", got, []Saved{
			{"Open orders", "SELECT *" + eol + eol + "FROM c WHERE c.a = ';'", 5, 1},
			{"", "SELECT (" + eol + eol + "SELECT 1)", 9, 1},
			{"Broken", "SELECT (1", 15, 1}, {"Last", "SELECT 2", 18, 1}, {"", "SELECT 3 3", 18, 11},
		})
		_, err := got[4].Parse()
		same(t, "fault", err, error(&Error{18, 20, `unexpected "3" after "3"`}))
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range language {
		if _, err := Parse(text); err != nil {
			f.Errorf("%s: %v", text, err)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, saved := range Split(text) {
			if !strings.Contains(text, saved.Text) {
				t.Fatalf("%q is not in the file", saved.Text)
			}
		}
		q, err := Parse(text)
		if err != nil {
			if fault := (*Error)(nil); !errors.As(err, &fault) || fault.Line < 1 || fault.Column < 1 {
				t.Fatalf("a fault with no place: %v", err)
			}
			return
		}
		if q.insertion == nil || strings.Contains(text, "@added") {
			return
		}
		narrowed, err := q.WithFilter("/added", "@added")
		if err != nil {
			t.Fatal(err)
		}
		if route, _ := narrowed.Route([]Path{"/added"}, Params{"@added": "x"}); route.All {
			t.Fatalf("%s visits every partition", narrowed.Text)
		}
	})
}
