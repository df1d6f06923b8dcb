package writeup

import (
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/outcome"
	"cosmos-loadgen/loadgen/internal/study"
	"cosmos-loadgen/loadgen/internal/study/remedy"
)

// Remedies puts a container's fixes in the form that their page and their text are written from.
func Remedies(j *job.Job, found *remedy.List) *result.Remedies {
	written := &result.Remedies{
		Today:     Of(&job.Run{Job: j, Studies: []*study.Study{found.Today}}),
		TodayCost: found.TodayCost, Unbuilt: found.Unbuilt, OnGuesses: found.OnGuesses,
	}
	for _, r := range found.Remedies {
		fix := result.Remedy{
			Kind: string(r.Kind), Hindrance: string(r.Hindrance), Take: r == found.Take,
			Field: r.Field, Value: values(r.Value), Operations: r.Operations,
		}
		if r.Study != nil {
			fix.Key = new(describeKey(r.Study, nil))
			fix.Key.Reasons = Reasons(r.Study.Reasons)
		}
		if r.Helps() {
			addPrice(&fix, r)
		}
		written.Fixes = append(written.Fixes, fix)
	}
	return written
}

func addPrice(fix *result.Remedy, r *remedy.Remedy) {
	fix.Entry = r.Entry
	fix.MonthlyCost = r.MonthlyCost()
	fix.OneOffCost = outcome.Round(r.Cost, 2)
	fix.Splits = r.Splits
	if r.Move != nil {
		fix.Move = RekeyPlan(r.Move)
	}
	for i, c := range r.Study.Design.Containers() {
		fix.Containers = append(fix.Containers, result.RemedyContainer{
			Key: c.Key.Expression, Container: describeContainer(&c.Scenario.Container),
			CreateAt: r.CreateAt(i),
		})
	}
}
