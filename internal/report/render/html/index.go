package html

import (
	"io"
	"net/url"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/report/prose"
	"cosmos-loadgen/internal/result"
)

// indexEntry is one result in the index.
type indexEntry struct {
	Name, Description, Night string
	// Link is empty where the report is not beside its result file.
	Link           string
	Tone           string
	Answer, Reason string
	Source         string
	Warning        *prose.Warning
	Cautions       []string
	Keys           []rowView
}

// Index is the page that lists a folder's results.
type Index struct {
	Entries []indexEntry
	// Judged leaves out what the proxy saw, which neither passes nor fails.
	Passing, Judged int
	// Unreadable names the reports whose result file is damaged, which would otherwise drop out unnoticed.
	Unreadable []string
	Trends     []trendView
}

// Add lists a result, with a link to its report unless that is "". The report's path has slashes.
func (p *Index) Add(r *result.Result, report, night string) {
	answer, reason := prose.VerdictParts(r)
	entry := indexEntry{
		Name: r.Name(), Description: r.Scenario.Description, Night: night, Tone: prose.GateOutcome(r),
		Answer: answer, Reason: format.FullStop(reason),
		Source: sourceText(r), Warning: prose.WarningOf(r), Cautions: prose.Cautions(r),
		Keys: list.Map(result.RankedKeys(r), func(k *result.Key) rowView {
			return rowView{keyLabel: labelOf(r, k), Outcome: prose.KeyOutcome(r, k)}
		}),
	}
	if report != "" {
		entry.Link = "./" + strings.Join(list.Map(strings.Split(report, "/"), url.PathEscape), "/")
	}
	if entry.Tone == "pass" {
		p.Passing++
	}
	if r.Target.Kind != result.TargetProxy {
		p.Judged++
	}
	p.Entries = append(p.Entries, entry)
}

// Write writes the page.
func (p *Index) Write(w io.Writer) error {
	return writePage(w, "All scenarios", "index.html", p, "trend.css")
}

func sourceText(r *result.Result) string {
	if r.Target.Kind == result.TargetProxy {
		return "429s modelled"
	}
	source := "verdict " + string(result.VerdictSource(r))
	if result.HasLiveFigures(r) {
		source += ", live latency measured"
	}
	return source
}
