package count

import (
	"slices"
	"testing"
	"time"
)

func TestReplayFindsTheSessionsOwnLines(t *testing.T) {
	const began, pause = int64(time.Hour), int64(500 * time.Millisecond)
	fork := ReplayHeader{WrittenAt: began, Began: began, OpensWithCopy: true}
	numbered := ReplayHeader{WrittenAt: began, Began: began, FirstOwnOrdinal: 3}
	// Here WrittenAt is the time since the line before.
	opening := ReplayLine{Role: ReplayOpening}
	counts := ReplayLine{Role: ReplayCounts}
	work := ReplayLine{}
	lateWork := ReplayLine{WrittenAt: pause + 1}
	oldTurn := ReplayLine{Role: ReplayOpening, TurnBegan: began - 1}
	ownTurn := ReplayLine{Role: ReplayOpening, TurnBegan: began}
	for _, c := range []struct {
		name   string
		header ReplayHeader
		lines  []ReplayLine
		want   []int
	}{
		{"no copy", ReplayHeader{WrittenAt: began}, []ReplayLine{work, counts}, []int{0, 1}},
		{"ordinals", numbered, []ReplayLine{{Ordinal: 2, WrittenAt: 2 * pause}, {Ordinal: 3}, {Ordinal: 1}}, []int{1, 2}},
		{"lines without ordinals", numbered, []ReplayLine{work, lateWork}, []int{1}},
		{"a header without an ordinal", fork, []ReplayLine{{Ordinal: 1}, lateWork}, []int{1}},
		{"dated turns", fork, []ReplayLine{oldTurn, lateWork, ownTurn, work}, []int{2, 3}},
		{"lines before a dated turn", fork, []ReplayLine{opening, ownTurn}, []int{1}},
		{"a pause", fork, []ReplayLine{{WrittenAt: pause}, {WrittenAt: pause}, lateWork, work}, []int{2, 3}},
		{"a turn that opens before the pause", fork, []ReplayLine{opening, work, opening, counts, opening, lateWork, work}, []int{2, 4, 5, 6}},
	} {
		replay := NewReplay[int](c.header)
		at := began
		var own []int
		for i, line := range c.lines {
			at += line.WrittenAt
			line.WrittenAt = at
			if !replay.Skips(line, &i) {
				own = append(own, replay.TakeKeptBack()...)
				own = append(own, i)
			}
		}
		if !slices.Equal(own, c.want) {
			t.Errorf("%s: own lines %v, want %v", c.name, own, c.want)
		}
	}
}

func TestASecondHeaderBeginsACopy(t *testing.T) {
	const began = int64(time.Hour)
	for other, want := range map[ReplayHeader]bool{
		{WrittenAt: began + 1, Began: began}:                  true,
		{WrittenAt: began + 1, Began: began + 1}:              false,
		{WrittenAt: began + int64(time.Second), Began: began}: false,
	} {
		replay := NewReplay[int](ReplayHeader{WrittenAt: began, Began: began})
		skipsHeader := replay.SkipsHeader(other)
		skipsLine := replay.Skips(ReplayLine{WrittenAt: began + 2}, new(int))
		if skipsHeader != want || skipsLine != want {
			t.Errorf("%+v: skips it: %v, and the next line: %v", other, skipsHeader, skipsLine)
		}
	}
}
