package prose

import (
	"fmt"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/result"
)

// FlipTexts has a sentence for each guess that would make another key the best.
func FlipTexts(r *result.Result) []string {
	if result.Undecided(r) || !HasGrounds(r) {
		return nil
	}
	return list.Map(r.Verdict.Flips, flipText)
}

func flipText(f result.Flip) string {
	what, write := format.Quoted(string(f.Guess)), format.Number
	switch f.Guess {
	case result.GuessHotShare:
		what = fmt.Sprintf("the share of %s in %s%s", ValuePhrase(f.HotValue), format.ShortName(f.Field),
			ReasonTime(result.Reason{Phase: f.Phase}))
		write = format.Percent
	case result.GuessOperationShare:
		what, write = "the share of operation "+format.Quoted(f.Operation), format.Percent
	case result.GuessItemSize:
		what, write = "the item size", format.Bytes
	}
	return fmt.Sprintf("If %s were about %s, not %s, %s would win.",
		what, write(f.To), write(f.From), format.ShortName(f.Winner))
}
