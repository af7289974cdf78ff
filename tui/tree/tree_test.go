package tree_test

import (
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
	d.Shows("▾ job", "├ ▾ plan", "│   └ think", "└ ▾ work", "    └ fetch")
}

func TestLeftAndRightFoldAndMove(t *testing.T) {
	d, _ := open(t, newStore())
	d.Press("l").On("▾ plan").Press("h").On("▸ plan").Lacks("└ think")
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
	d.Filter("think").On("think").Lacks("└ fetch").Press("$").On("fetch")
}

func TestMatchesGoOnInTheNextTrace(t *testing.T) {
	store := newStore()
	later := step("fetch-again", "", 20)
	later.Trace = "later"
	store.Add(later)
	d, _ := open(t, store)
	d.Filter("fetch").Press("n").On("fetch-again")
	d.Press("n").Asked(view.Say{Text: "There is no later match."})
	d.Press("N").On("└ fetch").Press("backspace").On("fetch-again")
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
