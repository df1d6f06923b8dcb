package markdown

import (
	"testing"

	"cosmos-loadgen/internal/testsupport/sample"
)

func TestMarkdownTableHasARowForEachKey(t *testing.T) {
	sample.WantParts(t, sample.Render(t, WriteReport, sample.New(sample.Ordinary)),
		"**bucketed is the best key:**", "| Key | Result | 429 rate |", "| bucketed | pass, "+
			"best | 0% |", "| by-board | **fail** |", "- **by-board:** Partition 1")
	sample.WantParts(t, sample.Render(t, WriteReport, sample.Bare()), "> **Incomplete run.**")
}
