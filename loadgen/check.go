package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"cosmos-loadgen/internal/console"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/cosmos"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/input/scenario"
	"cosmos-loadgen/loadgen/internal/job"
	"cosmos-loadgen/loadgen/internal/study/survey"
	"cosmos-loadgen/loadgen/internal/writeup"
)

var checkCommand = command{
	name: "check", arguments: "[flags] SCENARIO...",
	summary:  "Find a scenario's errors, or show its routes and its realised skew",
	examples: []string{"check orders", "check scenarios"},
	define: func(flags *pflag.FlagSet) action {
		scenarios := defineScenarioFlags(flags)
		scenarios.defineKeys()
		return func(ctx context.Context, p *process, args []string) error {
			jobs, err := scenarios.jobs(p, args)
			if err != nil {
				return err
			}
			for _, j := range jobs {
				sample, err := survey.Take(ctx, j.Designs, j.Load, cmp.Or(j.Samples, survey.Operations))
				if err != nil {
					return err
				}
				writeSurvey(p.stdout, j, sample)
			}
			return nil
		}
	},
}

var routeWords = map[result.Route]string{
	result.RoutePoint:  "point operation",
	result.RouteSingle: "query of one key value",
	result.RouteValues: "query of a few key values",
	result.RoutePrefix: "query of a key prefix",
	result.RouteAll:    "query of all partitions",
	result.RouteLookup: "query to find the item",
	result.RouteBatch:  "one batch",
	result.RouteSplit:  "batch split into single writes",
}

func writeSurvey(w io.Writer, j *job.Job, sample *survey.Survey) {
	s, schedule := j.Scenario, j.Schedule()
	container := "on " + format.Quantity(len(s.Container.Ranges), "partition")
	if hasDesigns(j.Designs) {
		container = "under " + format.Quantity(len(j.Designs), "design")
	} else if s.Container.Unstated() {
		container = "on the container that each key needs"
	}
	fmt.Fprintf(w, "%s is valid: about %s in %s, %s.\n", format.Printable(s.File),
		format.RoughQuantity(schedule.Operations(), "operation"), format.Hours(schedule.Duration().Hours()), container)
	notes := design.Notes(s, j.Source)
	for _, noted := range slices.Concat(note.Warning.Among(notes), note.Guess.Among(notes)) {
		fmt.Fprintln(w, format.Printable(noted.String()))
	}
	if s.Idle != nil {
		fmt.Fprint(w, "It has only jobs, which run works out.\n\n")
		return
	}
	if hasDesigns(j.Designs) {
		fmt.Fprintln(w, "Visits to partitions and RU are modelled, for one operation with its steps and copies.")
		for i, d := range j.Designs {
			writeDesign(w, d, sample.Keys[i])
		}
	} else {
		writeRoutes(w, sample)
	}
	for _, key := range sample.Keys {
		for _, breach := range key.Breaches {
			fmt.Fprintln(w, format.Printable(key.Name+" will fail: "+prose.ReasonSentence(breach)))
		}
	}
	writeQueries(w, sample)
	fmt.Fprintf(w, "\nRealised skew, in %s:\n", format.Quantity(sample.Sampled, "operation"))
	rows := [][]string{{"field", "values seen", "most frequent"}}
	for _, field := range sample.Fields {
		if s.Trace != nil && s.Trace.Log != nil && !slices.Contains(s.Trace.LogLevels, field.Name) {
			continue // the log's other columns tell of the requests
		}
		top := list.Map(field.Top, func(s scenario.Share) string {
			return valueText(s.Value) + " " + format.Percent(s.Share)
		})
		rows = append(rows, []string{field.Name, format.Count(field.Distinct), strings.Join(top, ", ")})
	}
	console.WriteTable(w, rows)
	fmt.Fprintln(w)
}

func valueText(value cosmos.Value) string { return result.Value(value.JSON()).String() }

var manyKeyValues = regexp.MustCompile(`(@key\d+_\d+)(?:, @key\d+_\d+){3,}, (@key\d+_\d+)`)

// writeQueries says of each query what was assumed, and what the index does for it.
func writeQueries(w io.Writer, sample *survey.Survey) {
	rows := [][]string{{"key", "query", "results", "items loaded"}}
	var notes []string
	for _, key := range sample.Keys {
		for _, q := range key.Review.Queries {
			name := q.Operation
			if q.Container != "" {
				name += " in " + q.Container
			}
			rows = append(rows, []string{key.Name, name, format.Number(q.Results), format.Number(q.Loaded)})
			if note := name + ": " + prose.QueryClause(q) + "."; !slices.Contains(notes, note) {
				notes = append(notes, note)
			}
			if q.Sent != q.SQL {
				sent := manyKeyValues.ReplaceAllString(strings.Join(strings.Fields(q.Sent), " "), "$1, ..., $2")
				notes = append(notes, name+" is sent under "+key.Name+" as: "+sent)
			}
		}
	}
	if len(rows) > 1 {
		fmt.Fprintf(w, "\nQueries, with the results that are assumed:\n")
		console.WriteTable(w, onceIfAlike(rows, len(sample.Keys)))
	}
	notes = append(notes, list.Map(sample.Keys[0].Review.Savings, prose.SavingSentence)...)
	for _, note := range notes {
		fmt.Fprintln(w, format.Printable(note))
	}
}

// onceIfAlike drops a table's first column, the key, if every key has the same rows.
func onceIfAlike(rows [][]string, keys int) [][]string {
	each := (len(rows) - 1) / keys
	if each*keys != len(rows)-1 {
		return rows
	}
	for i, row := range rows[1:] {
		if !slices.Equal(row[1:], rows[1+i%each][1:]) {
			return rows
		}
	}
	return list.Map(rows[:1+each], func(row []string) []string { return row[1:] })
}

func writeRoutes(w io.Writer, sample *survey.Survey) {
	fmt.Fprintf(w, "\nRoutes, with modelled partitions and RU for one operation:\n")
	rows := [][]string{{"key", "operation", "route", "partitions", "charge"}}
	for _, key := range sample.Keys {
		for _, op := range writeup.Figures(key.Outcome).ByOperation {
			rows = append(rows, []string{key.Name, op.Name, routeWords[op.Route], format.Number(op.Visits),
				format.RU(op.RUPerOperation())})
		}
	}
	console.WriteTable(w, rows)
}
