package traces_test

import (
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/tui/traces"
	"github.com/tracewalk/tracewalk/tui/view"
	"github.com/tracewalk/tracewalk/tui/view/viewtest"
)

type span = modeltest.Span

// call is a trace of one model call, which starts at a second and has this input.
func call(name string, second int, input uint32) span {
	start := time.Duration(second) * time.Second
	return span{Trace: name, ID: "a", Name: name, Model: "m", In: input, Start: start, End: start + time.Second}
}

func inSession(s span) span {
	s.Session = "chat"
	return s
}

func failed(s span) span {
	s.Error = "timeout"
	return s
}

func open(t *testing.T, snapshot *model.Snapshot) *viewtest.Driver {
	env := viewtest.NewEnv(snapshot, 100, 20)
	return viewtest.Open(t, env, traces.New(env))
}

func threeTraces() *model.Snapshot {
	return modeltest.Snapshot(call("alpha", 1, 100), call("beta", 2, 900), failed(call("gamma", 3, 500)))
}

func TestTheCursorAndTheOtherViewsAgreeOnATrace(t *testing.T) {
	snapshot := threeTraces()
	byTime := snapshot.ByTime()
	d := open(t, snapshot).Press("j enter").Asked(view.OpenTrace{Trace: byTime[1].Key()})
	if d.Env.Trace != byTime[1].Key() {
		t.Error("the Env does not have the cursor's trace")
	}
	d.Env.Trace = byTime[2].Key()
	d.Refresh().On("gamma")
}

func TestASecondClickOpensATrace(t *testing.T) {
	snapshot := threeTraces()
	d := open(t, snapshot).Click(5, 4).On("gamma")
	if requests := d.Env.TakeRequests(); len(requests) > 0 {
		t.Errorf("the first click asked for %v", requests)
	}
	d.Click(5, 4).Asked(view.OpenTrace{Trace: snapshot.ByTime()[2].Key()})
}

func TestJumpsAreUndoneInTurn(t *testing.T) {
	d := open(t, threeTraces())
	d.Press("$").On("beta").Press("e").On("gamma")
	d.Press("E").On("gamma").Asked(view.Say{Text: "No trace above has a problem."})
	d.Press("backspace").On("beta").Press("backspace").On("alpha")
}

func TestCostliestGoesRound(t *testing.T) {
	open(t, threeTraces()).Press("$ $").On("gamma").Press("$").On("alpha").Press("$").On("beta")
}

func TestAFilterKeepsTheCursorOnItsTrace(t *testing.T) {
	d := open(t, threeTraces()).Press("G")
	d.Filter("is:error").On("gamma").Shows("1 trace", "1 match").Lacks("alpha")
	d.Filter("").On("gamma").Shows("3 traces")
	d.Filter("nowhere").Shows("No span matches nowhere")
}

func TestFoldsOutlastNewDataUntilAJumpNeedsATurn(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	d := open(t, store.Add(inSession(call("first", 1, 100)), inSession(call("second", 2, 900))))
	d.Press("space").On("▸ chat")
	d.Receive(store.Add(inSession(call("third", 3, 100)))).On("3 turns").Lacks("third")
	d.Press("$").On("├ second").Shows("└ third")
}

func TestFollowingEndsWhenTheCursorIsMoved(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	d := open(t, store.Add(call("alpha", 1, 1))).Press("f")
	d.Receive(store.Add(call("beta", 2, 1))).On("beta").Press("k")
	d.Receive(store.Add(call("gamma", 3, 1))).On("alpha").Lacks("following")
}

func TestANarrowViewKeepsTheCostLongest(t *testing.T) {
	d := open(t, threeTraces())
	d.Env.Width = 36
	d.Refresh().On("$0.0003").Lacks("in→out", "start")
}

func TestContentShowsEachQuestion(t *testing.T) {
	chat := call("chat", 1, 100)
	chat.Attributes = []string{"gen_ai.input.messages", `[{"role":"system","content":"Be brief."},{"role":"user","content":"Hello"},
		{"role":"assistant","content":"Hi."},{"role":"user","content":"Where is\nmy \u001border?"}]`}
	root := span{Trace: "rag", ID: "root", Name: "rag", Start: 2 * time.Second, Attributes: []string{"input.value", `{"question":"Can I return it?"}`}}
	templated := call("rag", 2, 100)
	templated.Parent = "root"
	templated.Attributes = []string{"prompt", "Use these documents to answer."}

	d := open(t, modeltest.Snapshot(chat, root, templated, call("silent", 3, 100))).Lacks("Where is", "return it")
	d.Press("c").Shows("question", "Where is my ", "order?", "Can I return it?", "silent").Lacks("Hello", "documents", "\x1b")
	d.Press("c").Lacks("Where is", "return it")
	d.Env.ToggleContent(d.Env.Trace) // as Tree does
	d.Refresh().Shows("Where is").Lacks("return it")
}
