package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"cosmos-loadgen/internal/console"
	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/report/render/terminal"
	"cosmos-loadgen/internal/result"
	"cosmos-loadgen/loadgen/internal/design"
	"cosmos-loadgen/loadgen/internal/study/survey"
	"cosmos-loadgen/loadgen/internal/writeup"
)

func hasDesigns(designs []*design.Design) bool {
	return slices.ContainsFunc(designs, func(d *design.Design) bool { return !d.Listed.Plain })
}

// writeDesign lists a design's containers, and where each operation goes with its steps and copies.
func writeDesign(w io.Writer, d *design.Design, key survey.KeySurvey) {
	containers := writeup.Outline(d, key.Outcome)
	fmt.Fprintf(w, "\nDesign %s:\n", format.Printable(d.Name))
	terminal.WriteContainers(w, containers)
	fmt.Fprintln(w)
	rows := [][]string{{"operation", "visits", "charge", "goes to"}}
	for _, op := range writeup.Figures(key.Outcome).ByOperation {
		rows = append(rows, []string{op.Name, format.Number(op.Visits),
			format.RU(op.RUPerOperation()), destinations(op.Name, containers)})
	}
	console.WriteTable(w, rows)
}

func destinations(operation string, containers []result.Key) string {
	var direct, fed []string
	for _, c := range containers {
		switch op := result.OperationOf(&c, operation); {
		case op == nil:
		case op.Route == "":
			fed = append(fed, c.Name)
		case c.Role.CopyOf != "" || c.Role.IndexOf != "":
			direct = append(direct, c.Name+" ("+routeWords[op.Route]+", may be stale)")
		default:
			direct = append(direct, c.Name+" ("+routeWords[op.Route]+")")
		}
	}
	if len(fed) > 0 {
		direct = append(direct, "later "+format.List(fed))
	}
	return strings.Join(direct, ", ")
}
