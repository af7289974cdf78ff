package record

import "testing"

func TestEveryFlagSurvivesItsSeal(t *testing.T) {
	for flag := Failed; flag <= Ended; flag <<= 1 {
		want := Record{Labels: Labels{Kind: KindTool, Finish: FinishLength, Flags: flag}, Call: 0xfeed}
		var got Record
		if got.Unseal(string(want.AppendSeal(nil))+" newer=word", NewSymbols(), new(IDLog)); got != want {
			t.Errorf("%s gave %+v", want.AppendSeal(nil), got)
		}
	}
}
