package contextview_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation/conversationtest"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/tui/contextview"
	"github.com/tracewalk/tracewalk/tui/view"
	"github.com/tracewalk/tracewalk/tui/view/viewtest"
)

type span = modeltest.Span

func open(t *testing.T, snapshot *model.Snapshot) *viewtest.Driver {
	env := viewtest.NewEnv(snapshot, 120, 40)
	return viewtest.Open(t, env, contextview.New(env))
}

func story(cache conversationtest.Cache) *conversationtest.Story {
	return conversationtest.New(conversationtest.Options{Steps: 24, Cache: cache})
}

// run is an agent's calls, with a tool of each name between them. A result has 1,000 tokens
// for each letter of its tool's name.
func run(trace, agent string, start time.Duration, tools ...string) []span {
	at := func(n int) time.Duration { return start + time.Duration(n+1)*time.Second }
	spans := []span{{Trace: trace, ID: agent, Name: agent, Agent: agent, Start: at(0), End: at(100)}}
	input := uint32(500)
	for i := range len(tools) + 1 {
		id := agent + strconv.Itoa(i)
		spans = append(spans, span{Trace: trace, ID: id, Parent: agent, Name: "chat", Model: "m", In: input, Out: 10, Start: at(4 * i), End: at(4*i + 1)})
		if i < len(tools) {
			spans = append(spans, span{Trace: trace, ID: id + "t", Parent: agent, Name: tools[i], Tool: tools[i], Start: at(4*i + 2), End: at(4*i + 3)})
			input += 10 + 1000*uint32(len(tools[i]))
		}
	}
	return spans
}

func TestGroupsUnfoldToSingleResults(t *testing.T) {
	d := open(t, modeltest.Snapshot(run("t", "main", 0, "ls", "cat", "ls")...))
	d.On("ls results (2)").Shows("cat result, call 2", "3.0k", "×2").Lacks("call 3")
	d.Press("enter").Shows("▾", "call 1", "2.0k", "×3", "call 3", "×1", "cat result")
	d.Press("l j").On("call 3").Shows("▲ call 3").Press("h").On("ls results").Press("h").Lacks("call 3")
	d.Press("+").Shows("▾ ", "ls results", "▾ ", "replies").Press("-").Lacks("▾")
}

func TestEnterGoesToTheMessageOrElseTheSpan(t *testing.T) {
	told := story(conversationtest.Warm)
	snapshot := ingesttest.Text(t, told.Counts()).Snapshot
	var heavy model.Handle
	for s := range snapshot.ByTime()[0].Spans() {
		if s.Tool() == conversationtest.HeavyTool {
			heavy = s.Handle()
		}
	}
	d := open(t, snapshot).On(conversationtest.HeavyTool)
	d.Press("enter").Asked(view.OpenSpan{Span: heavy})
	d.Press("G tab").On("Cut it to a tenth").Press("enter").Asked(view.OpenSpan{Span: heavy})

	d = open(t, ingesttest.Text(t, told.GenAI()).Snapshot).Press("enter")
	if asked, ok := d.Env.TakeRequests()[0].(view.OpenRead); !ok || asked.Entry == 0 {
		t.Errorf("with messages, enter asked for %+v", asked)
	}
}

func TestCacheLossesAreWalkedAndTheirTextNeedsContent(t *testing.T) {
	d := open(t, ingesttest.Text(t, story(conversationtest.Clock).GenAI()).Snapshot)
	d.Shows("▸ × cache lost on 23 calls", "the system prompt changes at line 1").Lacks("Now:", "src/")
	d.Press("e").On("call 2: the system prompt changes").Press("e e E").On("call 3:").Shows("▲ call 3")
	d.Press("E E").Asked(view.Say{Text: "There is no further cache loss."})
	d.Press("c + g").Shows("src/", "was", "Now:", "became", "Now:").Press("c").Lacks("Now:", "src/")

	open(t, modeltest.Snapshot(run("t", "main", 0, "ls")...)).Press("e").Asked(view.Say{Text: "No call lost the cache."})
}

func TestEachAgentHasAContextAndTheChartFollowsTheCursor(t *testing.T) {
	d := open(t, modeltest.Snapshot(append(run("t", "small", 0, "a"), run("t", "large", time.Hour, "grep", "ls")...)...))
	d.Shows("5 calls", "─ large · m · input per call", "▾ large", "grep result", "▸ small").Lacks("a result")
	d.Press("G space").Shows("─ small · m · input per call", "▾ small", "a result")
}

func TestNewDataKeepsTheFoldsAndTheCursor(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	spans := run("t", "main", 0, "ls", "ls", "a_long_name", "ls")
	d := open(t, store.Add(spans[:6]...)).On("ls results (2)").Press("l l j").On("call 2")
	d.Receive(store.Add(spans[6:]...)).Shows("5 calls", "a_long_name result", "▾", "ls results (3)").On("call 2")
}

func TestTheTurnsOfASessionAreOneBill(t *testing.T) {
	turn := func(trace string, start time.Duration) []span {
		spans := run(trace, trace, start, "ls")
		spans[0].Session = "chat"
		return spans
	}
	store := modeltest.NewStore(model.Options{})
	store.Add(turn("first", 0)...)
	store.Add(turn("second", time.Hour)...)
	d := open(t, store.Add(run("alone", "main", 2*time.Hour, "grep")...)).Shows("4 calls", "session chat · 2 turns")
	d.Press("]").Shows("trace alone").Press("]").Asked(view.Say{Text: "There is no later session or trace."})
	d.Press("[").Shows("session chat").Press("f").Shows("trace alone", "following")
	d.Receive(store.Add(run("newer", "main", 3*time.Hour, "cat")...)).Shows("trace newer", "cat result")
}

func TestATraceWithNoCallsSaysSoUntilOneComes(t *testing.T) {
	store := modeltest.NewStore(model.Options{})
	spans := run("t", "main", 0, "ls")
	d := open(t, store.Add(spans[0])).Press("j enter tab e").Shows("No call records its input tokens", "trace t")
	d.Receive(store.Add(spans[1:]...)).On("ls result")
}

func TestASecondClickOpensARowOrAdvice(t *testing.T) {
	d := open(t, ingesttest.Text(t, story(conversationtest.Idle).Counts()).Snapshot)
	lineOf := func(text string) int {
		return slices.IndexFunc(strings.Split(d.Text(), "\n"), func(line string) bool { return strings.Contains(line, text) })
	}
	for _, text := range []string{"× cache lost on call", "Cache lost on call"} {
		d.Click(9, lineOf(text)).On(text)
		if requests := d.Env.TakeRequests(); len(requests) > 0 {
			t.Errorf("the first click asked for %v", requests)
		}
		d.Click(9, lineOf(text)).Asked(view.OpenSpan{Span: d.Env.Open.(view.SpanChooser).ChosenSpan()})
	}
}
