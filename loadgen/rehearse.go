package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/server/session"
)

func withDesigns(j *job.Job, designs ...*design.Design) *job.Job {
	other := *j
	other.Designs = designs
	other.NoSizing = true
	return &other
}

// rehearse moves a job's first design to its second on the target. The gate fails unless the copy is faithful.
func (t *target) rehearse(ctx context.Context, p *process, j *job.Job) error {
	// A serverless account cannot create the manual container that the plan assumes.
	if old := j.Designs[0].Layout(); old.Offer.Mode == cosmos.Serverless {
		j = withDesigns(j, j.Designs[0], j.Designs[1].WithLayout(old))
	}
	run := &job.Run{Job: j}
	if t.remote {
		// The estimate needs the model's demand, on the containers that were planned.
		modelled := j.Model(ctx, func(float64) {})
		if modelled.Err != nil {
			return modelled.Err
		}
		run.Studies = modelled.Studies
	}
	var rehearsal session.Rehearsal
	err := t.withServer(ctx, p, []*job.Run{run}, func() (err error) {
		rehearsal, err = t.session.Rehearse(ctx, j, t.parts[run])
		return err
	})
	if rehearsal.Rehearsal == nil {
		return err
	}
	writeRehearsal(p.stdout, rehearsal, t.session.Governed)
	if !rehearsal.Faithful() {
		return errors.Join(err, errGate)
	}
	return err
}

func writeRehearsal(w io.Writer, r session.Rehearsal, governed bool) {
	const measured = "measured"
	throttling, timing := measured, measured
	if governed {
		throttling, timing = "modelled by the governor", "measured, under the governor's budgets"
	}
	traffic := r.Record.Outcome(0).Total()
	fmt.Fprintf(w, "\nRehearsal, at %s of the load, on the items that its operations touch:\n", format.Percent(r.Scale))
	writeTable(w, [][]string{
		{"figure", "value", "basis"},
		{"operations during the copy", format.Count(traffic.Operations), measured},
		{"of them failed", format.Count(traffic.Failed), timing},
		{"items in the old container", format.Count(r.Items), measured},
		{"at their latest version in the new one", format.Count(r.Items - r.Missing - r.Stale - r.Collided), measured},
		{"the copier's writes", format.Count(r.Writes), measured},
		{"their charge", format.RU(r.RU), throttling},
		{"429s that it waited out", format.Count(r.Throttled), throttling},
		{"errors that it sent again", format.Count(r.Errors), measured},
		{"longest lag of a write", format.Duration(r.LongestLag.Round(time.Millisecond)), timing},
		{"catching up after the traffic", format.Duration(r.CatchUp.Round(time.Millisecond)), timing},
	})
	if problems := r.Record.Problems(true); len(problems) > 0 {
		fmt.Fprintln(w, "The times above are not to be trusted.", format.Printable(note.Join(problems)))
	}
	for _, fault := range []struct {
		items int
		what  string
	}{
		{r.Missing, "Never arrived"},
		{r.Stale, "Not at the latest version"},
		{r.Collided, "Lost to another item with the same id and new key"},
		{r.Extra, "Only in the new container, since the feed carries no deletes and no change of key"},
	} {
		if fault.items > 0 {
			fmt.Fprintf(w, "%s: %s (measured).\n", fault.what, format.Quantity(fault.items, "item"))
		}
	}
	if r.Faithful() {
		fmt.Fprintln(w, "Every item arrived, at its latest version (measured).")
	}
}
