package sql

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func routeOf(t *testing.T, text string, key ...Path) string {
	t.Helper()
	params := Params{"@t": "x", "@u": "y", "@list": []any{"x", 2.0}, "@o": map[string]any{"id": 7.0}}
	route, err := mustParse(t, text).Route(key, params)
	if err != nil {
		t.Fatal(err)
	}
	if route.All {
		return "all"
	}
	keys, _ := json.Marshal(append([][]any{}, route.Keys...))
	return string(keys)
}

func TestRouteUnderOnePath(t *testing.T) {
	for filter, want := range map[string]string{
		`c.k = @t AND (c.a > 1 OR udf.f(c))`:           `[["x"]]`,
		`-5 = c["k"]`:                                  `[[-5]]`,
		`c.k IN (1, '1', 1.0, null, [2])`:              `[[1],["1"],[null],[{}]]`,
		`1 = 0 OR c.k = @t OR c.k = 'x'`:               `[["x"]]`,
		`c.k IN (@t, @u) AND c.k = 'y'`:                `[["y"]]`,
		`c.k = @t AND c.k = @u`:                        `[]`,
		`ARRAY_CONTAINS(['p', @u], c.k)`:               `[["p"],["y"]]`,
		`ARRAY_CONTAINS(@list, c.k)`:                   `[["x"],[2]]`,
		`c.k = CONCAT(@t, '-') || UPPER(@u)`:           `[["x-Y"]]`,
		`c.k = @o.id`:                                  `[[7]]`,
		`c.k LIKE 'a#_b' ESCAPE '#'`:                   `[["a_b"]]`,
		`ABS(c.k) = 3`:                                 `[[3],[-3]]`,
		`c.k = 1 OR c.a = 1`:                           "all",
		`c.a = 1 OR c.b = 2 AND c.k = 1`:               "all",
		`c.K = 1`:                                      "all",
		`c.k != 1`:                                     "all",
		`NOT (c.k = 1)`:                                "all",
		`c.k NOT IN (1)`:                               "all",
		`c.k BETWEEN 1 AND 2`:                          "all",
		`c.k LIKE 'a_b'`:                               "all",
		`LOWER(c.k) = 'x'`:                             "all",
		`c.k = c.a`:                                    "all",
		`c.k IN (1, c.a)`:                              "all",
		`c.k = 1 ? true : c.a`:                         "all",
		`ARRAY_CONTAINS(c.k, 1)`:                       "all",
		`EXISTS(SELECT 1 FROM c IN c.l WHERE c.k = 1)`: "all",
	} {
		same(t, filter, routeOf(t, "SELECT * FROM c WHERE "+filter, "/k"), want)
	}
}

func TestRouteThroughAliases(t *testing.T) {
	for text, want := range map[string]string{
		`SELECT * FROM Orders o WHERE o.a.k = 1`:                   `[[1]]`,
		`SELECT * FROM Orders.a WHERE a.k = 1`:                     `[[1]]`,
		`SELECT * FROM (SELECT * FROM c WHERE c.a.k = 1) s`:        `[[1]]`,
		`SELECT * FROM (SELECT c.a AS b FROM c) s WHERE s.b.k = 1`: `[[1]]`,
		`SELECT * FROM (SELECT c.b AS a FROM c) s WHERE s.a.k = 1`: "all",
		`SELECT * FROM (SELECT TOP 5 * FROM c) s WHERE s.a.k = 1`:  "all",
		`SELECT a FROM c JOIN a IN c.a WHERE a.k = 1`:              "all",
		`SELECT (SELECT VALUE 1 FROM c WHERE c.a.k = 1) FROM c`:    "all",
		`SELECT 1`: `[]`,
	} {
		same(t, text, routeOf(t, text, "/a/k"), want)
	}
}

func TestRouteUnderAHierarchy(t *testing.T) {
	for filter, want := range map[string]string{
		`c.u = 2 AND c.t = 1 AND c.s = 3`:            `[[1,2,3]]`,
		`c.t = 1 AND c.s = 3`:                        `[[1]]`,
		`c.t = 1 AND c.u IN (2, 3)`:                  `[[1,2],[1,3]]`,
		`c.t = 1 AND c.u = 2 OR c.t = 3 AND c.u = 4`: `[[1,2],[3,4]]`,
		`c.t = 1 AND c.u = 2 OR c.t = 1`:             `[[1]]`,
		`c.u = 2 AND c.s = 3`:                        "all",
	} {
		same(t, filter, routeOf(t, "SELECT * FROM c WHERE "+filter, "/t", "/u", "/s"), want)
	}
}

func TestRouteNeedsOnlyTheKeysParameters(t *testing.T) {
	q := mustParse(t, "SELECT * FROM c WHERE c.k = @k AND c.a = @a")
	if _, err := q.Route([]Path{"/k"}, Params{"@k": 1.0}); err != nil {
		t.Error(err)
	}
	_, err := q.Route([]Path{"/k"}, Params{"@a": 1.0})
	same(t, "error", fmt.Sprint(err), "the route depends on @k, which has no value")
}

func TestLargeFiltersKeepTheirKey(t *testing.T) {
	pairs := strings.Repeat("(c.a = 1 OR c.b = 2) AND ", 60)
	text := "SELECT * FROM c WHERE " + pairs + "(c.k = 1 OR c.k = 2) AND " + pairs + "true"
	same(t, "route", routeOf(t, text, "/k"), "[[1],[2]]")
	if n := len(mustParse(t, text).Filter); n > maxAlternatives {
		t.Errorf("%d alternatives", n)
	}
}

// A route must hold the key of every item that the filter matches.
func TestRoutesMissNoItem(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var filter func(depth int) (string, func([3]int) bool)
	filter = func(depth int) (string, func([3]int) bool) {
		if depth == 0 {
			field, value := random.IntN(3), random.IntN(3)
			return fmt.Sprintf("c.f%d = %d", field, value), func(item [3]int) bool { return item[field] == value }
		}
		left, l := filter(depth - 1)
		right, r := filter(depth - 1)
		switch random.IntN(9) {
		case 0:
			return "NOT (" + left + ")", func(item [3]int) bool { return !l(item) }
		case 1, 2, 3:
			return "(" + left + " AND " + right + ")", func(item [3]int) bool { return l(item) && r(item) }
		}
		return "(" + left + " OR " + right + ")", func(item [3]int) bool { return l(item) || r(item) }
	}
	for i := range 200 {
		text, matches := filter(1 + i%6)
		route, _ := mustParse(t, "SELECT * FROM c WHERE "+text).Route([]Path{"/f0", "/f1"}, nil)
		for n := range 27 {
			item := [3]int{n % 3, n / 3 % 3, n / 9}
			key := []any{float64(item[0]), float64(item[1])}
			holds := func(prefix []any) bool { return slices.Equal(prefix, key[:len(prefix)]) }
			if matches(item) && !route.All && !slices.ContainsFunc(route.Keys, holds) {
				t.Fatalf("%s: %v misses %v", text, route, item)
			}
		}
	}
}

func TestWithFilter(t *testing.T) {
	for text, want := range map[string]string{
		"select * from Orders o -- all":                "select * from Orders o WHERE o.pk = @k -- all",
		"SELECT t FROM c JOIN t IN c.t\nORDER BY c.a":  "SELECT t FROM c JOIN t IN c.t WHERE c.pk = @k\nORDER BY c.a",
		"SELECT * FROM c WHERE c.é='x'ORDER BY c.a":    "SELECT * FROM c WHERE c.é='x' AND c.pk = @k ORDER BY c.a",
		"SELECT * FROM c WHERE c.a -- or\n OR c.b;":    "SELECT * FROM c WHERE (c.a -- or\n OR c.b) AND c.pk = @k;",
		"SELECT * FROM c WHERE c.a BETWEEN 1 AND 2":    "SELECT * FROM c WHERE (c.a BETWEEN 1 AND 2) AND c.pk = @k",
		"SELECT * FROM (SELECT c.a FROM c) WHERE true": "SELECT * FROM (SELECT c.a FROM c WHERE c.pk = @k) WHERE true",
	} {
		q, err := mustParse(t, text).WithFilter("/pk", "@k")
		if err != nil {
			t.Fatal(err)
		}
		same(t, text, q.Text, want)
	}
	plain := mustParse(t, "SELECT @p FROM c")
	q, _ := plain.WithFilter(Path("/order").Field(`a"b`), "@a", "@b")
	same(t, "odd names", q.Text, `SELECT @p FROM c WHERE c["order"]["a\"b"] IN (@a, @b)`)

	for _, name := range []string{"@p", "k", "@k OR true"} {
		if _, err := plain.WithFilter("/pk", name); err == nil {
			t.Errorf("%q was taken as a new parameter", name)
		}
	}
	if _, err := mustParse(t, "SELECT * FROM t IN c.tags").WithFilter("/pk", "@k"); err == nil {
		t.Error("filtered an item that has no name")
	}
}
