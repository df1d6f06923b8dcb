package recording

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"cosmos-loadgen/loadgen/internal/cosmos/sql"
	"cosmos-loadgen/loadgen/internal/input/scenario"
)

func TestQueriesAreNamedAndLoseOnlyTheirValues(t *testing.T) {
	for _, c := range []struct{ text, name, shape string }{
		{"SELECT * FROM c", "list-all", "SELECT * FROM c"},
		{"SELECT TOP 5 *\n  FROM c WHERE c.a1 = 'it\\'s' AND c[\"b\"][0] > -1.5e3 ORDER BY c.at DESC",
			"list-by-a1-b-sorted-by-at", `SELECT TOP ? * FROM c WHERE c.a1 = ? AND c["b"][0] > ? ORDER BY c.at DESC`},
		{`SELECT VALUE COUNT(1) FROM c WHERE c.address.zip IN ("1", @p2)`, "count-by-zip",
			"SELECT VALUE COUNT(?) FROM c WHERE c.address.zip IN (?)"},
	} {
		q, err := sql.Parse(c.text)
		if err != nil {
			t.Fatal(err)
		}
		if name, shape := QueryName(q), Shape(c.text); name != c.name || shape != c.shape {
			t.Errorf("%s\ngives %s: %s", c.text, name, shape)
		}
	}
}

func recordHelpDesk(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "desk.jsonl")
	w, err := Create(path)
	if err != nil {
		t.Fatal(err)
	}
	row := func(kind scenario.Kind, item map[string]any) Row {
		return Row{Request{
			Container: "app/desk", Key: []string{"/tenantId"}, Operation: string(kind), Kind: kind,
			Bytes: 600, Indexed: 9,
		}, item}
	}
	write := func(batch bool, rows ...Row) {
		if err := w.Write(rows, batch); err != nil {
			t.Fatal(err)
		}
	}
	query := func(name, text string, within int) {
		asked := row(scenario.Query, nil)
		asked.Request.Operation, asked.Request.SQL, asked.Request.Within, asked.Request.Bytes = name, text, within, 0
		write(false, asked)
	}
	for _, id := range []string{"t1", "t2"} {
		ticket := map[string]any{"id": id, "type": "ticket", "tenantId": "acme", "ticketId": id, "status": "open"}
		comment := map[string]any{"id": "c" + id, "type": "comment", "tenantId": "acme", "ticketId": id}
		write(false, row(scenario.Create, ticket))
		patch := row(scenario.Patch, ticket)
		patch.Request.Changes = []string{"/status"}
		write(true, row(scenario.Create, comment), patch)
		write(true, row(scenario.Create, comment), row(scenario.Create, comment))
		query("thread", "SELECT * FROM c WHERE c.ticketId = '"+id+"'", 1)
		query("open", "SELECT TOP 9 * FROM c WHERE c.tenantId = 'acme' AND c.status = 'open'", 0)
	}
	other := row(scenario.Read, map[string]any{"id": "1"})
	other.Request.Container = "app/settings"
	write(false, other)
	if _, err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestAScenarioHasTheOperationsAndNotTheTestsScale(t *testing.T) {
	path := recordHelpDesk(t)
	summary, err := Read(t.Context(), path, "")
	if err != nil || !Is(path) || summary.Container != "app/desk" || summary.Others[0] != "app/settings" {
		t.Fatalf("%+v, %v", summary, err)
	}
	text := summary.Scenario()
	for _, want := range []string{
		"create-ticket: {share: 20%, kind: create, type: ticket}",
		"batch-create-comment-patch-ticket: {share: 20%, kind: batch, steps: [create-comment, patch-ticket], " +
			"same: [tenantId, ticketId]}",
		"batch-create-comment: {share: 20%, kind: batch, type: comment, count: [2, 2]",
		"patch-ticket: {kind: patch, type: ticket, knows: [id, tenantId], changes: [status]}",
		`c.ticketId = @value1 AND c.tenantId = @partitionKey1", matches: 1}  # SCALE UP`,
		"SELECT TOP 9 * FROM c WHERE c.tenantId = @value2 AND c.status = 'open'\"}",
		"tenantId: {distinct: 1000, zipf: 0.8}  # SCALE UP: the test had 1 value",
		`id: "{ticketId}"`, "guessed: [load, items.existing, items.fields",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the scenario lacks %s", want)
		}
	}
	if _, err := scenario.Parse("desk.yaml", strings.NewReader(text)); err != nil || strings.Contains(text, "acme") {
		t.Errorf("it must parse, and name no tenant of the test: %v", err)
	}
	if t.Failed() {
		t.Log(text)
	}
	settings, err := Read(t.Context(), path, "settings")
	if err == nil {
		_, err = scenario.Parse("settings.yaml", strings.NewReader(settings.Scenario()))
	}
	if err != nil {
		t.Error(err)
	}
}

func TestOddRecordingsGiveScenariosThatParse(t *testing.T) {
	const create = `{"_request":{"key":["/id"],"operation":"create","kind":"create","bytes":90},"id":"1"`
	for _, rows := range []string{
		create + `}`,
		create + `,"type":"user","userId":"u"}` + "\n" + create + `,"type":"order","orderId":"o"}` + "\n" +
			`{"_request":{"operation":"both","kind":"query",` +
			`"sql":"SELECT * FROM c WHERE c.userId=@u AND c.orderId=@o"}}`,
		`{"_request":{"key":["/a/\"b, c\"","/d"],"operation":"q","kind":"query","sql":"SELECT * FROM c","within":1}}`,
	} {
		path := filepath.Join(t.TempDir(), "odd.jsonl")
		if err := os.WriteFile(path, []byte(rows), 0o600); err != nil {
			t.Fatal(err)
		}
		summary, err := Read(t.Context(), path, "")
		if err == nil {
			_, err = scenario.Parse("odd.yaml", strings.NewReader(summary.Scenario()))
		}
		if err != nil {
			t.Errorf("%s\n%v", rows, err)
		}
	}
}

func TestABrokenRowIsNamedByItsLine(t *testing.T) {
	path := recordHelpDesk(t)
	text, _ := os.ReadFile(path)
	if err := os.WriteFile(path, append([]byte("\ufeff"), text[:len(text)-9]...), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Read(t.Context(), path, "")
	if !Is(path) || err == nil || !strings.Contains(err.Error(), "desk.jsonl:15:") {
		t.Errorf("got %v", err)
	}
}

func TestAListOfAnyLengthHasOneShape(t *testing.T) {
	const from = "SELECT * FROM c WHERE "
	for text, want := range map[string]string{
		"c.id IN ( @param_id0,@param_id1 ) AND c.n in (1, 2, 3)":       "c.id IN ( ? ) AND c.n in (?)",
		"( ( c.id = @a AND c.k = @b ) OR ( c.id = @c AND c.k = @d ) )": "( ( c.id = ? AND c.k = ? ) )",
		"c.id = 1 OR c.id = 2 or c.id = 3 ORDER BY c.id":               "c.id = ? ORDER BY c.id",
		"(c.id = 1 OR c.id = 2) AND c.k = 3":                           "(c.id = ?) AND c.k = ?",
		"c.k = 1 AND c.id = 1 OR c.id = 2":                             "c.k = ? AND c.id = ? OR c.id = ?",
		`c["@id"] = 1 OR c["@type"] = 2 OR STARTSWITH(c.name, 'a OR b', true)`: `c["@id"] = ? OR c["@type"] = ? OR ` +
			"STARTSWITH(c.name, ?, true)",
	} {
		if got := Shape(from + text); got != from+want {
			t.Errorf("%s\ngives %s", text, got)
		}
	}
}

func TestAListIsDraftedAtItsUsualLength(t *testing.T) {
	op := &operation{texts: map[int]*queryText{}}
	for _, values := range []string{"1", "2, 3, 4", "5, 6, 7, 8, 9, 10"} {
		text := "SELECT * FROM c WHERE c.n IN (" + values + ") AND c.status = 'open'"
		op.SQL, op.rows = cmp.Or(op.SQL, text), op.rows+1
		op.addText(text)
	}
	const want = "SELECT * FROM c WHERE c.n IN (@value1, @value2, @value3) AND c.status = 'open'"
	if got := new(draft).sqlOf(op); got != want {
		t.Errorf("got %s", got)
	}
}

func TestARecordingIsKnownInAnyOrderOfItsProperties(t *testing.T) {
	for row, want := range map[string]bool{
		`{"Name":"a","_request":{"container":"app/desk","kind":"create"}}`: true,
		`{"Name":"a","_request":"GET /"}`:                                  false,
	} {
		path := filepath.Join(t.TempDir(), "sorted.jsonl")
		if err := os.WriteFile(path, []byte(row), 0o600); err != nil || Is(path) != want {
			t.Errorf("%s is a recording: %v, want %v (%v)", row, Is(path), want, err)
		}
	}
}

func TestAGzippedRecordingGivesTheSameOperations(t *testing.T) {
	plain := recordHelpDesk(t)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	text, errRead := os.ReadFile(plain)
	_, errWrite := w.Write(text)
	zipped := plain + ".gz"
	if err := errors.Join(errRead, errWrite, w.Close(), os.WriteFile(zipped, packed.Bytes(), 0o600)); err != nil {
		t.Fatal(err)
	}
	want, errPlain := Read(t.Context(), plain, "")
	got, errZipped := Read(t.Context(), zipped, "")
	if err := errors.Join(errPlain, errZipped); err != nil || !Is(zipped) {
		t.Fatalf("it is known as a recording: %t, %v", Is(zipped), err)
	}
	if text := strings.ReplaceAll(got.Scenario(), ".gz", ""); text != want.Scenario() {
		t.Errorf("it gives\n%s\nand unpacked\n%s", text, want.Scenario())
	}
}
