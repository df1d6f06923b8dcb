package note

import (
	"slices"
	"testing"
)

func TestANoteIsWordedFromItsArguments(t *testing.T) {
	n := LetterCase.With("list", "/UserId", "{data}")
	n.Where = "Line 7"
	const want = "Line 7: list filters on /UserId, which is not the field {data}: letter case counts."
	if got := n.String(); got != want || !slices.Equal(n.Code.Slots(), []Slot{Operation, Data, Field}) {
		t.Errorf("got %q, with the slots %v", got, n.Code.Slots())
	}
}

func TestAStoredSentenceGetsItsCodeOnlyIfItsFiguresAreNumbers(t *testing.T) {
	for sentence, want := range map[string]Note{
		"The item size was not given; 1 KB is assumed.":                           ItemSize.With(),
		"The number of indexed values in an item was not given; 15 is assumed.":   IndexedValues.With("15"),
		"The number of indexed values in an item was not given; acme is assumed.": {Code: Text},
		"Lists beside the rows were passed over: acme.":                           {Code: Text},
	} {
		if got := Guess.Parse(sentence); got.Code != want.Code || got.String() != sentence || got.Topic != Guess {
			t.Errorf("%q is read as %+v", sentence, got)
		}
	}
}
