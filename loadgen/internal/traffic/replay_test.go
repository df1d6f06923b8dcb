package traffic

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/input/scenario"
)

const tracedScenario = `container: {throughput: 400}
trace: {file: rows.csv, time: at}
operations: {write: {kind: create}}
keys: {k: /user}
`

func openTrace(t *testing.T, rows string, limit bounds, edits ...string) (*scenario.Scenario, Source, error) {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "rows.csv"), []byte(rows), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := scenario.Parse(filepath.Join(folder, "test.yaml"),
		strings.NewReader(strings.NewReplacer(edits...).Replace(tracedScenario)))
	if err != nil {
		return nil, nil, err
	}
	before := fmt.Sprint(s.Start, s.Notes, s.Trace.Seconds, s.Operations)
	completed, source, err := newReplay(s, limit)
	if after := fmt.Sprint(s.Start, s.Notes, s.Trace.Seconds, s.Operations); after != before {
		t.Errorf("reading the trace changed the parsed scenario from\n%s\nto\n%s", before, after)
	}
	return completed, source, err
}

func replayed(t *testing.T, rows string, limit bounds, pace Pace, edits ...string) (ops []Op) {
	t.Helper()
	_, source, err := openTrace(t, rows, limit, edits...)
	if err != nil {
		t.Fatal(err)
	}
	stream, err := source.Open(pace)
	if err != nil {
		t.Fatal(err)
	}
	for op := (Op{}); stream.Next(&op); op = (Op{}) {
		ops = append(ops, op)
		if op.At >= source.Schedule(pace).Duration() {
			t.Errorf("an operation at %v lies beyond the schedule", op.At)
		}
	}
	if err := stream.Close(); err != nil {
		t.Fatal(err)
	}
	return ops
}

const userField = scenario.TypeField + 1

func timetable(ops []Op) (entries []string) {
	for _, op := range ops {
		entries = append(entries, fmt.Sprint(op.Actions[0].Item.Value(userField).Str, "@", op.At))
	}
	return entries
}

var fullPace = Pace{Load: 1, Scale: 1}

func TestRowsAreSortedSpreadAndCut(t *testing.T) {
	const rows = "user,at\nc,2024-03-14 09:01\na,2024-03-14 08:00\nb,2024-03-14 08:00\n"
	for settings, want := range map[string]string{
		"time: at":                             "a@15s b@45s c@1h1m30s",
		"time: at, speed: 15":                  "a@1s b@3s c@4m6s",
		"time: at, spread: false":              "a@0s b@0s c@1h1m0s",
		"time: at, max_gap: 1m":                "a@15s b@45s c@2m30s",
		"time: at, max_gap: 1m, spread: false": "a@0s b@0s c@1m0s",
		"rate: 2":                              "c@0s a@500ms b@1s",
	} {
		if got := strings.Join(timetable(replayed(t, rows, defaultBounds, fullPace, "time: at", settings)),
			" "); got != want {
			t.Errorf("%s: got %s, want %s", settings, got, want)
		}
	}
	if first := replayed(t, rows, defaultBounds, Pace{Load: 3, Scale: 1})[0]; first.At.Seconds() != 5 ||
		first.Now != 1710403215000 {
		t.Errorf("at three times the load, the first row is at %v, %v", first.At, first.Now.Time())
	}
}

func TestLargeTracesReplayAsSmallOnesDo(t *testing.T) {
	rows := "user,at\n"
	for i := range 2000 {
		rows += fmt.Sprintf("u%d,%d\n", i, 1710403200+(i^7)/3)
	}
	want := timetable(replayed(t, rows, defaultBounds, fullPace))
	for _, limit := range []bounds{{sorted: 1e9}, {window: 10_000}} {
		if got := timetable(replayed(t, rows, limit, fullPace)); !slices.Equal(got, want) || len(got) != 2000 {
			t.Errorf("within %+v the replay differs", limit)
		}
	}
	if _, _, err := openTrace(t, rows, bounds{}); err == nil || !strings.Contains(err.Error(), "sort it by at") {
		t.Errorf("got %v", err)
	}
	thinned := timetable(replayed(t, rows, defaultBounds, Pace{Load: 1, Scale: 0.25}))
	if math.Abs(float64(len(thinned))-500) > 60 || slices.ContainsFunc(thinned, func(entry string) bool {
		return !slices.Contains(want, entry)
	}) {
		t.Errorf("a quarter of the rows should keep their times; %d are left", len(thinned))
	}
}

func TestColumnsDescribeTheOperation(t *testing.T) {
	ops := replayed(t, "user,at,ID,op,bytes,ru\nu,1710403200,a/1,Write,2048,\nu,1710403201,a/1,get,,2.5\n",
		defaultBounds, fullPace,
		"time: at", "time: at, operation: op, size: bytes, ru: ru", "create}",
		"create}, get: {kind: read, knows: [user]}")
	write := &ops[0].Actions[0]
	read := &ops[1].Actions[0]
	if !write.Inserts || write.Item.Stored() || write.Bytes != 2048 || write.RU != 0 || !read.Item.Stored() ||
		read.Bytes != 2048 || read.RU != 2.5 {
		t.Errorf("got %+v and %+v", write, read)
	}
	if id, given := read.Item.AppendText(nil, scenario.IDField); string(id) != "a~2F1" || !given ||
		read.Item.Identity() != write.Item.Identity() {
		t.Errorf("the read is of %s, given %v", id, given)
	}
}

func TestCohortsCountTheRows(t *testing.T) {
	s, source, err := openTrace(t, "user,at\nlone,1710403200\nhot,1710403201\nhot,1710403202\nhot,1710403203\n",
		defaultBounds)
	if err != nil {
		t.Fatal(err)
	}
	stored := source.Data(s, nil).Cohorts[0]
	for i := range uint64(20) {
		item := stored.Sample(i, 5000)
		user := item.Value(userField).Str
		share := stored.Probability(&item, userField.Set())
		if at, _ := item.Time(userField + 1); share != map[string]float64{"hot": 0.75}[user] ||
			i == 0 && user != "hot" || at != 5000 {
			t.Errorf("sample %d is %s at %d, with a share of %g", i, user, at, share)
		}
	}
}

func TestWideFilesKeepTheNamedColumns(t *testing.T) {
	header := ""
	for i := range 100 {
		header += fmt.Sprintf("c%d,", i)
	}
	s, _, err := openTrace(t, header+"User,at\n"+strings.Repeat("x,", 101)+"1710403200\n", defaultBounds)
	if err != nil || len(s.Items.Fields) != 64 || s.Designs[0].Containers[0].Key.Paths()[0] != "/User" {
		t.Errorf("got %v", err)
	}
}

func TestTraceFaultsNameLineAndCause(t *testing.T) {
	const rows = "user,at,n\na,2024-03-14,1\nb,2024-03-15,-1\n"
	for _, c := range [][]string{
		{"rows.csv:3: at is blank", "user,at\na,2024-03-14\nb,\n"},
		{"raise trace.speed, or cut idle time with trace.max_gap", "user,at\na,2024-03-14\nb,2024-05-14\n"},
		{"set trace.dates to day-first or month-first", "user,at\na,01/02/2024\n"},
		{`rows.csv:3: n is "-1", and a charge`, rows, "time: at", "time: at, ru: n"},
		{`rows.csv:2: user is "a", which names none of the operations`, rows, "time: at", "time: at, operation: user"},
		{`rows.csv:2: user is "a", which is not a time`, rows, "/user", `"{day(user)}"`},
		{`test.yaml:2: rows.csv has no column named "att"; did you mean "at"?`, rows, "time: at", "time: att"},
		{"there is no such file", rows, "rows.csv", "gone.csv"},
		{`needs either "time"`, rows, ", time: at", ""},
		{"test.yaml:3: write is a batch, so the trace needs", rows, "create", "batch"},
		{`"load" does not go with a trace`, rows, "keys:", "load: {for: 1s, rate: 1}\nkeys:"},
		{`"fields" does not go with a trace`, rows, "keys:", "items: {fields: {a: {unique: true}}}\nkeys:"},
	} {
		if _, _, err := openTrace(t, c[1], defaultBounds, c[2:]...); err == nil ||
			!strings.Contains(err.Error(), c[0]) {
			t.Errorf("got %v, want %s", err, c[0])
		}
	}
}

func TestDigestCoversTheRows(t *testing.T) {
	one, _, _ := openTrace(t, "user,at\na,1710403200\n", defaultBounds)
	other, _, _ := openTrace(t, "user,at\nb,1710403200\n", defaultBounds)
	if one.Digest == other.Digest {
		t.Error("other rows give the same digest")
	}
}

func TestAdjacentRowsWithOneBatchValueAreOneOperation(t *testing.T) {
	const rows = "at,user,op,tx\n" +
		"2024-03-14T08:00:03.1Z,a,write,7\n2024-03-14T08:00:03.2Z,b,drop,7\n2024-03-14T08:00:01.1Z,c,write,\n" +
		"2024-03-14T08:00:02.1Z,d,write,8\n2024-03-14T08:00:02.1Z,d,write,8\n2024-03-14T08:00:02.1Z,d,write,8\n"
	edits := func(steps string) []string {
		return []string{"time: at", "time: at, operation: op, batch: tx", "{kind: create}",
			"{kind: create}, drop: {kind: delete, knows: [user]}, fill: {kind: batch, ru: 30}, " +
				"move: {kind: batch, steps: " + steps + "}"}
	}
	for _, limit := range []bounds{defaultBounds, {window: 1 << 20}} {
		var got []string
		for _, op := range replayed(t, rows, limit, Pace{Load: 1, Scale: 1}, edits("[write, drop]")...) {
			text := fmt.Sprint(op.Operation, ":")
			for _, action := range op.Actions {
				text += fmt.Sprint(" ", action.Kind, "/", action.RU)
			}
			got = append(got, text)
		}
		want := []string{"0: create/0", "2: create/10 create/10 create/10", "3: create/0 delete/0"}
		if !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	long := rows + strings.Repeat("2024-03-14T08:00:04Z,e,write,9\n", 101)
	for want, text := range map[string]string{"rows.csv:2: no batch under": rows, "rows.csv:8: the batch that": long} {
		_, _, err := openTrace(t, text, defaultBounds, edits("[write]")...)
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
