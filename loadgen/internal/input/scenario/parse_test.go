package scenario

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
)

const valid = `container: {throughput: 30000}
items:
  size: 1KB
  fields:
    tenantId: {distinct: 500, hot: {Zürich: 80%}}
    userId: {distinct: 10, within: tenantId}
    at: {time: true}
operations:
  write: {kind: create, share: 70%}
  list: {kind: query, share: 30%, where: [tenantId]}
load:
  - {for: 120s, rate: 2000}
keys:
  tenant: /tenantId
`

func parseEdited(edits ...string) (*Scenario, error) {
	return Parse("dir/test.yaml", strings.NewReader(strings.NewReplacer(edits...).Replace(valid)))
}

func TestErrorsNameLineAndCause(t *testing.T) {
	for _, c := range []struct {
		old, new string
		line     int
		cause    string
	}{
		{"distinct: 500", "distnct: 500", 5, `unknown setting "distnct" in tenantId; did you mean "distinct"?`},
		{"share: 30%", "share: 20%", 8, "add up to 90%, not 100%"},
		{"share: 30%", "share: 30", 10, "write it like 80% or 0.8"},
		{"/tenantId", "/tenant", 14, `no field is named "tenant"; did you mean "tenantId"?`},
		{"hot: {Zürich: 80%}", "within: userId", 5, "cycle: tenantId -> userId -> tenantId"},
		{"1KB", "3MB", 3, "2 MB"},
		{"30000", "30000, partitions: 2", 1, "at least 3 partitions"},
		{"30000", "30050", 1, "steps of 100"},
		{"30000", "300", 1, "the least that Azure sells"},
		{"30000", "30000, partitions: [50%, 25%]", 1, "add up to 75%"},
		{"30000", "30000, mode: serverless", 1, "has no throughput"},
		{"30000", "30000, mode: autoscal", 1, `did you mean "autoscale"?`},
		{"30000", "30,000", 1, "YAML splits 30,000 at its comma"},
		{"30000", "30.000", 1, "could group thousands"},
		{"1KB", "1,5 KB", 3, "write decimals with a point"},
		{"kind: create", "kind: batch, count: 101", 9, "between 1 and 100"},
		{"kind: create", "kind: batch, count: 3, size: 1MB", 9, "allows a batch 2 MB"},
		{"kind: create", "kind: batch, steps: [list]", 9, "only point operations"},
		{"kind: create", "kind: read", 9, `needs "knows"`},
		{"kind: create", "kind: create, where: [at]", 9, `"where" does not go with kind create`},
		{"kind: create", "kind: create, type: user", 9, "declares none"},
		{"where: [tenantId]", "since: {userId: 1d}", 10, "needs a time field"},
		{"/tenantId", "[/tenantId, /userId, /at, /id]", 14, "allows 1 to 3"},
		{"/tenantId", "tenantId", 14, "as the path /tenantId"},
		{"/tenantId", "{tenantId}", 14, "put a template in quotes"},
		{"/tenantId", "{tenantId}_{userId}", 14, "put a template in quotes"},
		{"/tenantId", `"{tenantId"`, 14, "without its partner"},
		{"/tenantId", `"{day(userId)}"`, 14, "needs a time field"},
		{"/tenantId", `"{random(0)}"`, 14, "bucket count"},
		{"/tenantId", `"{tenantId}` + strings.Repeat("x", 2048) + `"`, 14, "allows 2048"},
		{"/tenantId", `{by: tenantId, cases: {Zurich: /id}, else: /id}`, 14, "not among the hot or listed values"},
		{"size: 1KB", `id: "a/{userId}"`, 3, `no / or \`},
		{"Zürich: 80%", "a: 80%, b: 30%", 5, "over 100%"},
		{"Zürich: 80%", "a: 10%, a: 30%", 5, "given twice"},
		{"120s", "120", 12, "write it like 250ms"},
		{"120s", "120s, curve: ofice", 12, `did you mean "office"?`},
		{"120s", "120s, curve: []", 12, "a list of shares"},
		{"120s", "120s, curve: [10, 100]", 12, "write it like 80% or 0.8"},
		{"120s", "120s, curve: [0%, 50%], to: 5", 12, `both a curve and "to"`},
		{"120s", "2ms, curve: office", 12, "under 1ms"},
		{"120s", "40d, curve: office", 11, "the most is 31"},
		{"120s", "1d, curve: [" + strings.Repeat("1, ", maxSteps) + "1]", 12, "over 2000 parts"},
		{"keys:", "growth: {traffic: fast}\nkeys:", 13, "write it like 5x"},
		{"keys:", "growth: {traffic: 0x}\nkeys:", 13, "between 0.01x and 1000x"},
		{"keys:", "growth: {traffic: 20%}\nkeys:", 13, "a rise or what is left"},
		{"120s", "40d", 11, "the most is 31"},
		{"rate: 2000", "rate: 2M", 12, "between 0 and 1,000,000"},
		{"rate: 2000", "rate: 2000, fields: {at: {zipf: 1}}", 12, "no skew to override"},
		{"  size", "\tsize", 3, "tab"},
		{"Zürich", "Z\xfcrich", 5, "save the file as UTF-8"},
		{"keys:", "chosen: tenat\nkeys:", 13, `did you mean "tenant"?`},
		{"keys:", "version: 2\nkeys:", 13, "upgrade"},
		{"keys:", "---\nkeys:", 14, "second YAML document"},
		{"1KB", strings.Repeat("[", 100_000), 3, "nested more than 32 deep"},
		{"1KB", "&a [*a]", 3, "aliases expanded"},
		{"1KB", "1KB #" + strings.Repeat("x", MaxFileBytes), 1, "larger than 512 KB"},
		{valid, "# nothing\n", 1, "empty"},
	} {
		_, err := parseEdited(c.old, c.new)
		var errs Errors
		if !errors.As(err, &errs) || !strings.Contains(err.Error(), c.cause) ||
			!strings.HasPrefix(err.Error(), fmt.Sprintf("dir/test.yaml:%d: ", c.line)) {
			t.Errorf("%.60q: got %.300v, want line %d and %q", c.new, err, c.line, c.cause)
		}
	}
}

func TestAllErrorsComeAtOnce(t *testing.T) {
	_, err := parseEdited("throughput", "thruput", "1KB", "9MB", "70%", "60%", "/tenantId", "/nobody")
	var errs Errors
	errors.As(err, &errs)
	var lines []int
	for _, e := range errs {
		lines = append(lines, e.Line)
	}
	if !reflect.DeepEqual(lines, []int{1, 3, 8, 14}) {
		t.Errorf("errors:\n%v", err)
	}
}

func TestAliasesCannotExplode(t *testing.T) {
	text := "a0: &a0 [x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 12; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 9))
	}
	if _, err := Parse("test.yaml", strings.NewReader(text)); err == nil ||
		!strings.Contains(err.Error(), "aliases expanded") {
		t.Errorf("got %v", err)
	}
}

func TestFilesAsPeopleWriteThemReadTheSame(t *testing.T) {
	settings := func(s *Scenario, err error) *Scenario {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		s.Text, s.Digest, s.root = "", "", nil
		return s
	}
	want := settings(parseEdited())
	if want.Name != "test" || want.Phases[0].Duration != 2*time.Minute || len(want.Container.Ranges) != 5 ||
		len(want.Notes) != 1 {
		t.Fatalf("the clean file reads as %+v", want)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(valid)
	for _, edits := range [][]string{
		{"\n", "\r\n"}, {valid, "\ufeff" + valid}, {valid, utf16}, {valid, "---\n" + valid + "...\n"},
		{"30000", "30k"}, {"30000", "30_000"}, {"30000", `"30,000"`}, {"30000", "3e4"},
		{"{throughput: 30000}", "\n  throughput: 30,000"},
		{"1KB", "1 KB"}, {"1KB", "1kb"}, {"1KB", "1024 bytes"}, {"120s", "2 min"}, {"120s", "1m 60s"},
		{"120s", "2 Minutes"},
		{"80%", "80 %"}, {"80%", "0.8"}, {"80%", "80\u00a0%"}, {"create", "Create"}, {"rate: 2000", "rate:2000"},
		{"[tenantId]", "tenantId"}, {"[tenantId]", "[/tenantId]"},
		{"{kind: create,", "&w {kind: create,", "{kind: query,", "{<<: *w, kind: query,"},
	} {
		if got := settings(parseEdited(edits...)); !reflect.DeepEqual(got, want) {
			t.Errorf("%.40q reads as %+v", edits[1], got)
		}
	}
}

func TestDigestIgnoresCommentsOnly(t *testing.T) {
	plain, _ := parseEdited()
	commented, _ := parseEdited("keys:", "\n# the keys\nkeys:")
	changed, _ := parseEdited("2000", "2001")
	if plain.Digest != commented.Digest || plain.Digest == changed.Digest {
		t.Errorf("digests %s, %s and %s", plain.Digest, commented.Digest, changed.Digest)
	}
}

func FuzzParseKey(f *testing.F) {
	for _, seed := range []string{
		"/tenantId", `"{tenantId}-{hash(userId, 8)}{random(3)}{{}}"`, `[/tenantId, "{week(at)}"]`, `"{hash(,)}"`,
		"[[]]", "{by: at}", `""`,
		`{by: tenantId, cases: {Zürich: "{id}"}, else: /userId}`,
	} {
		f.Add(seed)
	}
	s, err := parseEdited()
	if err != nil {
		f.Fatal(err)
	}
	f.Fuzz(func(t *testing.T, expression string) {
		key, err := s.ParseKey("k", expression)
		if err != nil {
			return
		}
		// The one-line form is what advise prints for pasting, so it must mean the same key.
		first := key.Containers[0].Key
		again, err := s.ParseKey("k", first.Expression)
		if err != nil || !reflect.DeepEqual(again.Containers[0].Key.Levels, first.Levels) {
			t.Errorf("%q is written as %q, which reads as %+v (%v)", expression, first.Expression, again, err)
		}
	})
}

func TestAFileThatIsGivenUpOnHasOneError(t *testing.T) {
	_, err := Parse("bad.yaml", strings.NewReader("a: *nowhere\nb: 1\nc: 2\nd: 3\n"))
	if want := "bad.yaml:1: no anchor is named &nowhere"; err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
