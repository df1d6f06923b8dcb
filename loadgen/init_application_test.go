package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/testsupport/fakegateway"
	"cosmos-loadgen/loadgen/internal/testsupport/simulated"
)

// initiated is a scenario that init has written.
type initiated struct {
	*scenario.Scenario
	ran invocation
}

// initWith takes the names of files in testdata/init, whole paths, and flags as --name=value.
func initWith(t *testing.T, arguments ...string) initiated {
	t.Helper()
	path := filepath.Join(t.TempDir(), "test.yaml")
	ran := invoke(t, nil, append([]string{"init", path}, list.Map(arguments, func(argument string) string {
		switch {
		case strings.HasPrefix(argument, "--"):
			return argument
		case filepath.IsAbs(argument):
			return "--from=" + argument
		}
		return "--from=testdata/init/" + argument
	})...)...)
	ran.expect(t, statusPassed)
	text := readText(t, path)
	s, err := scenario.Parse(path, strings.NewReader(text))
	if err != nil || schemaFault(t, text) != nil {
		t.Fatalf("%v, %v\n%s", err, schemaFault(t, text), text)
	}
	return initiated{s, ran}
}

func (s initiated) expect(t *testing.T, texts ...string) {
	t.Helper()
	invocation{stdout: s.Text}.expect(t, statusPassed, texts...)
}

func TestInitImportsTheAccountAndTheThroughput(t *testing.T) {
	t.Parallel()
	for file, want := range map[string]string{
		"account-strong.json":     "manual 1000 strong 2",
		"account-serverless.json": "serverless 0 session 1",
		"commented-template.json": "manual 1000 session 1",
		"module-template.json":    "manual 2000 session 1",
		"terraform.tfstate":       "manual 1000 session 1",
	} {
		s := initWith(t, "loans.jsonl", file)
		c := s.Container
		got := fmt.Sprint(c.Offer.Mode, " ", c.Offer.Throughput, " ", c.Consistency, " ", c.Regions)
		if got != want || s.Chosen != "member" {
			t.Errorf("%s gives %s under %s, want %s under member", file, got, s.Chosen, want)
		}
	}
}

func TestInitSharesADatabasesThroughput(t *testing.T) {
	t.Parallel()
	s := initWith(t, "loans.jsonl", "shared-database.json")
	s.ran.expect(t, statusPassed, "fines: its items are guessed")
	containers := s.Designs[0].Containers
	shares := func(c scenario.NamedContainer) bool { return c.Shared && c.Offer.Throughput == 800 }
	if s.Chosen != "current" || len(s.Designs) != 1 || len(list.Where(containers, shares)) != 2 {
		t.Errorf("two containers must share 800 RU/s:\n%s", s.Text)
	}
	alone := initWith(t, "loans.jsonl", "shared-database.json", "--container=loans")
	alone.expect(t, "throughput: 800", "which it shares with fines", "chosen: member")
}

// folderOf writes files, given as a path and a text, in a new folder.
func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

// templateOf defines containers, each given as "database/name /key" and perhaps further properties of its resource.
func templateOf(t *testing.T, containers ...string) string {
	t.Helper()
	resources := list.Map(containers, func(c string) string {
		parts := append(strings.SplitN(c, " ", 3), "")
		return fmt.Sprintf(`{"type": "Microsoft.DocumentDB/databaseAccounts/sqlDatabases/containers", "name": "a/%s",
			"properties": {"resource": {"partitionKey": {"paths": [%q], "version": 2}, %s}}}`,
			parts[0], parts[1], parts[2])
	})
	return writeFile(t, "main.json", `{"contentVersion": "1", "resources": [`+strings.Join(resources, ",")+`]}`)
}

func TestEachContainerKeepsItsOwnSkewUnderOneName(t *testing.T) {
	t.Parallel()
	data := folderOf(t, map[string]string{
		"users.jsonl": rowsOf("", 600, func(i int) string { return fmt.Sprintf(`{"id":"u%d","pk":"p%d"}`, i, i%100) }),
		"events-export.json": rowsOf("", 200, func(i int) string {
			return fmt.Sprintf(`{"id":"e%d","pk":"d%d","level":%d}`, i, max(0, i-119), i%3)
		}),
		"events.sql": "SELECT * FROM c WHERE c.pk = @pk",
		"other.sql":  "SELECT * FROM c WHERE c.pk = @pk AND c.id = @id",
	})
	s := initWith(t, data, templateOf(t, "d/users /pk", `d/events /pk "defaultTtl": 86400`,
		`d/by-level /level "materializedViewDefinition": {"sourceCollectionId": "events"}`))
	s.expect(t, "existing: 800", "users: {share: 75%", "ttl: 1d", "index_of: events", "other.sql:1: it could be of any")
	for i, want := range []float64{0, 0.6} {
		key := s.Designs[0].Containers[i].Key
		field := key.Levels[0].Else.Parts[0].Field
		hot := list.Most(s.Items.Fields[field].Skew.Hot, func(hot scenario.Share) float64 { return hot.Share })
		if hot != want || !slices.Equal(key.Paths(), []string{"/pk"}) {
			t.Errorf("%s has the key %v, and a hot share of %g, want %g", key.Name, key.Paths(), hot, want)
		}
		if query := s.Operations[len(s.Operations)-1]; query.Knows.Has(field) != (key.Name == "events") {
			t.Errorf("the query of events knows %v", s.Items.Names(query.Knows))
		}
	}
}

// A shop keeps an order's lines apart in one version, and within the order in the other.
func TestVersionsOfAnApplicationAreCompared(t *testing.T) {
	t.Parallel()
	customer := func(i int) string { return fmt.Sprintf(`"customer-%d"`, i%40) }
	order := func(i int) string { return fmt.Sprintf(`"id":"order-no-%d","customerId":%s`, i, customer(i)) }
	data := folderOf(t, map[string]string{
		"v1/clients": rowsOf("", 40, func(i int) string { return `{"id":` + customer(i) + `}` }),
		"v1/orders":  rowsOf("", 120, func(i int) string { return "{" + order(i) + "}" }),
		"v1/lines": rowsOf("", 360, func(i int) string {
			return fmt.Sprintf(`{"id":"l%d","orderId":"order-no-%d"}`, i, i%120)
		}),
		"v2/clients": rowsOf("", 40, func(i int) string {
			return fmt.Sprintf(`{"id":%s,"type":"customer","customerId":%[1]s}`, customer(i))
		}) + rowsOf("", 120, func(i int) string { return "{" + order(i) + `,"type":"order","lines":[1,2,3]}` }),
	})
	template := templateOf(t, "v1/clients /id", "v1/orders /id", "v1/lines /id", "v2/clients /customerId")
	s := initWith(t, template, data)
	s.expect(t, "existing: 520", "orderId: {distinct: 120}", `id: "{customerId}"`, `id: "{orderId}"`,
		"without: [lines]", "clients: {key: /customerId, types: [order, customer]",
		"orders: {key: /id, types: [order], size: 47B")

	before, after, _ := strings.Cut(s.Text, "\noperations:")
	_, after, _ = strings.Cut(after, "\nload:")
	path := filepath.Join(filepath.Dir(s.File), "typed.yaml")
	err := os.WriteFile(path, []byte(before+`
operations:
  open: {kind: read, type: order, share: 100%, knows: [id, customerId], then: [lines, note]}
  note: {kind: create, type: lines, ru: 5}
  lines: {kind: query, type: lines, where: [orderId]}
load:`+after+"    operations: {open: {then: []}}\n"), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	// A point read is 1 RU, a query for three small items about 3 more, and the write is stated to be 5.
	result := modelled(t, path, "--no-what-ifs")
	near(t, "the RU of an order with its lines inside", result.Key("v2").RUPerOperation(), 1, 0.01)
	near(t, "the RU of an order with its lines apart", result.Key("v1").RUPerOperation(), 9, 0.3)

	invoke(t, nil, "init", "--from", template, path+".other").expect(t, statusBadInput, "choose one with --database")
	initWith(t, template, data, "--database=v1").expect(t, "chosen: current", "existing: 520")
}

func TestWhatExportWritesGivesTheSamePlan(t *testing.T) {
	t.Parallel()
	const load = "--set=load[0].rate=1500"
	for _, c := range []struct{ file, key, kept string }{
		{"ttl-minus-1.json", "id", "ttl: -1"}, {"shared-database.json", "current", "database: {mode: manual"},
	} {
		first := initWith(t, "loans.jsonl", c.file)
		exported := invoke(t, nil, "export", "--as=terraform", "--key", c.key, load, first.File)
		exported.expect(t, statusPassed)
		second := initWith(t, "loans.jsonl", writeFile(t, "main.tf", exported.stdout))
		second.expect(t, c.kept, "chosen: "+c.key)
		want := modelled(t, first.File, load, "--keys", c.key, "--no-what-ifs").Key(c.key)
		got := modelled(t, second.File, load, "--keys", c.key, "--no-what-ifs").Key(c.key)
		if difference := cmp.Diff(want.Plan, got.Plan); difference != "" || got.Plan == nil || !got.Pass {
			t.Errorf("the plans differ in %q, or what was exported fails:\n%s", difference, second.Text)
		}
	}
}

func TestALogTakesItsItemsAndKeyFromTheDefinition(t *testing.T) {
	t.Parallel()
	s := initWith(t, "ranges.csv", "container.json", "throughput.json")
	key := &s.Designs[0].Containers[0].Key
	if s.Items.Existing != 36.6e6 || key.Expression != "/tenantId" || s.LogOf(key) == nil || s.Chosen != key.Name {
		t.Errorf("want 36.6 million items under the logged key /tenantId:\n%s", s.Text)
	}
	near(t, "the stored bytes", s.Items.StoredBytes()/cosmos.KB/72e6, 1, 0.001)
	near(t, "the throughput", s.Container.Offer.Throughput, 20_000, 0)
	// contoso has three quarters of the writes. They were served, so it does not have three quarters of the 69 GB.
	if current := modelled(t, s.File, "--keys", "current").Keys[0]; current.FailedOperations > 0 ||
		slices.ContainsFunc(current.Reasons, func(r result.Reason) bool { return !r.Code.AboutLoad() }) {
		t.Errorf("%d operations fail, and the reasons are %+v", current.FailedOperations, current.Reasons)
	}
}

func TestInitFindsDocumentTypes(t *testing.T) {
	t.Parallel()
	documents := readText(t, "testdata/init/two-types.json")
	renamed := writeFile(t, "chat.json", strings.ReplaceAll(documents, `"type"`, `"docType"`))
	queries := writeFile(t, "q.sql",
		"SELECT * FROM c WHERE c.docType = 'Session';\nSELECT * FROM c WHERE c.docType = 'Gone'")
	// A session such as {"id":"s10","type":"Session","tenantId":"t10"} has 46 bytes.
	initWith(t, "two-types.json").expect(t, "Message: {share: 80%", "has: [tenantId, cacheHit]}",
		"Session: {share: 20%, size: 46B, indexed: 3, has: [tenantId]}", "cacheHit: {values: {false: 100%}}")
	initWith(t, renamed, queries).expect(t, "type_property: docType", "Session: {share: 20%, has: [tenantId]}",
		"q.sql:2: no item of", "c.docType = 'Session'")
	if s := initWith(t, "two-types.json", "--anonymize"); strings.Contains(s.Text+s.ran.stdout, "Session") {
		t.Errorf("a type is given away:\n%s", s.Text)
	}
}

func TestInitTakesFilesThatAreShortOrPartlyFaulty(t *testing.T) {
	t.Parallel()
	one := initWith(t, "one-document.json")
	one.expect(t, "one-document.json", "member: {distinct: 1000} # a guess", "member: /member")
	if !slices.Contains(one.Guessed, "items.fields") {
		t.Errorf("the guesses are %v", one.Guessed)
	}

	queries := initWith(t, "loans.jsonl", "one-bad-query.sql")
	queries.ran.expect(t, statusPassed, "Warning: a query is left out: testdata/init/one-bad-query.sql:4:")
	if got := queries.OperationNames(); !slices.Equal(got, []string{"write", "by-member", "by-branch"}) {
		t.Errorf("the operations are %v", got)
	}

	initWith(t, "short-date.csv", "--time=Date,Time", "--dates=year-first").ran.
		expect(t, statusPassed, "2026-03-14T09:00:00Z", "at 1 a second")

	badges := initWith(t, "map-of-ids.jsonl", "--anonymize")
	badges.expect(t, "badges is one map")
	if got := badges.Items.Names(scenario.AllFields); !slices.Equal(got, []string{"id", "town"}) {
		t.Errorf("the fields are %v", got)
	}
}

func TestALiveRunStoresOnlyADesignsOwnTypes(t *testing.T) {
	simulated.Run(t, func(t *testing.T) {
		ran := runAt(t, fakegateway.Simulate(t, fakegateway.Options{}), `
container: {throughput: 2000}
items:
  existing: 500
  fields: {pk: {distinct: 10}, cartPk: {distinct: 50, property: pk}}
  types: {order: {share: 20%, has: [pk]}, cart: {share: 20%, has: [cartPk]}, line: {share: 60%, has: [pk]}}
operations:
  order: {kind: read, type: order, share: 50%, knows: [id, pk], then: [line]}
  cart: {kind: upsert, type: cart, share: 50%}
  line: {kind: create, type: line}
load: [{for: 2s, rate: 30}]
designs:
  embedded:
    without: [line]
    containers: {orders: {key: /pk, types: [order]}, carts: {key: /cartPk}}
    operations: {order: {then: []}}
`)
		if ran.Result == nil || ran.Keys[0].Live == nil {
			t.Fatalf("%+v", ran.invocation)
		}
		// The gateway refuses a document whose /pk is not the key value that it is sent under.
		ran.expectNoErrors(t)
	})
}

func TestDocumentsWithTooManyFieldsLeaveRoomForAnotherContainersKey(t *testing.T) {
	t.Parallel()
	wide := rowsOf("", 40, func(row int) string {
		text := fmt.Sprintf(`{"id":"w%d","pk":"p%d"`, row, row%7)
		for i := range scenario.MaxFields + 8 {
			text += fmt.Sprintf(`,"f%dId":"v%d"`, i, row/(1+i%4)%(2+i%9))
		}
		return text + "}"
	})
	s := initWith(t, folderOf(t, map[string]string{"wide.jsonl": wide}), templateOf(t, "d/wide /pk", "d/other /region"))
	for i, want := range []string{"/pk", "/region"} {
		if got := s.Designs[0].Containers[i].Key.Paths(); !slices.Equal(got, []string{want}) {
			t.Errorf("container %d has the key %v, want %s", i, got, want)
		}
	}
}
