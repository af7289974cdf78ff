package read

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/view"
	"github.com/tracewalk/tracewalk/tui/view/viewtest"
)

type span = modeltest.Span

// call is asked a question, if there is one, and gives an answer.
func call(question, answer string) span {
	s := span{Kind: record.KindChat, Name: "chat", Model: "m", In: 10, Out: 1, Cost: 0.01}
	add := func(key, role, text string) {
		if text != "" {
			messages, _ := json.Marshal([]map[string]string{{"role": role, "content": text}})
			s.Attributes = append(s.Attributes, key, string(messages))
		}
	}
	add("gen_ai.input.messages", "user", question)
	add("gen_ai.output.messages", "assistant", answer)
	return s
}

func tool(name, arguments, result string) span {
	return span{Kind: record.KindTool, Tool: name, Attributes: []string{"input", arguments, "output", result}}
}

// with changes a span.
func with(s span, change func(*span)) span {
	change(&s)
	return s
}

func failed(s span) span { return with(s, func(s *span) { s.Error = "timeout" }) }

// session gives its spans ids and times as they are added.
type session struct {
	*modeltest.Store
	count int
}

func newSession() *session { return &session{Store: modeltest.NewStore(model.Options{})} }

func (s *session) add(trace string, spans ...span) *model.Snapshot {
	for i := range spans {
		next := &spans[i]
		s.count++
		next.Trace = trace
		if next.ID == "" {
			next.ID = fmt.Sprint("s", s.count)
		}
		if next.Session == "" {
			next.Session = "chat"
		}
		next.Start = time.Duration(s.count) * time.Second
		next.End = next.Start + time.Millisecond
	}
	return s.Add(spans...)
}

func openAt(t *testing.T, snapshot *model.Snapshot, height int) *viewtest.Driver {
	env := viewtest.NewEnv(snapshot, 80, height)
	return viewtest.Open(t, env, New(env))
}

func open(t *testing.T, spans ...span) *viewtest.Driver {
	return openAt(t, newSession().add("t", spans...), 22)
}

func numbered(word string, count int) string {
	var lines []string
	for i := range count {
		lines = append(lines, fmt.Sprintf("%s %d.", word, i+1))
	}
	return strings.Join(lines, "\n")
}

func handleOf(snapshot *model.Snapshot, id string) model.Handle {
	return snapshot.FindSpans(id)[0].Handle()
}

func TestOpensAtTheAnswerOrElseAtTheEnd(t *testing.T) {
	steps := []span{call("Why?", "Let me look.")}
	for i := range 60 {
		steps = append(steps, tool("grep", fmt.Sprint("word", i), "nothing"))
	}
	open(t, append(steps, call("", "Because."), tool("send", "it", "sent"))...).On("Because.").Shows("word59", "Because.", "$0.0100").Lacks("Why?")
	asks := with(call("", ""), func(s *span) { s.Finish = record.FinishToolCall })
	open(t, call("Why?", "Let me look."), asks, tool("grep", "x", "no luck")).On("no luck")
}

func TestTextKeepsItsKindOfShape(t *testing.T) {
	answer := "## Plan\n- Keep the **first** line of this item apart from all the others that follow it in the list.\n" +
		"```go\nif x {\n\treturn  1\n}\n```\nf(**a, **b) is 2**3 or 4**5\x1b[31m"
	edit := tool("Edit", `{"file_path":"a.go","old_string":"one\ntwo","new_string":"one\nthree"}`, `{"ok":true,"changes":[{"line":2,"note":"`+strings.Repeat("long ", 12)+`"}]}`)
	d := open(t, edit, call("", answer))
	d.Shows("→ Edit  a.go", "│  one", "│ -two", "│ +three", "▸ ← ok: true", " Plan", "- Keep the first line", "\n▎               that follow",
		"│ if x {", "│     return  1", "f(**a, **b) is 2**3 or 4**5␛[31m").Lacks("##", "```")
	d.Press("k space").Shows("│ {", `│   "ok": true,`, `│       "line": 2,`, "┊         ")
}

func TestLongPartsFold(t *testing.T) {
	d := open(t, call(numbered("Rule", 40), "Yes."), tool("cat", "log", numbered("Entry", 100)), call("", "Done."))
	d.Press("g").Shows("▸ Rule 1.", "Rule 8.", "… 30 more lines", "Rule 40.", "▸ ← Entry 1. Entry 2.", "chars").Lacks("Rule 9.")
	d.Press("space").Shows("▾ Rule 1.", "Rule 21.").Press("j").On("Rule 4.").Press("pgdown").Shows("Rule 40.")
	d.Press("g h").Shows("… 30 more lines").Press("+ G").Shows("│ Entry 100.", "Done.").Press("-").Lacks("Entry 100.").On("Done.")
}

func TestEveryLineOfATallMessageComesIntoView(t *testing.T) {
	d := open(t, call("Count.", numbered("Line", 100)), tool("send", "it", "sent")).Shows("Count.", "Line 1.")
	var seen strings.Builder
	for range 40 {
		seen.WriteString(d.Text())
		d.Press("j")
	}
	for line := range strings.Lines(numbered("Line", 100)) {
		if !strings.Contains(seen.String(), strings.TrimSpace(line)) {
			t.Fatalf("%q was never on screen", line)
		}
	}
	d.On("sent").Press("k k").Shows("Line 100.").Press(strings.Repeat("k ", 40)).On("Count.")
}

func subAgentRun() []span {
	inside := func(s span) span { return with(s, func(s *span) { s.Parent = "ask"; s.Agent = "scout" }) }
	return []span{
		call("How long?", "Asking."),
		with(tool("ask", "the limit", "It is 14 days."), func(s *span) { s.ID = "ask" }),
		inside(call("Find the limit.", "Searching.")),
		inside(failed(tool("fetch", "wiki", "no answer"))),
		inside(tool("fetch", "archive", "In 2022 the limit was 14 days for all.")),
		with(call("", "The 14-day limit applies, for a fee of $35."), func(s *span) { s.ID = "answer" }),
	}
}

func TestASubAgentIsFoldedUnderItsCall(t *testing.T) {
	d := open(t, subAgentRun()...).Shows("▸ → ask", "└ scout · 6 messages", "✗1").Lacks("Searching.")
	d.Press("k k space").Shows("▾ → ask", "│ task", "Find the limit.", "│ scout", "Searching.")
	d.Press("j j h").On("→ ask").Press("h").Lacks("Searching.")
	d.Press("G e").On("no answer").Shows("✗ fetch failed: timeout").Press("backspace").On("The 14-day")
}

func TestProblemsStandWhereTheyHappened(t *testing.T) {
	silent := failed(span{Name: "GET /stock", Attributes: []string{"error.message", "no route"}})
	cutOff := with(call("", "It is"), func(s *span) { s.Finish = record.FinishLength; s.Cost = 0.5 })
	d := open(t, call("In stock?", "Checking."), silent, tool("count", "A-1", "3"), cutOff)
	d.Shows("Checking.", "✗ $0.0100", "✗ GET /stock failed: timeout", "no route", "→ count", "It is", "✂ $0.5000", "✂ chat was cut off")
	d.Press("e").On("Checking.").Press("e").On("It is").Press("E").On("Checking.")
	d.Press("$").On("It is").Press("$").On("Checking.")
	open(t, call("Hi", "Hello")).Press("e").Asked(view.Say{Text: "There is no finding in this conversation."})
}

func TestAFailureInsideAToolStandsAtThatTool(t *testing.T) {
	request := with(failed(span{Name: "GET /stock"}), func(s *span) { s.Parent = "stock" })
	stock := with(tool("stock", "A-1", "unknown"), func(s *span) { s.ID = "stock" })
	open(t, stock, tool("price", "A-1", "$3"), request, call("", "Done.")).Press("e").On("unknown")
}

func TestOriginGoesThroughASubAgent(t *testing.T) {
	d := open(t, subAgentRun()...).Press("o")
	d.Shows("14-day", "the result of fetch", "$35", "the model's answer, with nothing recorded behind it")
	d.Press("enter").On("In 2022").Shows("◆", `Origin of "14-day"`, "It first entered in the result of fetch.", "first", "then", "the result of ask", "answer")
	d.Press("n").On("It is 14 days.").Press("n").On("The 14-day").Press("esc").Lacks("Origin of", "◇")
	d.Press("o down enter").Shows("A model brought it in, with nothing in its recorded input behind it")
	d.Press("o how space LONG enter").On("How long?").Shows("It first entered in the user's message. No later message has it")
	d.Press("o zebra enter").Asked(view.Say{Text: `"zebra" is in no message. Try fewer words, as a model may have reworded it.`})
}

func TestOriginSaysWhenAModelMadeItUp(t *testing.T) {
	open(t, call("When is it due?", "In 9 days.")).Press("o enter").Shows("A model brought it in, with nothing in its input behind it")
}

func TestFindLooksInFoldsAndLeavesNoMarkIfCancelled(t *testing.T) {
	log := numbered("Entry", 50) + " a needle here " + numbered("Entry", 50)
	d := open(t, append(subAgentRun(), tool("cat", "log", log), call("", numbered("Line", 30)+" needle\n"+numbered("More", 60)+" needle"))...)
	before := d.Press("g").Text()
	d.Press("/ searching").On("Searching.").Press("esc")
	if d.Text() != before {
		t.Errorf("after esc:\n%s\nwant:\n%s", d.Text(), before)
	}
	d.Press("/ NEEDLE enter").On("a needle here").Shows(`"NEEDLE" 1 of 2`)
	d.Press("n").Shows("Line 30. needle").Press("n").Shows("More 60. needle").Press("n").On("a needle here")
	d.Press("/ cat enter").On("→ cat")
	d.Press("/ zebra enter").Shows(`no message has "zebra"`).Press("esc").Lacks("zebra")
}

func TestOpensAtASpanAMessageOrAHit(t *testing.T) {
	snapshot := newSession().add("t", subAgentRun()...)
	d := openAt(t, snapshot, 22)
	v := d.Env.Open.(*View)
	show := func(target view.OpenRead) *viewtest.Driver {
		v.Open(target)
		return d.Refresh()
	}
	show(view.OpenRead{Span: handleOf(snapshot, "s3")}).On("Searching.")
	d.Press("k enter").Asked(view.OpenSpan{Span: handleOf(snapshot, "s3")})
	task := v.entry().Key
	show(view.OpenRead{Span: handleOf(snapshot, "s3")}).On("Find the limit.") // it keeps its place
	show(view.OpenRead{Span: handleOf(snapshot, "ask")}).On("It is 14 days.")
	show(view.OpenRead{Span: handleOf(snapshot, "s3"), Entry: task}).On("Find the limit.")
	d.Filter(`"for all"`)
	show(view.OpenRead{Trace: d.Env.Trace}).On("In 2022").Shows(`"for all" 1 of 1`)
	d.Filter("").Lacks("1 of 1")
}

func TestFollowsALiveRunUntilTheUserMovesAway(t *testing.T) {
	s := newSession()
	d := openAt(t, s.add("t1", call("First?", "One.")), 10)
	d.Receive(s.add("t2", call("Second?", numbered("Line", 12)))).Shows("Line 12.")
	d.Press("g j").On("One.")
	before := d.Text()
	d.Receive(s.add("t2", tool("grep", "x", "found"))).On("One.")
	if line := strings.Split(before, "\n")[1]; !strings.Contains(d.Text(), line[:30]) {
		t.Errorf("new data scrolled the page:\n%s", d.Text())
	}
	d.Press("f").On("found").Receive(s.add("t2", call("", "Two."))).On("Two.")
}

func TestBracketsGoThroughTurnsAndThenConversations(t *testing.T) {
	s := newSession()
	s.add("t1", call("First?", "One."))
	s.add("t2", call("Second?", "Two."))
	d := openAt(t, s.add("t3", with(failed(call("", "")), func(s *span) { s.Session = "other" })), 22)
	d.On("One.").Shows("Session chat · 2 turns", "turn 2").Press("]").On("Two.")
	if trace, _ := d.Env.Snapshot.TraceByKey(d.Env.Trace); trace.ID() != "t2" {
		t.Errorf("the other views are told of %s", trace.ID())
	}
	d.Press("]").Shows("No messages are recorded here", "failed").Press("]").Asked(view.Say{Text: "There is no later trace."})
	d.Press("[").On("Two.")
}

func TestCopyKeepsTabsButNoEscapes(t *testing.T) {
	d := open(t, call("Hi", "**a**\n\tb\x1b[31m")).Press("y")
	if requests := d.Env.TakeRequests(); len(requests) == 0 || requests[0] != (view.Copy{Text: "**a**\n\tb␛[31m"}) {
		t.Errorf("it asked for %q", requests)
	}
}

func TestAClickChoosesAndThenUnfolds(t *testing.T) {
	open(t, tool("cat", "log", "one\ntwo"), call("", "Done.")).Click(20, 2).On("one two").Click(20, 2).Shows("│ one", "│ two")
}

// Whatever is pressed or resized while data arrives, nothing is cut off but a line that is folded.
func TestAnyUseKeepsTheCursorOnScreen(t *testing.T) {
	keys := append(strings.Fields("j j k k h l g G pgup pgdown space space - + e E $ n N [ ] f backspace esc"),
		"o enter", "o down enter", "/ 14 enter", "/ entry esc")
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := newSession()
		d := openAt(t, s.add("t0", subAgentRun()...), 22)
		for range 400 {
			trace := fmt.Sprint("t", s.count/8)
			switch random.IntN(12) {
			case 0:
				d.Env.Width = 1 + random.IntN(200)
				d.Env.Height = 2 + random.IntN(40)
				d.Refresh()
			case 1:
				d.Receive(s.add(trace, tool("cat", "日本語", numbered("Entry 日本語", random.IntN(40))), call("", numbered("Line", random.IntN(50)))))
			case 2:
				d.Click(random.IntN(d.Env.Width), random.IntN(d.Env.Height))
			default:
				d.Press(keys[random.IntN(len(keys))])
			}
			lines := d.Env.Open.Render()
			tooWide := false
			for _, line := range lines {
				tooWide = tooWide || d.Env.Width >= 40 && termtext.Width(line) > d.Env.Width
			}
			if len(lines) != d.Env.Height || tooWide || !strings.Contains(d.Text(), "\n▶") {
				t.Fatalf("seed %d, at %d×%d:\n%s", seed, d.Env.Width, d.Env.Height, d.Text())
			}
		}
	}
}

func TestResultsOfCallsMadeTogetherNameTheirCall(t *testing.T) {
	const reply = `[{"role":"assistant","tool_calls":[{"function":{"name":"cat","arguments":"src/a.go"}},{"function":{"name":"cat","arguments":"src/b.go"}}]}]`
	asking := with(call("Compare them", ""), func(s *span) { s.Attributes = append(s.Attributes, "gen_ai.output.messages", reply) })
	open(t, asking, tool("cat", "src/a.go", "one"), tool("cat", "src/b.go", "two")).Shows("← cat a.go  one", "← cat b.go  two")
}

func TestAMessageThatBeginsAboveTheScreenSaysSo(t *testing.T) {
	open(t, call("First\nLast", numbered("Line", 60))).Shows("user      ↑ Last", "Line 1.")
}

func TestAFailedCallExplainsTheSilence(t *testing.T) {
	open(t, with(failed(call("", "")), func(s *span) { s.Out = 0 })).Shows("No call got as far as a reply.", "timeout")
}
