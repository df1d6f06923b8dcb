package prose

import (
	"slices"
	"strings"
	"testing"

	"cosmos-loadgen/internal/report/migrate"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/internal/testsupport/sample"
)

// ranked has passing keys a, b and c, in that order, whose lives cost so much.
func ranked(by result.Criterion, ties []string, costs ...float64) *result.Result {
	r := &result.Result{ModelRevision: 2, Valid: true, Complete: true}
	r.Verdict = result.Verdict{Best: new("a"), Ranking: []string{"a", "b", "c"}, Ties: ties, DecidedBy: by}
	r.Verdict.RankedBy = result.ByLifeCost
	for i, name := range r.Verdict.Ranking {
		r.Keys = append(r.Keys, result.Key{Name: name, Pass: true, Life: &result.Life{Cost: costs[i]},
			Sizing: &result.Sizing{NewContainer: &result.Need{}}})
	}
	return r
}

// storedHeadline is that of a result which has no merits but those that its figures give.
func storedHeadline(r *result.Result) string {
	r.Keys[0].Merit = nil
	migrate.Result(r)
	return Headline(r)
}

func TestAWinnerThatCostsMoreSaysWhy(t *testing.T) {
	fragile := []result.Reason{{Code: result.ReasonLowMaxLoad, Value: 2.5, Limit: 3}}

	r := ranked(result.DecidedBySoundness, nil, 120, 200, 100)
	r.Key("c").Fragile = fragile
	sample.WantParts(t, storedHeadline(r), "costs $120 a month, against $100 under c, which is fragile")
	sample.WantParts(t, FragileText(r.Key("c")), "past 2.5× the load no throughput is enough")

	r = ranked(result.DecidedByMaxLoad, []string{"b"}, 120, 118, 100)
	r.Key("b").Sizing.MaxLoad, r.Key("c").Fragile = new(40.0), fragile
	sample.WantParts(t, storedHeadline(r),
		"against $118 under b; that is a tie, but a can take >1,000× the load, against 40×",
		"c costs $100, but is fragile")

	r.Verdict.Chosen = new("c")
	sample.WantParts(t, storedHeadline(r), "The chosen key, c, passes: it ranks below a", "under c, which is fragile")
}

func TestATieLeavesOutAKeyThatTakesLessLoad(t *testing.T) {
	r := ranked(result.DecidedByNothing, []string{"b", "c"}, 100, 100, 100)
	sample.WantParts(t, storedHeadline(r), "a, b and c tie")
	r.Key("c").Sizing.MaxLoad = new(40.0)
	sample.WantParts(t, storedHeadline(r), "a and b tie")
}

func TestTheBriefSaysWhatCouldUndoTheVerdict(t *testing.T) {
	r := ranked(result.DecidedByCost, nil, 100, 200, 300)
	a := r.Key("a")
	a.Life.OutgrownDay, a.Life.StopDay, a.Sizing.PresentCost = new(90.0), new(730.0), new(500.0)
	r.Verdict.Flips = []result.Flip{
		{Guess: result.GuessHotShare, Field: "tenant", HotValue: []result.Value{sample.Text("contoso")},
			From: 0.1, To: 0.3, Winner: "b"},
		{Guess: result.GuessOperationShare, Operation: "list", From: 0.2, To: 0.05, Winner: "c"},
		{Guess: result.GuessItemSize, From: 1024, To: 3072, Winner: "b"},
	}
	brief := ""
	for _, fact := range Brief(r) {
		brief += fact.Text
	}
	sample.WantParts(t, brief, "throughput runs out in 90 days", "projection stops after 2 years",
		"If the share of “contoso” in tenant were about 30%, not 10%, b would win.",
		"The report has 2 other such changes.")
	sample.WantParts(t, strings.Join(LifeNotes(r), " "), "operation “list” were about 5%, not 20%, c would win",
		"the item size were about 3 KB, not 1 KB")
}

func TestTodaysBillIsTheChosenKeys(t *testing.T) {
	r := ranked(result.DecidedByCost, nil, 100, 200, 300)
	r.Key("a").Sizing.PresentCost, r.Key("c").Sizing.PresentCost = new(650.0), new(520.0)
	r.Key("c").Pass, r.Verdict.Chosen = false, new("c")
	now := Brief(r)[slices.IndexFunc(Brief(r), func(f Fact) bool { return f.Term == "Now" })]
	sample.WantParts(t, now.Text, "Under c, this container costs $520")
}
