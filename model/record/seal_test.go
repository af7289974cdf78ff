package record

import "testing"

func TestEveryFlagSurvivesItsSeal(t *testing.T) {
	for flag := Flags(1); flag < flagsEnd; flag <<= 1 {
		want := Record{Labels: Labels{Kind: KindTool, Finish: FinishLength, Flags: flag}, Call: 0xfeed}
		seal := string(want.AppendSeal(nil))
		var got Record
		got.Unseal(seal+" newer=word", NewSymbols(), new(IDLog))
		if got != want {
			t.Errorf("%s gave %+v", seal, got)
		}
	}
}

// Recordings that users have stored hold these words.
func TestStoredWordsKeepTheirMeaning(t *testing.T) {
	for word, want := range map[string]Flags{
		"failed": Failed, "running": Running, "tripped": Tripped, "timeless": DurationOnly,
		"anonymous": Anonymous, "row": LedgerRow, "echo": SecondReport, "attachment": Attachment,
		"elastic": CoversChildren, "synthetic": Synthetic, "shared": ZipkinServerSide, "repeat": CountedElsewhere,
		"ended": Ended, "inlined": InlinedSubAgent, "logged": LoggedCall, "placed": OwnRoot,
	} {
		var got Record
		got.Unseal("span "+word, NewSymbols(), new(IDLog))
		if got.Flags != want {
			t.Errorf("%q gave the flags %b, want %b", word, got.Flags, want)
		}
	}
}
