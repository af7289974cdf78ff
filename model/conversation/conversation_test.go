package conversation_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tracewalk/tracewalk/ingest/ingesttest"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/modeltest"
	"github.com/tracewalk/tracewalk/model/record"
)

// messages writes a script such as "u:Hi|c:grep x|r:found|a:Bye" as OpenAI's messages, with no ids.
func messages(script string) string {
	roles := map[string]string{"s": "system", "u": "user", "a": "assistant", "r": "tool", "t": "thinking"}
	var list []any
	for item := range strings.SplitSeq(script, "|") {
		role, text, _ := strings.Cut(item, ":")
		if role == "c" {
			tool, arguments, _ := strings.Cut(text, " ")
			function := map[string]string{"name": tool, "arguments": arguments}
			list = append(list, map[string]any{"role": "assistant", "tool_calls": []any{map[string]any{"function": function}}})
		} else {
			list = append(list, map[string]string{"role": roles[role], "content": text})
		}
	}
	text, _ := json.Marshal(list)
	return string(text)
}

// script writes a conversation in the same way, with a ">" for each level of sub-agent.
func script(c *conversation.Conversation) string {
	letters := map[conversation.Role]string{
		"system": "s", "user": "u", "assistant": "a", "reasoning": "t", "tool_call": "c", "tool_result": "r", "document": "d",
	}
	var items []string
	for _, e := range c.Entries {
		text := e.Text
		if e.Role == conversation.ToolCall {
			text = e.Tool + " " + text
		}
		items = append(items, strings.Repeat(">", e.Depth)+letters[e.Role]+":"+text)
	}
	return strings.Join(items, "|")
}

func call(prompt, reply string) modeltest.Span {
	span := modeltest.Span{Kind: record.KindChat, Model: "m", In: 10, Out: 1}
	if prompt != "" {
		span.Attributes = append(span.Attributes, "gen_ai.input.messages", messages(prompt))
	}
	if reply != "" {
		span.Attributes = append(span.Attributes, "gen_ai.output.messages", messages(reply))
	}
	return span
}

func tool(name, arguments, result string) modeltest.Span {
	return modeltest.Span{Kind: record.KindTool, Tool: name, Attributes: []string{"input", arguments, "output", result}}
}

func retrieval(documents string) modeltest.Span {
	return modeltest.Span{Kind: record.KindRetrieval, Attributes: []string{"retrieval.documents", documents}}
}

func wrapper(input, output string) modeltest.Span {
	return modeltest.Span{Kind: record.KindWorkflow, Attributes: []string{"input", input, "output", output}}
}

// under makes some spans the children of the first.
func under(id string, parent modeltest.Span, children ...modeltest.Span) []modeltest.Span {
	parent.ID = id
	for i := range children {
		children[i].Parent = cmp.Or(children[i].Parent, id)
	}
	return append([]modeltest.Span{parent}, children...)
}

// turn starts a new trace at a span.
func turn(span modeltest.Span) modeltest.Span {
	span.Trace = "new"
	return span
}

// slow makes a span run alongside all that follow it.
func slow(span modeltest.Span) modeltest.Span {
	span.End = time.Hour
	return span
}

func by(agent string, span modeltest.Span) modeltest.Span {
	span.Agent = agent
	return span
}

func on(modelName string, span modeltest.Span) modeltest.Span {
	span.Model = modelName
	return span
}

func cutOff(span modeltest.Span) modeltest.Span {
	span.Finish = record.FinishLength
	return span
}

// inOrder gives spans ids and times, one after another, in the traces of one session.
func inOrder(spans ...modeltest.Span) []modeltest.Span {
	trace := 0
	for i := range spans {
		s := &spans[i]
		if s.Trace == "new" {
			trace++
		}
		s.Trace = fmt.Sprint("t", trace)
		s.Session = "s"
		s.ID = cmp.Or(s.ID, fmt.Sprint("s", i))
		s.Start = time.Duration(i+1) * time.Second
		s.End = cmp.Or(s.End, s.Start+time.Millisecond)
	}
	return spans
}

func readSpans(t *testing.T, spans ...modeltest.Span) *conversation.Conversation {
	t.Helper()
	return readAll(t, modeltest.Snapshot(inOrder(slices.Clone(spans)...)...))
}

func TestEachMessageShowsOnceAndARealRepeatTwice(t *testing.T) {
	const findings = "The window is fourteen days."
	type spans = []modeltest.Span
	for _, c := range []struct {
		name, want string
		spans      spans
	}{
		{"whole history", "s:S|u:yes|a:ok|u:yes|a:ok|u:yes|a:ok", spans{
			call("s:S|u:yes", "a:ok"), call("s:S|u:yes|a:ok|u:yes", "a:ok"), call("s:S|u:yes|a:ok|u:yes|a:ok|u:yes", "a:ok"),
		}},
		{"trimmed history", "u:yes|a:ok|u:yes|a:ok|u:yes|a:ok", spans{
			call("u:yes", "a:ok"), call("u:yes|a:ok|u:yes", "a:ok"), call("u:yes|a:ok|u:yes", "a:ok"),
		}},
		{"trimmed behind a pinned question", "u:Q|c:f 1|r:x|c:f 1|r:x|c:f 1|r:x|a:A", spans{
			call("u:Q", "c:f 1"), call("u:Q|c:f 1|r:x", "c:f 1"), call("u:Q|c:f 1|r:x", "c:f 1"), call("u:Q|c:f 1|r:x", "a:A"),
		}},
		{"no history, in two turns", "u:yes|a:ok|u:yes|a:ok", spans{call("u:yes", "a:ok"), turn(call("u:yes", "a:ok"))}},
		{"one question to two agents", "s:Plan it|u:Q|a:A|s:Judge|a:B", spans{call("s:Plan it|u:Q", "a:A"), call("s:Judge|u:Q", "a:B")}},
		{"no history, twice in a turn", "s:S|u:Q|a:A|u:R|a:B|u:Q|a:A", spans{
			call("s:S|u:Q", "a:A"), call("s:S|u:R", "a:B"), call("s:S|u:Q", "a:A"),
		}},
		{"no history, twice with tools", "u:Q|c:f 1|r:x|a:A|u:Q|c:f 1|r:x|a:A", spans{
			call("u:Q", "c:f 1"), call("u:Q|c:f 1|r:x", "a:A"), call("u:Q", "c:f 1"), call("u:Q|c:f 1|r:x", "a:A"),
		}},
		{"one question to two named agents", "u:Q|a:A|a:B", spans{call("u:Q", "a:A"), by("judge", call("u:Q", "a:B"))}},
		{"one question to two models", "u:Q|a:A|a:B", spans{call("u:Q", "a:A"), on("other", call("u:Q", "a:B"))}},
		{"several answers to one request", "u:Q|a:A|a:B", under("w", wrapper("Q", ""), call("u:Q", "a:A"), call("u:Q", "a:B"))},
		{"several answers to a request that quotes it", "u:Where is my order number 17?|a:A|a:B", under("w",
			wrapper(`{"question":"Where is my order number 17?","samples":2}`, ""),
			call("u:Where is my order number 17?", "a:A"), call("u:Where is my order number 17?", "a:B"))},
		{"one question in two requests", "u:Q|a:A|u:Q|a:B", under("chat", wrapper("", ""), slices.Concat(
			under("v", wrapper("Q", ""), call("u:Q", "a:A")), under("w", wrapper("Q", ""), call("u:Q", "a:B")))...)},
		{"a question again after a cut-off answer", "u:Q|a:Th|a:A", spans{cutOff(call("u:Q", "a:Th")), call("u:Q", "a:A")}},
		{"a question again after a tool call", "u:Q|a:Looking|c:f 1|a:A", spans{call("u:Q", "a:Looking|c:f 1"), call("u:Q", "a:A")}},
		{"a hand-off's result", "s:Route|u:Q|c:transfer 1|r:ok|s:You answer questions|a:A", spans{
			call("s:Route|u:Q", "c:transfer 1"), call("s:You answer questions|u:Q|c:transfer 1|r:ok", "a:A"),
		}},
		{"a call that is tried again", "u:a|a:ok|u:b|a:ok|a:fine", spans{
			call("u:a", "a:ok"), call("u:a|a:ok|u:b", "a:ok"), call("u:a|a:ok|u:b", "a:fine"),
		}},
		{"only prompts", "u:a|a:ok|u:b|a:ok|u:c", spans{call("u:a", ""), call("u:a|a:ok|u:b", ""), call("u:b|a:ok|u:c", "")}},
		{"only tool spans", "c:f 1|r:x|c:f 1|r:x", spans{call("", ""), tool("f", "1", "x"), tool("f", "1", "x")}},
		{"a tool's span, then the prompt that tells more", `u:Q|a:Looking|c:f A-1|r:x|a:A`, spans{
			call("u:Q", ""), tool("f", "A-1", "x"), call(`u:Q|a:Looking|c:f {"id":"A-1"}|r:x`, "a:A"),
		}},
		{"a result in another spelling", `u:Q|c:f 1|r:{'a': 1, 'b': None}|a:A`, spans{
			call("u:Q", "c:f 1"), tool("f", "1", `{'a': 1, 'b': None}`), call(`u:Q|c:f 1|r:{"b":null,"a":1.0}`, "a:A"),
		}},
		{"a result that was cleared", "u:Q|c:f 1|r:long|a:A", spans{
			call("u:Q", "c:f 1"), tool("f", "1", "long"), call("u:Q|c:f 1|r:(cleared)", "a:A"),
		}},
		{"an empty list as a result", "c:f 1|r:[]", spans{tool("f", "1", "[]")}},
		{"a tool's span after the prompt with its result", "u:Q|c:f 1|r:x|c:f 2|r:y", spans{
			call("u:Q", "c:f 1"), call("u:Q|c:f 1|r:x", "c:f 2"), tool("f", "1", "x"), tool("f", "2", "y"),
		}},
		{"reasoning that is not sent back", "u:Q|t:Hm|a:A|u:R|a:B", spans{call("u:Q", "t:Hm|a:A"), call("u:Q|a:A|u:R", "a:B")}},
		{"a summary before kept messages", "u:Q|a:A|u:R|a:B|u:Summary|u:S|a:C", spans{
			call("u:Q", "a:A"), call("u:Q|a:A|u:R", "a:B"), call("u:Summary|u:R|a:B|u:S", "a:C"),
		}},
		{"branches that join", "u:Q|a:left|a:right|a:both", spans{
			slow(call("u:Q", "a:left")), call("u:Q", "a:right"), call("u:Q|a:right|a:left", "a:both"),
		}},
		{"a hand-off", "u:Q|a:" + findings + "|a:Sorry", spans{call("u:Q", "a:"+findings), call("u:"+findings, "a:Sorry")}},
		{"a reply that is sent back longer", "u:Q|a:" + findings + "|u:R|a:B", spans{
			call("u:Q", "a:"+findings), call("u:Q|a:"+findings+" <end>|u:R", "a:B"),
		}},
		{"a system prompt with a clock", "s:At 10:01. Be brief.|u:Q|a:A|u:R|a:B", spans{
			call("s:At 10:01. Be brief.|u:Q", "a:A"), call("s:At 10:02. Be brief.|u:Q|a:A|u:R", "a:B"),
		}},
		{"wrappers' copies", "s:S|u:Q|a:A", under("w", wrapper(messages("u:Q"), messages("u:Q|a:A")),
			under("v", wrapper(messages("u:Q"), "A"), call("s:S|u:Q", "a:A"))...)},
		{"a wrapper that changes the answer", "u:Q|a:draft|a:Final", under("w", wrapper(`{"question":"Q"}`, `{"answer":"Final"}`), call("u:Q", "a:draft"))},
		{"a wrapper that joins the answers", "u:Q|a:One.|a:Two.", under("w", wrapper("Q", "One. Two."), call("u:Q", "a:One."), call("u:Q|a:One.", "a:Two."))},
		{"only the wrapper", "u:Q|a:A", under("w", wrapper("Q", "A"), call("", ""))},
		{"history ahead of a wrapper's question", "u:P|a:B|u:Q|d:D|s:Use D|a:A", under("w", wrapper("Q", "A"),
			retrieval(`["D"]`), retrieval(`["D"]`), call("s:Use D|u:P|a:B|u:Q", "a:A"))},
		{"a sub-agent", "u:Q|c:ask Q|>u:Q|>a:A|r:A|a:A", slices.Concat(
			spans{call("u:Q", "c:ask Q")}, under("sub", tool("ask", "Q", "A"), call("u:Q", "a:A")), spans{call("u:Q|c:ask Q|r:A", "a:A")})},
		{"two spans for one run of a tool", "c:f 1|r:x", under("outer", tool("f", "1", "x"), tool("f", "1", "x"))},
	} {
		if got := script(readSpans(t, c.spans...)); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.name, got, c.want)
		}
	}
}

// With so few different messages, nearly every one is a repeat.
func TestAnyWindowOnAHistoryGivesThatHistory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		pick := func(items ...string) string { return items[random.IntN(len(items))] }
		window := 2 + random.IntN(12)
		history := []string{"u:yes"}
		var spans []modeltest.Span
		for range 8 {
			reply := pick("a:ok", "a:yes", "c:f 1")
			spans = append(spans, call("s:S|"+strings.Join(history[max(len(history)-window, 0):], "|"), reply))
			next := pick("u:yes", "u:ok")
			if reply == "c:f 1" {
				next = pick("r:ok", "r:no")
			}
			history = append(history, reply, next)
		}
		want := "s:S|" + strings.Join(history[:len(history)-1], "|")
		if got := script(readSpans(t, spans...)); got != want {
			t.Fatalf("with a window of %d:\n got %s\nwant %s", window, got, want)
		}
	}
}

func TestAStreamHasTheResultsOfTheProvidersTools(t *testing.T) {
	const stream = `{"type":"message_start","message":{"id":"msg_1","model":"claude-sonnet-4-5","usage":{"input_tokens":9}}}
{"type":"content_block_start","index":0,"content_block":{"type":"server_tool_use","id":"a","name":"run"}}
{"type":"content_block_delta","index":0,"delta":{"partial_json":"1"}}
{"type":"content_block_start","index":1,"content_block":{"type":"server_tool_use","id":"b","name":"run"}}
{"type":"content_block_delta","index":1,"delta":{"partial_json":"2"}}
{"type":"content_block_start","index":2,"content_block":{"type":"run_tool_result","tool_use_id":"b","content":"two"}}
{"type":"content_block_delta","index":3,"delta":{"text":"Done"}}
{"type":"message_delta","delta":{"stop_reason":"end_turn"},"usage":{"output_tokens":4}}
`
	c := readAll(t, ingesttest.Text(t, stream).Snapshot)
	if got := script(c); got != "c:run 1|c:run 2|r:two|a:Done" || c.Entries[2].Answers != 1 {
		t.Errorf("got %s", got)
	}
}

func TestTheQuestionOfAPauseShowsOnce(t *testing.T) {
	for message, want := range map[string]string{
		`[{"id":"1","value":"Refund?"}]` + "\n\nGraphInterrupt: [...]\n at interrupt": "u:Q|a:Refund?",
		`(Interrupt(value='Refund?', id='1'),)`:                                       "u:Q|a:Refund?",
		`[{"value":"Some other exception"}]`:                                          "u:Q",
	} {
		quoted, _ := json.Marshal(message)
		events := `"events":[{"name":"exception","attributes":[{"key":"exception.message","value":{"stringValue":` + string(quoted) + `}}]}]`
		text := `{"resourceSpans":[{"scopeSpans":[{"spans":[{"traceId":"t","spanId":"a","name":"graph",` + events +
			`,"attributes":[{"key":"input.value","value":{"stringValue":"Q"}}]},` +
			`{"traceId":"t","spanId":"b","parentSpanId":"a","name":"approve",` + events + "}]}]}]}\n"
		if got := script(readAll(t, ingesttest.Text(t, text).Snapshot)); got != want {
			t.Errorf("%s: got %s, want %s", message, got, want)
		}
	}
}

func TestAGistLeavesOutAToolsWrapping(t *testing.T) {
	for text, want := range map[string]string{
		"<task id=\"s\">\n<task_result>\nTen words\n</task_result>\n</task>": "Ten words",
		"It has <task_result> in it":                                         "It has <task_result> in it",
	} {
		if got := (&conversation.Message{Role: conversation.ToolResult, Text: text}).Gist(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAPatchOfAFileIsADiff(t *testing.T) {
	edit := conversation.Message{Role: conversation.ToolCall, Text: `{"path":"a.py","patch":"-old\n+new"}`}
	if blocks := edit.Blocks(); len(blocks) != 2 || blocks[1].Kind != conversation.Diff {
		t.Errorf("got %+v", blocks)
	}
}

func TestWhatEntersACodingAgentsTurnMidway(t *testing.T) {
	claude := func(second int, rest string) string {
		return fmt.Sprintf(`{"parentUuid":null,"uuid":"u%d","sessionId":"s","timestamp":"2026-09-01T10:00:0%[1]dZ",%s}`+"\n", second, rest)
	}
	reply := func(second int, text string) string {
		return claude(second, fmt.Sprintf(`"type":"assistant","message":{"id":"m%d","model":"m","content":[{"type":"text","text":%q}],"usage":{"input_tokens":3}}`, second, text))
	}
	codex := func(second int, kind, payload string) string {
		return fmt.Sprintf(`{"timestamp":"2026-09-01T10:00:0%dZ","type":%q,"payload":{%s}}`+"\n", second, kind, payload)
	}
	codexReply := func(second int, text string) string {
		return codex(second, "response_item", `"type":"message","role":"assistant","content":[{"type":"output_text","text":"`+text+`"}]`) +
			codex(second, "event_msg", fmt.Sprintf(`"type":"token_count","info":{"total_token_usage":{"input_tokens":%d},"last_token_usage":{"input_tokens":2}}`, second))
	}
	for name, log := range map[string]string{
		"Claude Code": claude(1, `"type":"user","message":{"content":"Build"}`) + reply(2, "One") +
			claude(3, `"type":"attachment","attachment":{"type":"queued_command","prompt":"Rename too","commandMode":"prompt"}`) + reply(4, "Two") +
			claude(5, `"type":"user","isCompactSummary":true,"message":{"content":"So far"}`) + reply(6, "Three"),
		"Codex": codex(0, "session_meta", `"id":"s"`) + codex(1, "event_msg", `"type":"task_started","turn_id":"t"`) +
			codex(1, "event_msg", `"type":"user_message","message":"Build"`) + codexReply(2, "One") +
			codex(3, "event_msg", `"type":"user_message","message":"Rename too"`) + codexReply(4, "Two") +
			codex(5, "compacted", `"message":"So far"`) + codexReply(6, "Three"),
	} {
		c := readAll(t, ingesttest.Text(t, log).Snapshot)
		if got := script(c); got != "u:Build|a:One|u:Rename too|a:Two|u:So far|a:Three" || !c.Entries[2].IsQueued || !c.Entries[4].IsSummary {
			t.Errorf("%s: %s", name, got)
		}
	}
}

func TestAReaderFollowsATraceThatGrows(t *testing.T) {
	spans := inOrder(call("u:Q", "c:f 1"), tool("f", "1", ""), call("u:Q|c:f 1|r:x", "a:A"))
	store := modeltest.NewStore(model.Options{})
	var reader conversation.Reader
	before, _ := reader.Read(t.Context(), store.Add(spans[:2]...).ByTime())
	spans[1].Attributes = []string{"output", "x"}
	after, _ := reader.Read(t.Context(), store.Add(spans[1:]...).ByTime())
	if script(before) != "u:Q|c:f 1" || script(after) != "u:Q|c:f 1|r:x|a:A" || after.Entries[2].Span.ID() != "s1" {
		t.Fatalf("it read %s, then %s", script(before), script(after))
	}
	if before.Entries[1].Key != after.Entries[1].Key || before.Calls[0].Prompt[0].Message != after.Calls[0].Prompt[0].Message {
		t.Error("the first call was read anew")
	}
}

func TestOnlyGivesACallInItsOwnWords(t *testing.T) {
	c := readSpans(t, call("s:At 1|u:Q", "c:f 1"), tool("f", "1", "x"), call("s:At 2|c:f 1|r:x", "a:A"))
	if got := script(c.Only(c.Calls[1].Span)); got != "s:At 2|c:f 1|r:x|a:A" {
		t.Errorf("the call is %s", got)
	}
	if got := script(c.Only(c.Entries[3].Span)); got != "c:f 1|r:x" {
		t.Errorf("the tool is %s", got)
	}
}

func TestOrigin(t *testing.T) {
	type spans = []modeltest.Span
	offered := call("u:Q", "a:In 14 days")
	offered.Attributes = append(offered.Attributes, "gen_ai.tool.definitions", `[{"name":"refund","description":"Within 14 days"}]`)
	for _, c := range []struct {
		name, want string
		basis      conversation.Basis
		spans      spans
	}{
		{"the user", "user s0", conversation.NotByModel, spans{call("u:Is it 14\n  DAYS?", "a:14 days")}},
		{"an escaped result", "tool_result s1", conversation.NotByModel, spans{call("u:Q", "c:f 1"), tool("f", "1", `{"a":"\n14\u00a0days"}`), call("", "a:14 days")}},
		{"not a longer number", "assistant s1", conversation.NotGiven, spans{retrieval(`["114 days"]`), call("u:Q", "a:14 days")}},
		{"a sub-agent's document", "document s3", conversation.NotByModel, slices.Concat(
			spans{call("u:Q", "c:ask Q")}, under("sub", tool("ask", "Q", "14 days"), call("u:Q", "a:Hm"), retrieval(`["14 days"]`)))},
		{"a later version of the system prompt", "system s1", conversation.NotByModel, spans{call("s:Allow 30 days|u:Q", "a:A"), call("s:Allow 14 days|u:Q|a:A|u:R", "a:14 days")}},
		{"a result as it was sent", "tool_result s1", conversation.NotByModel, spans{call("u:Q", "c:f 1"), tool("f", "1", "x"), call("u:Q|c:f 1|r:x, 14 days", "a:14 days")}},
		{"a tool's description", "tool_offered s0", conversation.NotByModel, spans{offered}},
		{"a model, then a tool that echoes it", "tool_call s0", conversation.NotGiven, spans{call("u:Q", "c:f 14 days"), tool("f", "14 days", "No 14 days")}},
		{"a model whose prompt is not recorded", "assistant s0", conversation.NotSeenGiven, spans{call("", "a:14 days")}},
		{"the history", "assistant s0", conversation.FromHistory, spans{call("u:Q|a:14 days|u:Sure?", "a:Yes")}},
	} {
		origin := readSpans(t, c.spans...).FindOrigin("14 days")
		if got := fmt.Sprint(origin.Message.Role, " ", origin.Span.ID()); got != c.want || origin.Basis != c.basis {
			t.Errorf("%s: it leads to %s, with basis %d", c.name, got, origin.Basis)
		}
	}
	if origin := readSpans(t, call("u:Q", "a:A")).FindOrigin("14 days"); origin != nil {
		t.Errorf("a phrase that is not there leads to %v", origin)
	}
}

func TestFirstDifference(t *testing.T) {
	for _, c := range [][3]string{
		{"u:Q|a:Yes", "u:Q|a:No", "Yes No"},
		{"u:Q|t:Hm|a:Yes", "u:Q|t:Well|a:Yes", ""},
		{"s:Today is 2026-01-02|u:Q", "s:Today is 2026-01-03|u:Q", ""},
		{"u:Q|a:On 2026-01-02", "u:Q|a:On 2026-01-03", "On 2026-01-02 On 2026-01-03"},
		{`u:Q|c:f 1|r:{"at":"2026-01-02T10:00:00Z","id":"call_a1"}`, `u:Q|c:f 1|r:{"id": "call_b2", "at": "2026-02-03T11:00:09Z"}`, ""},
		{"u:Q|c:f 1", "u:Q|c:g 1", "1 1"},
		{"u:Q|a:Yes", "u:Q|a:Yes|u:More", "More"},
	} {
		var texts []string
		if d := conversation.FirstDifference(readSpans(t, call(c[0], "")), readSpans(t, call(c[1], ""))); d != nil {
			for _, e := range []*conversation.Entry{d.Before, d.After} {
				if e != nil {
					texts = append(texts, e.Text)
				}
			}
		}
		if got := strings.Join(texts, " "); got != c[2] {
			t.Errorf("%s and %s part at %q, want %q", c[0], c[1], got, c[2])
		}
	}
	asks := call("u:Q", "c:f 1|c:g 2")
	if d := conversation.FirstDifference(
		readSpans(t, asks, tool("f", "1", "x"), tool("g", "2", "y")), readSpans(t, asks, tool("g", "2", "y"), tool("f", "1", "x")),
	); d != nil {
		t.Errorf("tools that finish in another order part at %q", d.Entry().Text)
	}
}

func TestBlocks(t *testing.T) {
	for _, c := range []struct {
		role       conversation.Role
		text, want string
	}{
		{conversation.Assistant, "Run:\n````sh\n  ls\n```\n````\nDone.", `[{0  "Run:"} {1 sh "  ls\n` + "```" + `"} {0  "Done."}]`},
		{conversation.ToolResult, `{'a': [1]}`, `[{2 json "{\n  \"a\": [\n    1\n  ]\n}"}]`},
		{conversation.ToolCall, `{"file_path":"a.go","old_string":"x\ny","new_string":"x\nz"}`, `[{0  "a.go"} {3 diff " x\n-y\n+z"}]`},
		{conversation.ToolCall, `{"path":"a.go","content":"package a\n"}`, `[{0  "a.go"} {1 go "package a"}]`},
		{conversation.ToolCall, "*** Begin Patch\n+x\n", `[{3 diff "*** Begin Patch\n+x"}]`},
		{conversation.ToolCall, `{"command":"ls","timeout":3}`, `[{1 sh "ls"}]`},
	} {
		var blocks []string
		for _, b := range (&conversation.Message{Role: c.role, Text: c.text}).Blocks() {
			blocks = append(blocks, fmt.Sprintf("{%d %s %q}", b.Kind, b.Language, b.Text))
		}
		if got := fmt.Sprint(blocks); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}
