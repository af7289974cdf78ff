package tui

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/tui/view"
)

func TestTracesSortAndJump(t *testing.T) {
	s := open(t, threeTraces(), 100, 24).shows("[1 Traces]", "3 traces", "✗1 ✂1").inOrder("first", "second", "third")
	s.press("e").on("third").press("e").shows("No trace below").press("E").on("first")
	s.press("$").on("second").press("$").on("third").press("backspace").on("second")
	s.press("s").inOrder("third", "second", "first").press("s").shows("by cost").inOrder("second", "third", "first").on("second")
	s.press("d").shows("◆").press("j d").shows("Diff", "9.0k").press("esc").lacks("◆").on("third")
}

func TestTurnsStandUnderTheirSession(t *testing.T) {
	s := open(t, modeltest.Snapshot(
		span{Trace: "1", ID: "a", Session: "chat", Title: "fix the bug", In: 1000, Model: "m", Start: second, End: 2 * second},
		span{Trace: "2", ID: "a", Name: "unrelated", Start: 3 * second, End: 4 * second},
		span{Trace: "3", ID: "a", Session: "chat", Title: "now test it", In: 2000, Model: "m", Start: 5 * second, End: 6 * second},
	), 100, 24)
	s.on("2 turns").on("$0.0090").inOrder("├ fix the bug", "└ now test it", "unrelated")
	s.press("space").lacks("now test it").on("$0.0090").press("$").on("now test it").press("-").on("▸ chat")
}

func TestNewTracesDoNotMoveTheCursor(t *testing.T) {
	store := modeltest.NewStore(defaults)
	add := func(at int) {
		name := fmt.Sprint("run", at, ".")
		store.Add(span{Trace: name, ID: "a", Name: name, Start: time.Duration(at) * second, End: 99 * second})
	}
	for at := 10; at < 60; at++ {
		add(at)
	}
	s := open(t, store.Snapshot(), 80, 24).press("pgdown pgdown k k").on("run40.")
	line, _ := s.cursor()
	add(1)
	add(70)
	s.receive(store.Snapshot())
	if now, _ := s.on("run40.").cursor(); now != line {
		t.Errorf("the cursor went from line %d to %d", line, now)
	}
	s.press("f").on("run70.")
}

func TestStateOfTheInputs(t *testing.T) {
	s := screen{NewHeadless(Options{Updates: make(chan Update)}, 80, 24, modeltest.Epoch), t}
	s.Send(Update{Status: view.Status{Read: 25, Total: 100}})
	s.shows("25%", "Reading")
	s.Send(Update{Status: view.Status{Loaded: true, Following: true, Nothing: errors.New("a.csv is empty")}})
	s.shows("○ waiting", "a.csv is empty")
	s.app.env.Ask(view.Alert{Text: "a loop"})
	s.Send(Update{Status: view.Status{
		Snapshot: threeTraces(), Loaded: true, Doubts: record.Doubts{{Doubt: record.Doubt{Kind: record.Skipped, Text: "{record was|records were} skipped"}, Count: 1}},
		Problems: []string{"a.csv:7: not a number"},
	}})
	s.shows("1 doubt", "! a loop").press("j").shows("! a loop").press("esc").lacks("a loop")
	s.press("!").shows("a.csv:7: not a number", "a loop").press("!").on("second")
}

func TestNoColorMarksTheCursorWithoutColour(t *testing.T) {
	s := screen{NewHeadless(Options{NoColor: true}, 80, 24, modeltest.Epoch), t}
	s.receive(threeTraces())
	if frame := s.press("enter e").Screen(); strings.Contains(frame, "38;") || strings.Contains(frame, "48;") || !strings.Contains(frame, "\x1b[7m") {
		t.Errorf("the frame is %q", frame)
	}
}

func TestTraceOptionOpensItsSpan(t *testing.T) {
	s := screen{NewHeadless(Options{Trace: "c2"}, 80, 24, modeltest.Epoch), t}
	s.receive(threeTraces())
	s.at("c2")
}

func TestWhatAnInputWaitsForShowsBesideItsTraces(t *testing.T) {
	const held = "waiting for the end of the last record of usage.csv"
	s := open(t, threeTraces(), 80, 24).lacks(held)
	s.Send(Update{Status: view.Status{Loaded: true, Following: true, Sources: []string{held}}})
	for _, keys := range []string{"1", "2", "3", "4"} {
		s.press(keys).shows("○ "+held, "? help")
	}
	s.receive(threeTraces())
	s.lacks(held)
}

func TestOnlyALiveTraceRuns(t *testing.T) {
	store := modeltest.NewStore(defaults)
	store.Add(span{Trace: "t", ID: "a", Name: "build", Start: time.Second, Flags: record.Running})
	s := open(t, store.Snapshot(), 100, 24).on("● running").on("59.0s")

	s.SetNow(modeltest.Epoch.Add(30 * 24 * time.Hour))
	s.on("○ unfinished").press("1").on("○").press("2")
	if s.app.nextTick() != 0 || strings.Contains(s.Text(), "719h") {
		t.Errorf("the clock goes on:\n%s", s.Text())
	}

	store.Add(span{Trace: "t", ID: "b", Parent: "later", Name: "step"})
	s.receive(store.Snapshot())
	s.shows("● running", "(running)")
}

func TestTheDiffIsInTheColoursOfTheTheme(t *testing.T) {
	s := open(t, ingesttest.Paths(t, samples).Snapshot, 100, 30).press("/ answer_ticket enter d G d").shows("longer input")
	if warning, _, _ := strings.Cut(s.app.env.Theme.Warning.Render("|"), "|"); !strings.Contains(s.Screen(), warning+"▲ writer") {
		t.Errorf("the frame is %q", s.Screen())
	}
}
