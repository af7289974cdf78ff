package tui

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

type span = modeltest.Span

const second = time.Second

var defaults model.Options

func randomSpan(random *rand.Rand) span {
	s := span{
		Trace: fmt.Sprint("t", random.IntN(4)), ID: fmt.Sprint("s", random.IntN(40)), Parent: fmt.Sprint("s", random.IntN(40)),
		Name: strings.Repeat("名a", random.IntN(30)), Session: fmt.Sprint("c", random.IntN(2)), In: uint32(random.IntN(3)) * 900,
		Start: time.Duration(random.IntN(9)) * second, Attributes: []string{"prompt", "hello"},
	}
	s.End = s.Start * 2
	if random.IntN(8) == 0 {
		s.Error = "timeout"
	}
	return s
}

func TestWalkFromAProblemToItsRoot(t *testing.T) {
	s := openWorked(t).shows("[2 Tree]", "Answer cut off").at("sp1")
	s.press("e").at("sp4").press("e").at("sp5").press("b").at("sp4").press("r").at("sp1")
	s.shows("» ", "handle_request › execute_tool lookup_order")
	s.press("backspace").at("sp4").lacks("» ").press("ctrl+o").at("sp5")
	s.press("E").at("sp4").press("p").at("sp1")
	s.press("$").at("sp5").press("$").at("sp3").press("$").at("sp7").press("$").at("sp5")
}

func TestFoldsAndZoom(t *testing.T) {
	s := openWorked(t)
	s.press("space").on("▸ handle_request").on("✗1 ✂1").lacks("retrieve_docs")
	s.press("l G k h").at("sp6").press("h").lacks("model-b").on("300→60").press("l l").at("sp7")
	s.press("z").lacks("retrieve_docs").shows("zoomed", "summariser").press("esc").shows("retrieve_docs").at("sp7")
	s.press("-").at("sp1").press("e").at("sp4").shows("▸ summariser").press("+").shows("model-b").at("sp4")
	s.press("G k z e").at("sp7").press("E").at("sp5").lacks("zoomed")
}

func TestSortKeepsTheCursorOnItsSpan(t *testing.T) {
	openWorked(t).press("j s").at("sp2").shows("by cost").inOrder("1.5k→400", "1.2k→150", "summariser", "retrieve_docs")
}

func TestMouse(t *testing.T) {
	s := openWorked(t)
	click := func(x, y int) { s.Send(tea.MouseClickMsg{X: x, Y: y, Button: tea.MouseLeft}) }
	root, _ := s.cursor()
	click(10, root+5)
	s.at("sp6")
	click(10, root+5)
	s.on("▸ summariser")
	s.Send(tea.MouseWheelMsg{X: 10, Y: root, Button: tea.MouseWheelUp})
	s.at("sp3")
	click(4, 0)
	s.shows("[1 Traces]")
}

func threeTraces() *model.Snapshot {
	return modeltest.Snapshot(
		span{Trace: "a", ID: "a0", Name: "first", Start: 1 * second, End: 3 * second},
		span{Trace: "a", ID: "a1", Parent: "a0", Name: "tool", Error: "timeout", Start: 2 * second, End: 3 * second},
		span{Trace: "b", ID: "b0", Name: "second", Start: 4 * second, End: 5 * second, In: 9000, Model: "m"},
		span{Trace: "c", ID: "c0", Name: "third", Start: 6 * second, End: 9 * second},
		span{Trace: "c", ID: "c1", Parent: "c0", Name: "chat", Model: "m", In: 10, Finish: record.FinishLength, Start: 7 * second, End: 8 * second,
			Attributes: []string{"prompt", "a refund, please", "user.id", "alpha-77"}},
		span{Trace: "c", ID: "c2", Parent: "c0", Name: "other", Start: 8 * second, End: 9 * second},
	)
}

func TestProblemKeyCrossesTracesOnASecondPress(t *testing.T) {
	s := open(t, threeTraces(), 100, 24).press("enter e").at("a1")
	s.press("e").at("a1").shows("last problem").press("e").at("c1")
	s.press("e e").at("c1").shows("no later trace").press("backspace").at("a1")
	s.press("]").at("b0").press("esc").on("second")
}

func TestFilter(t *testing.T) {
	s := open(t, threeTraces(), 100, 24).press("/ refund enter").shows("1 match in hidden content").lacks("first", "please")
	s.press("enter").at("c1").shows("third").lacks("other", "please")
	s.press("esc").shows("[1 Traces]").lacks("first").press("esc").shows("first").on("third")

	s.press("g enter / is:error space duration>x").shows("↓").press("enter").shows(" / is:error duration>x").press("esc").lacks("match")
	s.press("/ name:tool,other enter").at("a1").press("n").at("c2").lacks("├ chat").press("N").at("a1")
	s.press("n E").at("c1").shows("other") // a jump brings in what the filter leaves out
	s.press("/ chat enter").at("c1").lacks("other").press("/ up space is:error enter").shows("/ chat is:error", "no match")
}

func TestContentIsHiddenUntilAskedForInThatTrace(t *testing.T) {
	s := open(t, threeTraces(), 100, 40).press("G enter j").shows("1 field hidden", "al***").lacks("refund")
	s.press("c").shows("a refund, please", "al***").lacks("alpha")
	s.press("Y").shows("Markdown note", "c1").lacks("refund", "alpha").press("esc j").shows("not recorded")
	s.press("k c").lacks("refund")
}

func TestChangedSourceIsSaidSo(t *testing.T) {
	path := filepath.Join(t.TempDir(), "big.jsonl")
	line := `{"trace_id":"t","span_id":"s%d","name":"step","prompt":"` + strings.Repeat("x", 1<<20) + `"}` + "\n"
	var text []byte
	for i := range 40 { // large enough to be read again rather than kept
		text = fmt.Appendf(text, line, i)
	}
	if err := os.WriteFile(path, text, 0o600); err != nil {
		t.Fatal(err)
	}
	snapshot := ingesttest.Paths(t, path).Snapshot
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	open(t, snapshot, 100, 40).press("G").shows("source changed")
}

func TestTraceTextCannotSteerTheTerminal(t *testing.T) {
	const evil = "a\x1b[31m\x1b]52;c;AA==\a\r\n\u202e\x9b"
	spans := []span{
		{Trace: evil, ID: evil, Name: evil, Title: evil, Model: evil, Provider: evil, Agent: evil, Session: evil, Project: evil,
			User: evil, Run: evil, Tool: evil, Error: evil, In: 5, Attributes: []string{evil, evil, "prompt", evil, "error.message", evil,
				"output", `[{"role":"\u001b[31m","content":"\u001b[31m"}]`}},
		{Trace: "other", ID: "x", Name: evil, Session: evil},
	}
	s := open(t, modeltest.Snapshot(spans...), 160, 50)
	s.app.env.Ask(view.Alert{Text: evil})
	s.app.options.Inputs = []string{evil}
	s.Send(Update{Status: view.Status{Loaded: true, Problems: []string{evil}, Sources: []string{evil}}})
	for _, keys := range []string{"", "esc j", "d j d", "esc k enter", "c", "Y", "esc !", "esc / x"} {
		frame := s.press(keys).Screen()
		if strings.ContainsAny(frame, "\a\r\u202e\u009b") || strings.Contains(frame, "\x1b]") ||
			strings.Contains(frame, "a\x1b[31m") || strings.Count(frame, "\n") != 49 {
			t.Fatalf("after %q, the frame is %q", keys, frame)
		}
	}
	s.press("esc").shows("a␛[31m")
}

func TestNewDataMovesNothing(t *testing.T) {
	store := modeltest.NewStore(defaults)
	for i := range 60 {
		group := fmt.Sprint("g", i)
		store.Add(span{ID: group, Parent: "root", Name: "group " + group, Start: time.Duration(10+i) * second, End: 99 * second},
			span{ID: group + "c", Parent: group, Name: "inside " + group})
	}
	s := open(t, store.Snapshot(), 80, 24).shows("(running)")
	s.press("pgdown pgdown pgdown k").on("group g17").press("space k k").at("g16")
	line, _ := s.cursor()
	s.receive(store.Add(
		span{ID: "early", Parent: "root", Name: "early", Start: second, End: 2 * second},
		span{ID: "more", Parent: "g17", Name: "inside g17 too"},
		span{ID: "root", Parent: "top", Name: "root", Start: second, End: 100 * second},
		span{Trace: "another", ID: "x", Name: "x"},
	))
	if now, _ := s.cursor(); now != line {
		t.Errorf("the cursor went from line %d to %d", line, now)
	}
	s.at("g16").shows("▸ group g17", "root › group g16").lacks("inside g17")
	s.press("g").shows("early")
}

func TestCursorStartsOnTheRootThatIsReadLast(t *testing.T) {
	store := modeltest.NewStore(defaults)
	s := screen{NewHeadless(Options{}, 80, 24, modeltest.Epoch), t}
	s.Send(Update{Status: view.Status{Snapshot: store.Add(span{ID: "leaf", Parent: "middle", Name: "leaf"})}})
	s.receive(store.Add(span{ID: "middle", Parent: "top", Name: "middle"}, span{ID: "top", Name: "top"}))
	s.at("top")
}

func TestRunningSpansTickAndFollowGoesToTheNewest(t *testing.T) {
	store := modeltest.NewStore(defaults)
	s := open(t, store.Add(span{ID: "r", Name: "agent", Start: 58 * second, Flags: record.Running}), 80, 24).on("2.00s")
	s.SetNow(modeltest.Epoch.Add(63 * second))
	s.on("5.00s")
	if s.app.nextTick() == 0 {
		t.Error("a running span does not tick")
	}
	s.press("f").receive(store.Add(span{ID: "n", Parent: "r", Name: "new", Start: 61 * second, End: 62 * second}))
	s.at("n").press("k").receive(store.Add(span{ID: "r", Name: "agent", Start: 58 * second, End: 63 * second}))
	s.at("r")
	if s.app.nextTick() != 0 {
		t.Error("a finished trace still ticks")
	}
}

func TestDeepRowsShowTheirDepth(t *testing.T) {
	spans := []span{{ID: "s0", Name: "step"}}
	for i := 1; i <= 1000; i++ {
		spans = append(spans, span{ID: fmt.Sprint("s", i), Parent: fmt.Sprint("s", i-1), Name: fmt.Sprint("step ", i)})
	}
	open(t, modeltest.Snapshot(spans...), 80, 24).press("G").on("1000┊").on("└ step 1000").press("r").at("s0").shows("step › (989 more) › step 990")
}

// Keys that are typed ahead of background work apply in order once it is done.
func TestKeysWaitForTheWorkTheyDependOn(t *testing.T) {
	s := open(t, threeTraces(), 100, 24)
	for _, msg := range keys.Parse("G enter e p") {
		s.app.handle(msg)
	}
	s.shows("Opening…").Send(nil)
	s.at("c0").press("backspace").at("c1")
}

func TestMovesDoNotWaitLongForSlowWork(t *testing.T) {
	// late presses keys whose background work is not done, and lets the longest hold pass.
	late := func(s screen, names string) screen {
		for _, msg := range keys.Parse(names) {
			s.app.handle(msg)
		}
		s.app.env.Now = s.app.env.Now.Add(view.LongestHold)
		s.app.handle(tick{})
		return s
	}
	said := span{ID: "a", Model: "m", In: 9, Attributes: []string{"prompt", "Why?", "completion", strings.Repeat("Because.\n", 99)}}
	s := open(t, modeltest.Snapshot(said), 80, 24).press("5 space")
	late(s, "space g").on("Why?").shows("▸ Because").Send(nil)
	s.on("Why?").shows("▾ Because")
}

func TestReadOpensASessionAtItsLastAnswer(t *testing.T) {
	turn := func(n int, answer string) span {
		at := time.Duration(n) * time.Minute
		return span{Trace: answer, ID: answer, Session: "s", Model: "m", In: 9, Start: at, End: at + 1, Attributes: []string{"prompt", "Q", "completion", answer}}
	}
	open(t, modeltest.Snapshot(turn(1, "Early"), turn(2, "Late")), 80, 24).press("1 g 5").on("Late")
}

func TestContentShowsWithoutScrolling(t *testing.T) {
	s := open(t, ingesttest.Paths(t, support).Snapshot, 80, 24)
	s.press("e e").lacks("│ I am sorry").press("c").inOrder("─ span ", "✂ Answer cut off", "assistant", "│ I am sorry")
}

func TestContentOpensAtThePhraseThatWasSought(t *testing.T) {
	prompt := strings.Repeat("filler\n", 200) + strings.Repeat("word ", 12) + "Refund, APPROVED today\n" + strings.Repeat("more\n", 200)
	s := open(t, modeltest.Snapshot(span{ID: "a", Name: "chat", Attributes: []string{"prompt", prompt}}), 80, 24)
	s.press(`/ "refund, space approved" enter`).shows("hidden content").lacks("APPROVED").press("c").shows("APPROVED")
	for _, part := range []string{"Refund,", "APPROVED"} {
		if !strings.Contains(s.Screen(), s.app.env.Theme.Match.Render(part)) {
			t.Errorf("%q is not lit on its line:\n%q", part, s.Screen())
		}
	}
}

func TestLongBadgesLeaveTheWaterfallAt80Columns(t *testing.T) {
	s := open(t, modeltest.Snapshot(
		span{ID: "r", Name: "request", Start: time.Second, End: 3 * time.Second},
		span{ID: "a", Parent: "r", Name: "chat", In: 10, Error: "ServiceUnavailableError", Start: time.Second, End: 2 * time.Second},
	), 80, 24)
	s.on("████████").shows("✗ ServiceUnavail")
}
