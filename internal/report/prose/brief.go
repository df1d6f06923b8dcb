package prose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"cosmos-loadgen/internal/format"
	"cosmos-loadgen/internal/list"
	"cosmos-loadgen/internal/note"
	"cosmos-loadgen/internal/result"
)

// Brief is what stands beside the verdict in every form: what to buy, its price, and how sure that is.
func Brief(r *result.Result) []Fact {
	var facts []Fact
	if k := keyToBuy(r); k != nil {
		sure := sentences(tooSmallText(r), roomText(r, k), FragileText(k), stopText(k), firstFlipText(r))
		facts = []Fact{
			{"Buy", sentences(buyText(r, k), billingText(r, k), OfContainers(k, headStartText))},
			{"Now", statedText(r, cmp.Or(result.NamedKey(r, r.Verdict.Chosen), k))},
			{"How sure", sure},
		}
	}
	facts = append(facts, Fact{"Index", indexText(r)})
	return append(slices.DeleteFunc(facts, func(f Fact) bool { return f.Text == "" }), Doubts(r)...)
}

// Doubts are the part of the Brief that even a list of results shows.
func Doubts(r *result.Result) []Fact {
	facts := []Fact{{"Caution", cautionText(r)}, {"Guessed", sentences(markedText(r), guessedText(r))}}
	return slices.DeleteFunc(facts, func(f Fact) bool { return f.Text == "" })
}

func sentences(parts ...string) string { return strings.Join(list.NonEmpty(parts...), " ") }

// keyToBuy is the chosen key if it passes, or else the best, or else the one that more throughput would save.
func keyToBuy(r *result.Result) *result.Key {
	k := result.NamedKey(r, r.Verdict.Chosen)
	if k == nil || !k.Pass {
		k = cmp.Or(result.NamedKey(r, r.Verdict.Best), nearestToPassing(r))
	}
	if result.Undecided(r) || !HasGrounds(r) || k == nil || k.Sizing == nil || k.Sizing.NewContainer == nil {
		return nil
	}
	return k
}

// tooSmallText says that today's figures cannot tell the passing keys apart.
func tooSmallText(r *result.Result) string {
	passing := passingKeys(r)
	all := func(holds func(*result.Need) bool) bool {
		return !slices.ContainsFunc(passing, func(k *result.Key) bool {
			return k.Sizing == nil || k.Sizing.NewContainer == nil || !holds(k.Sizing.NewContainer)
		})
	}
	const tooSmall = "too small to tell keys apart today."
	switch c := r.Scenario.Container; {
	case len(passing) < 2, result.HasDesigns(r):
		return ""
	case !c.Unstated && c.Partitions == 1:
		return "With one partition, this container is " + tooSmall
	case all(func(n *result.Need) bool { return n.Ranges() == 1 }):
		return "A new container would have one partition, and be " + tooSmall
	case all(func(n *result.Need) bool { return n.AtMinimum }):
		return "A new container would need only the least that Azure sells, and be " + tooSmall
	}
	return ""
}

// roomText says how far the key is from failing.
func roomText(r *result.Result, k *result.Key) string {
	most := MaxLoadText(maxLoad(k))
	if k.Sizing.MaxLoad != nil {
		most = AtMost(k.Sizing) + most
	}
	text := fmt.Sprintf("With enough RU/s, %s takes %s today's load", nameOf(k), most)
	switch {
	case result.Unstated(r, k):
		text += "; it is sized to pass 19 of 20 placements of its values"
	case k.Pass && k.Luck != nil && !result.FailsSomePlacements(k):
		text += "; here it " + PlacementsText(k.Luck) + " of its values"
	}
	return text + "."
}

// FragileText says why a key is fragile, if it is.
func FragileText(k *result.Key) string {
	if len(k.Fragile) == 0 {
		return ""
	}
	return "It is fragile: " + strings.Join(list.Map(k.Fragile, ReasonClause), "; ") + "."
}

// FragileNote is FragileText, unless the Brief has said it.
func FragileNote(r *result.Result, k *result.Key) string {
	if k == keyToBuy(r) {
		return ""
	}
	return FragileText(k)
}

func outgrownText(k *result.Key) string {
	if k.Life == nil || k.Life.OutgrownDay == nil {
		return ""
	}
	return "Today's throughput runs out in " + format.Days(*k.Life.OutgrownDay) + "."
}

func stopText(k *result.Key) string {
	if k.Life == nil || k.Life.StopDay == nil {
		return ""
	}
	return "The projection stops after " + format.Days(*k.Life.StopDay) + ", at more partitions than loadgen " +
		"models; later costs only follow the traffic."
}

// guessTexts makes one sentence, which comes last, of the guesses that differ only in the aggregate's name.
func guessTexts(r *result.Result) []string {
	var others []note.Note
	var names []string
	for _, guess := range note.Guess.Among(r.Notes) {
		if guess.Code == note.AggregateCharge {
			names = append(names, guess.Args...)
		} else {
			others = append(others, guess)
		}
	}
	if len(names) < 2 {
		return r.Scenario.Guesses
	}
	return note.Sentences(append(others, note.AggregateCharges.With(format.List(names))))
}

// guessedText names as many guesses as there is room for beside the verdict.
func guessedText(r *result.Result) string {
	const room = 320
	var named []string
	guesses := guessTexts(r)
	for i, guess := range guesses {
		if i > 0 && len(sentences(named...))+len(guess) > room {
			more := format.Count(len(guesses) - i)
			return sentences(named...) + " And " + more + " more, at the end of the HTML report."
		}
		named = append(named, format.FullStop(format.Paragraph(guess)))
	}
	return sentences(named...)
}
