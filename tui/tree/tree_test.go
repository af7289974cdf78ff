package tree_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/tui/tree"
	"github.com/tracewalk/tracewalk/tui/view"
	"github.com/tracewalk/tracewalk/tui/view/viewtest"
)

type span = modeltest.Span

// step is a span that starts at a second and lasts one. Its id is its name.
func step(name, parent string, second int) span {
	start := time.Duration(second) * time.Second
	return span{ID: name, Name: name, Parent: parent, Start: start, End: start + time.Second}
}

// newStore holds one trace: job has plan and work, plan has think, and work has a failed fetch.
func newStore() *modeltest.Store {
	think := step("think", "plan", 3)
	think.Model = "m"
	think.In = 100
	fetch := step("fetch", "work", 5)
	fetch.Model = "m"
	fetch.In = 900
	fetch.Error = "timeout"
	store := modeltest.NewStore(model.Options{})
	store.Add(step("job", "", 1), step("plan", "job", 2), think, step("work", "job", 4), fetch)
	return store
}

func open(t *testing.T, store *modeltest.Store) (*viewtest.Driver, *tree.View) {
	env := viewtest.NewEnv(store.Snapshot(), 100, 30)
	v := tree.New(env)
	return viewtest.Open(t, env, v), v
}

func TestGuidesShowTheNesting(t *testing.T) {
	d, _ := open(t, newStore())
	d.Shows("▾ job", "├ ▾ plan", "│   └ ✦ think", "└ ▾ work", "    └ ✦ fetch")
}

func TestLeftAndRightFoldAndMove(t *testing.T) {
	d, _ := open(t, newStore())
	d.Press("l").On("▾ plan").Press("h").On("▸ plan").Lacks("└ ✦ think")
	d.Press("l l").On("think").Press("h").On("▾ plan").Press("h h").On("▾ job")
}

func TestAJumpUndoesTheFoldsAndTheZoomInItsWay(t *testing.T) {
	d, _ := open(t, newStore())
	d.Press("- $").On("fetch").Shows("▸ plan")
	d.Press("g j z").Shows("zoomed").Lacks("▾ work")
	d.Press("$").On("fetch").Lacks("zoomed").Press("backspace").On("plan")
}

func TestRootHighlightsThePathUntilEsc(t *testing.T) {
	d, _ := open(t, newStore())
	d.Press("G r").On("job").Shows("»", "work", "»", "fetch").Press("esc").Lacks("»")
	d.Press("r").Asked(view.Say{Text: "This is the root."})
}

func TestSortingKeepsTheCursorOnItsSpan(t *testing.T) {
	d, _ := open(t, newStore())
	d.Press("j s").Shows("by cost", "├ ▾ work", "└ ▾ plan").On("plan")
}

func TestFoldsOutlastNewDataAndAFilter(t *testing.T) {
	store := newStore()
	d, _ := open(t, store)
	d.Press("j space")
	d.Receive(store.Add(step("early", "job", 1))).Shows("├ early").On("▸ plan")
	d.Filter("is:error").On("fetch").Lacks("plan")
	d.Filter("").On("fetch").Shows("▸ plan")
}

func TestSpansThatArriveAfterFoldAllAreFolded(t *testing.T) {
	store := newStore()
	d, _ := open(t, store)
	d.Press("- space")
	d.Receive(store.Add(step("late", "job", 8), step("inner", "late", 9))).Shows("▸ late").Lacks("└ inner")
}

func TestAJumpBringsInASpanThatTheFilterHides(t *testing.T) {
	d, _ := open(t, newStore())
	d.Filter("think").On("think").Lacks("└ ✦ fetch").Press("$").On("fetch")
}

func TestMatchesGoOnInTheNextTrace(t *testing.T) {
	store := newStore()
	later := step("fetch-again", "", 20)
	later.Trace = "later"
	store.Add(later)
	d, _ := open(t, store)
	d.Filter("fetch").Press("n").On("fetch-again")
	d.Press("n").Asked(view.Say{Text: "There is no later match."})
	d.Press("N").On("└ ✦ fetch").Press("backspace").On("fetch-again")
}

func TestOpenSpanAndOpenID(t *testing.T) {
	store := newStore()
	d, v := open(t, store)
	v.OpenSpan(store.Snapshot().ByTime()[0].Span(2).Handle())
	d.Refresh().On("think")
	v.OpenID("work")
	d.Refresh().On("work")
	v.OpenID("absent")
	d.Refresh().Asked(view.Say{Text: "--trace: no id, or more than one, starts with absent. This is the first trace."})
}

func TestASecondClickFolds(t *testing.T) {
	const planLine = 4
	d, _ := open(t, newStore())
	d.Click(9, planLine).On("▾ plan").Click(9, planLine).On("▸ plan")
}

// addRounds adds rounds of a framework's loop under "job", each a call and a tool among five other spans.
func addRounds(store *modeltest.Store, from, to int) *model.Snapshot {
	for round := from; round < to; round++ {
		n := strconv.Itoa(round)
		part := func(name, parent string, second int) span {
			s := step(name+n, parent, 10*round+second)
			s.Name = name
			s.End = s.Start + time.Millisecond
			return s
		}
		call := part("ask", "node"+n, 3)
		call.Name += n
		call.Model = "m"
		call.In = uint32(100 + round)
		call.Attributes = []string{"gen_ai.output.messages",
			`[{"role":"assistant","parts":[{"type":"tool_call","id":"c` + n + `","name":"grep","arguments":{"pattern":"needle` + n + `"}}]}]`}
		tool := part("grep", "tools"+n, 7)
		tool.Tool = "grep"
		store.Add(part("node", "job", 1), part("template", "node"+n, 2), call, part("parser", "node"+n, 4),
			part("router", "job", 5), part("tools", "job", 6), tool)
	}
	return store.Snapshot()
}

func frameworkStore(rounds int) *modeltest.Store {
	store := modeltest.NewStore(model.Options{})
	store.Add(step("job", "", 1))
	addRounds(store, 0, rounds)
	return store
}

func TestATreeOfMostlyPassingSpansOpensWithoutThem(t *testing.T) {
	d, _ := open(t, frameworkStore(3))
	d.Shows("steps only, 15 hidden", "▾ job", "├ ✦ ask0", "├ ⚙ grep", "├ ✦ ask1", "└ ⚙ grep").Lacks("template")
	d.Press("G b b b").On("ask1").Press(".").On("ask1").Shows("template").Lacks("steps only")
	d.Press("j .").On("grep").Press("k").On("ask1").Press("p").On("job")
}

func TestMatchesAndProblemsShowAmongSteps(t *testing.T) {
	store := frameworkStore(3)
	broken := step("validate", "node1", 14)
	broken.Error = "bad_json"
	store.Add(broken)
	d, v := open(t, store)
	d.Shows("steps only", "├ ✦ ask1", "├ validate", "✗ bad_json")
	d.Filter("template").On("├ template").Lacks("▾ node").Filter("")
	v.OpenID("parser2")
	d.Refresh().On("parser").Shows("steps only")
}

func TestNewDataDoesNotHideRowsFromAUserWhoIsReading(t *testing.T) {
	store := frameworkStore(1)
	d, _ := open(t, store)
	d.Press("j j").On("template")
	d.Receive(addRounds(store, 1, 4)).On("template").Lacks("steps only")

	store = frameworkStore(1)
	d, _ = open(t, store)
	d.Receive(addRounds(store, 1, 4)).Shows("steps only")
}

func TestToolRowsShowTheirArgumentWithContent(t *testing.T) {
	store := frameworkStore(3)
	d, _ := open(t, store)
	d.Lacks("needle").Press("c").Shows("grep  needle0", "grep  needle2")
	d.Receive(addRounds(store, 3, 4)).Shows("grep  needle3")
	d.Press("G").Shows("tool call grep", "pattern: needle3").Press("c").Lacks("needle")
}
