package prose

import (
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
	migrate.Result(r)
	return r
}

func TestAWinnerThatCostsMoreSaysWhy(t *testing.T) {
	r := ranked(result.DecidedByMaxLoad, []string{"b"}, 120, 118, 100)
	r.Key("b").Merit.MaxLoad = 6
	r.Key("c").BehindBy, r.Key("c").Merit.Fullness = result.DecidedByLargestValue, 0.9
	sample.WantParts(t, Headline(r), "costs $120 a month", "b costs $118, but takes only 6× the load: a close call.")
	sample.WantParts(t, WhyNot(r, r.Key("c")), "a value reaches 90% of its 20 GB")

	r.Verdict.Chosen = new("c")
	sample.WantParts(t, Headline(r), "The chosen key, c, passes", "best is a", "c costs $100, but a value reaches 90%")

	r.Key("c").Fragile = []result.Reason{{Code: result.ReasonLowMaxLoad, Value: 2.5, Limit: 3}}
	sample.WantParts(t, FragileText(r.Key("c")), "past 2.5× the load no throughput is enough")
}

func TestALoserSaysWhatItCostsMore(t *testing.T) {
	r := ranked(result.DecidedByCost, nil, 100, 120, 300)
	for name, want := range map[string]string{"a": "", "b": "costs 20% more", "c": "costs 3× as much"} {
		if got := WhyNot(r, r.Key(name)); got != want {
			t.Errorf("%s: %q", name, got)
		}
	}
}

func TestKeysThatAreAlikeLeaveOutOneThatTakesLessLoad(t *testing.T) {
	r := ranked(result.DecidedByNothing, []string{"b", "c"}, 100, 100, 100)
	sample.WantParts(t, Headline(r), "a and b tie: no figure tells them apart")
	r.Key("c").BehindBy = result.DecidedByNothing
	sample.WantParts(t, WhyNot(r, r.Key("c")), "no figure tells it from the best")
	r.Key("c").BehindBy, r.Key("c").Merit.MaxLoad = result.DecidedByMaxLoad, 40
	sample.WantParts(t, WhyNot(r, r.Key("c")), "takes only 40× the load")
}

func TestHowSureCountsTheWhatIfs(t *testing.T) {
	whatIf := func(name, best string, a, b *float64) result.WhatIf {
		return result.WhatIf{Name: name, Best: &best, Keys: []result.WhatIfKey{
			{Name: "a", Pass: a != nil, Cost: a}, {Name: "b", Pass: b != nil, Cost: b},
		}}
	}
	r := ranked(result.DecidedByCost, nil, 100, 200, 300)
	r.Verdict.WhatIfs = []result.WhatIf{
		whatIf("traffic triples", "a", new(300.0), nil),
		whatIf("writes cost a quarter more", "b", new(216.0), new(200.0)),
	}
	sample.WantParts(t, Brief(r)[0],
		"a is best in 1 of 2 what-ifs. At worst it costs 8% more than b. It breaks in none.")
	r.Verdict.WhatIfs = append(r.Verdict.WhatIfs, whatIf("the data triples", "b", nil, new(600.0)))
	sample.WantParts(t, Brief(r)[0], "best in 1 of 3", "It breaks if the data triples.")
}

func TestTheReportSaysWhatCouldUndoTheVerdict(t *testing.T) {
	r := ranked(result.DecidedByCost, nil, 100, 200, 300)
	a := r.Key("a")
	a.Life.OutgrownDay, a.Life.StopDay, a.Sizing.PresentCost = new(90.0), new(730.0), new(500.0)
	r.Verdict.Chosen = new("a")
	r.Verdict.Flips = []result.Flip{
		{Guess: result.GuessHotShare, Field: "tenant", HotValue: []result.Value{sample.Text("contoso")},
			From: 0.1, To: 0.3, Winner: "b"},
		{Guess: result.GuessOperationShare, Operation: "list", From: 0.2, To: 0.05, Winner: "c"},
		{Guess: result.GuessItemSize, From: 1024, To: 3072, Winner: "b"},
	}
	sample.WantParts(t, Notes(r)[0].Text, "throughput runs out in 90 days")
	sample.WantParts(t, strings.Join(Cautions(r), " "), "projection stops after 2 years")
	sample.WantParts(t, strings.Join(FlipTexts(r), " "),
		"If the share of “contoso” in tenant were about 30%, not 10%, b would win.",
		"operation “list” were about 5%, not 20%, c would win", "the item size were about 3 KB, not 1 KB")
}

func TestTodaysBillIsTheChosenKeysAndNoOthers(t *testing.T) {
	r := ranked(result.DecidedByCost, nil, 100, 200, 300)
	r.Key("a").Sizing.PresentCost, r.Key("c").Sizing.PresentCost = new(650.0), new(520.0)
	if notes := Notes(r); len(notes) > 0 {
		t.Errorf("with no chosen key the notes are %v", notes)
	}
	r.Key("c").Pass, r.Verdict.Chosen = false, new("c")
	sample.WantParts(t, Notes(r)[0].Text, "As provisioned, c costs $520")
}
