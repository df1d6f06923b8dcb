package report

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"cosmos-loadgen/internal/report/anonymize"
	"cosmos-loadgen/internal/report/migrate"
	"cosmos-loadgen/internal/report/store"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/testsupport/sample"
)

const privateScenario = `# Ask Northwind before sharing.
name: Contoso-orders
description: >
  Traffic of Tailspin Toys.
container: {throughput: 30000}  # agreed with Wingtip
trace: {file: /home/ops/litware-export.csv.gz, time: at}
items:
  fields:
    tenant: {distinct: 500, hot: {contoso: 40%, "Adatum \u00c9nergie": 5%, 90210: 80%}}
    user: {distinct: 3, within: tenant, distinct_for: {contoso: 60000}}
    state: {values: {read: 80%, 80: 20%}}
operations:
  contoso-report: {kind: read, share: 80%, since: {contosoAt: 7d}}
keys:
  generic: {by: type, cases: {ticket: "{ticketId}"}}
  split-contoso: {by: tenant, cases: {contoso: "contoso_{user}"}, else: "{tenant}"}
`

func privateSample() *result.Result {
	r := sample.Measured(sample.Ordinary)
	s := &r.Scenario
	s.Name, s.Description, s.Text = "Contoso-orders", "Traffic of Tailspin Toys.", privateScenario
	s.NamedValues = []result.Value{sample.Text("contoso"), `"Adatum \u00c9nergie"`, "90210", sample.Text("read"), "80"}
	s.Guesses = []string{"The share of CONTOSO in litware-export.csv.gz was guessed."}
	s.Phases[2].Name, r.Run.Label = "contosoSale", "zip90210"
	r.Run.Command = `/home/ops/bin/loadgen run --target https://fabrikam-prod.documents.azure.com ` +
		`--out='/srv/proseware reports' --seed 7 --keys split-contoso woodgrove/a.yaml`
	r.Problems = []string{
		"dial tcp 10.1.2.3: fabrikam-prod-westus.documents.azure.com refused “Adatum Énergie” in woodgrove/a.yaml"}
	r.Target.Note, r.Target.Image = "could not pull lamna.example/cosmos:1", "lamna.example/cosmos:1"
	r.Notes = nil
	migrate.Result(r)
	sample.Rename(r, 1, "split-contoso")
	sample.Rename(r, 0, "for-relecloud")
	sample.Rename(r, 2, "perms-Adatum-Énergie or adatumÉnergie")
	r.Verdict.Chosen, r.Verdict.Ties = new("split-contoso"), []string{"split-contoso"}
	for i := range r.Keys {
		k := &r.Keys[i]
		k.Expression = `{cases: {contoso: "contoso_{user}"}}`
		k.ByOperation[0].Name, k.ByPhase[1].Name = "contoso-report", "contosoSale"
		k.HotValues = append(k.HotValues,
			result.HotValue{Value: []result.Value{sample.Text("contoso_margie"), "5550123"}},
			result.HotValue{Value: []result.Value{sample.Text("contoso"), result.MissingValue}})
		k.Reasons = append(k.Reasons,
			result.Reason{Code: result.ReasonFailed, Phase: "contosoSale", Operation: "contoso-report"})
		if k.Exit != nil {
			k.Exit.To = "split-contoso"
		}
	}
	r.Keys[3].Predicted.HotValues[0].Value = []result.Value{sample.Text("relecloud")}
	return r
}

func TestAnonymizeLeavesNoRealValueInAnyForm(t *testing.T) {
	r := privateSample()
	before := strings.ToLower(sample.Render(t, store.WriteJSON, r))
	after := outputs(t, anonymize.Result(r))
	if strings.ToLower(sample.Render(t, store.WriteJSON, r)) != before {
		t.Error("the original changed")
	}
	for _, secret := range []string{"contoso", "adatum", "90210", "margie", "5550123", "global-spring", "player-7",
		"relecloud", "northwind",
		"tailspin", "wingtip", "litware", "/home/ops", "fabrikam", "proseware", "woodgrove", "lamna",
		"10.1.2.3", "17d35dd6", "5f1c09ab"} {
		if !strings.Contains(before, secret) {
			t.Errorf("the sample lacks %q", secret)
		}
		for form, content := range after {
			if at := strings.Index(strings.ToLower(content), secret); at >= 0 {
				t.Errorf("%s holds %q: %q", form, secret, content[max(0, at-60):at+len(secret)])
			}
		}
	}
}

func TestAnonymizeIsConsistent(t *testing.T) {
	r := anonymize.Result(privateSample())
	_, err := store.Decode([]byte(sample.Render(t, store.WriteJSON, r)))
	if err != nil || *r.Verdict.Best != "split-value-1" || r.Keys[0].Exit.To != "split-value-1" {
		t.Errorf("the best key is %q: %v", *r.Verdict.Best, err)
	}
	for _, k := range r.Keys {
		if got := k.HotValues[1].Value[0]; got != `"value-1.1"` {
			t.Errorf("the composite value is %s", got)
		}
		if got := k.HotValues[2].Value; !slices.Equal(got, []result.Value{`"value-1"`, result.MissingValue}) {
			t.Errorf("the named value is %s", got)
		}
	}
	sample.WantParts(t, r.Scenario.Text, "value-1: 40%", "value-3: 80%", "value-1-report:", "kind: read", "share: 80%",
		"file: trace.csv.gz", "value-1_{user}", "{ticketId}")
	want := "loadgen run --target HIDDEN --out=HIDDEN --seed 7 --keys split-value-1 value-1-orders.yaml"
	if r.Run.Command != want {
		t.Errorf("the command is %q", r.Run.Command)
	}
	if err := yaml.Unmarshal([]byte(r.Scenario.Text), new(map[string]any)); err != nil {
		t.Error(err)
	}
}

func TestAScenarioThatCannotBeAnonymizedIsLeftOut(t *testing.T) {
	endless := "a0: &a0 [secret]\n"
	for i := range 40 {
		endless += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, text := range []string{"hot: {secret", endless} {
		r := sample.New(sample.Tiny)
		r.Scenario.Text = text
		if got := anonymize.Result(r).Scenario.Text; strings.Contains(got, "secret") {
			t.Errorf("got %.200q", got)
		}
	}
}
