package chart

import (
	"testing"

	"github.com/tracewalk/tracewalk/report/termtext"
)

func TestBars(t *testing.T) {
	expectText(t, Bar(0.25, 10), "██▌")
	expectText(t, Bar(0.0001, 10), "▏")
	expectText(t, Interval{0.25, 0.5, true}.Draw(10), "  ▐██")
	expectText(t, OffPath(Interval{0.2, 0.4, true}.Draw(10)), "  ░░")
	for from := -2; from <= 102; from++ {
		for to := from; to <= 102; to++ {
			if width := termtext.Width(Interval{float64(from) / 100, float64(to) / 100, true}.Draw(7)); width < 1 || width > 7 {
				t.Fatalf("%d%% to %d%% takes %d of 7 cells", from, to, width)
			}
		}
	}
}

func expectText(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
