package markdown

import (
	"fmt"
	"io"
	"strings"

	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/report/table"
	"cosmos-loadgen/internal/result"
)

// writeDesigns writes the table of requests against designs, and then each design's containers and bill.
func writeDesigns(out io.Writer, r *result.Result) {
	designs := result.RankedKeys(r)
	fmt.Fprintf(out, "\n### Each request under each design (%s)\n\n%s\n\n", result.VerdictSource(r), prose.RequestsNote)
	names := list.Map(designs, func(k *result.Key) string { return escape(k.Name) })
	fmt.Fprintf(out, "| Request | %s |\n|%s\n", strings.Join(names, " | "), strings.Repeat(" :-- |", 1+len(names)))
	for _, op := range table.Operations(r) {
		cells := list.Map(designs, func(k *result.Key) string {
			return requestText(table.RequestOf(result.OperationOf(k, op.Name)))
		})
		fmt.Fprintf(out, "| %s | %s |\n", escape(op.Name), strings.Join(cells, " | "))
	}
	if result.AnyKey(r, func(k result.Key) bool { return result.ServesStaleReads(&k) }) {
		fmt.Fprintf(out, "\n*May be stale:* %s\n", prose.StaleNote)
	}
	for _, k := range designs {
		fmt.Fprintf(out, "\n### Design %s (modelled)\n\n", escape(k.Name))
		writeTable(out, r, table.Containers(r, k), false)
		writeTable(out, r, table.Bill(r, k), false)
	}
}

func requestText(request table.Request) string {
	parts := list.NonEmpty(request.Charge, request.Visits, request.Latency, request.Trouble)
	if request.Stale {
		parts = append(parts, "*may be stale*")
	}
	return strings.Join(parts, ", ")
}

// containersText follows "Container:", by which the store knows a report that it may replace.
func containersText(r *result.Result) string {
	if result.HasDesigns(r) {
		return "as each design sets it"
	}
	return prose.ContainerText(r.Scenario.Container)
}
