package record

import (
	"slices"
	"strconv"
	"testing"
)

func TestADoubtIsReadBackAsItWasWritten(t *testing.T) {
	symbols := NewSymbols()
	var labels Labels
	want := []Doubt{OnlyTotal, AbsentSubAgent, {Kind: Assumed, Figures: OnEverything, Text: `"a b" has no unit`}}
	for _, doubt := range slices.Concat(want, want) {
		labels.AddDoubt(symbols, doubt)
	}
	if got := slices.Collect(ParseDoubts(symbols.Text(labels.Doubts))); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestADoubtOfALaterVersionBearsOnEverything(t *testing.T) {
	got := slices.Collect(ParseDoubts("newer cost,weather some text"))
	if want := (Doubt{Kind: Incomplete, Figures: OnEverything, Text: "some text"}); len(got) != 1 || got[0] != want {
		t.Errorf("got %v", got)
	}
}

func TestDoubtsAreCountedAndBounded(t *testing.T) {
	const raised = 1000
	var doubts Doubts
	for i := range raised {
		doubt := Doubt{Kind: Unread, Figures: OnCost, Text: strconv.Itoa(i % 100)}
		doubts.Add(RaisedDoubt{Doubt: doubt, Count: 1, Places: []Place{{Name: "a", Line: i}}})
	}
	count := 0
	for _, doubt := range doubts {
		count += doubt.Count
		if len(doubt.Places) != MaxPlaces {
			t.Errorf("%v", doubt)
		}
	}
	if count != raised || len(doubts) != maxDoubts+1 || len(doubts.Bearing(OnDuration)) != 0 {
		t.Errorf("%d doubts, raised %d times", len(doubts), count)
	}
}
