package terminal

import (
	"strings"
	"testing"

	"github.com/rivo/uniseg"

	"cosmos-loadgen/internal/console"
	"cosmos-loadgen/internal/testsupport/sample"
)

func TestTerminalFitsAndAligns(t *testing.T) {
	r := sample.Crowded()
	rowWidths := map[int]int{}
	for line := range strings.SplitSeq(sample.Render(t, WriteSummary, r), "\n") {
		width := uniseg.StringWidth(line)
		if width > console.MaxWidth {
			t.Errorf("%d columns: %s", width, line)
		}
		if strings.Contains(line, "  pass ") || strings.Contains(line, "  FAIL ") {
			rowWidths[width]++
		}
	}
	if len(rowWidths) != 1 || rowWidths[console.MaxWidth] != len(r.Keys) {
		t.Errorf("rows by width: %v", rowWidths)
	}
}
