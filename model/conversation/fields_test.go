package conversation_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

func attributes(pairs ...string) (list []record.Attribute) {
	for i := 0; i < len(pairs); i += 2 {
		list = append(list, record.Attribute{Key: pairs[i], Value: pairs[i+1]})
	}
	return list
}

func read(pairs ...string) string {
	fields, _ := conversation.Split(attributes(pairs...))
	var lines []string
	for _, section := range conversation.Sections(fields) {
		for _, m := range section.Messages {
			lines = append(lines, fmt.Sprintf("<%s> %s", strings.TrimSpace(m.Role.Label()+" "+m.Subject()), m.Outline()))
		}
	}
	return strings.Join(lines, " ")
}

func TestEveryShapeReadsAsTheSameConversation(t *testing.T) {
	const want = "<system> Be brief. <user> Where is A-1? <tool call lookup> order: A-1 <tool result> shipped <assistant> On its way."
	for name, pairs := range map[string][]string{
		"OpenTelemetry parts": {
			"gen_ai.output.messages", `[{"role":"assistant","parts":[{"type":"text","content":"On its way."}],"finish_reason":"stop"}]`,
			"gen_ai.input.messages", `[{"role":"user","parts":[{"type":"text","content":"Where is A-1?"}]},
				{"role":"assistant","parts":[{"type":"tool_call","id":"c","name":"lookup","arguments":{"order":"A-1"}}]},
				{"role":"tool","parts":[{"type":"tool_call_response","id":"c","response":"shipped"}]}]`,
			"gen_ai.system_instructions", `[{"type":"text","content":"Be brief."}]`,
		},
		"OpenAI chat": {
			"input.value", `{"messages":[{"role":"developer","content":"Be brief."},{"role":"user","content":"Where is A-1?"},
				{"role":"assistant","content":null,"tool_calls":[{"id":"c","type":"function","function":{"name":"lookup","arguments":"{\"order\":\"A-1\"}"}}]},
				{"role":"tool","tool_call_id":"c","content":"shipped"}]}`,
			"output.value", `{"choices":[{"index":0,"message":{"role":"assistant","content":"On its way."},"finish_reason":"stop"}]}`,
		},
		"OpenAI Responses": {
			"input", `{"instructions":"Be brief.","input":[{"role":"user","content":[{"type":"input_text","text":"Where is A-1?"}]},
				{"type":"function_call","name":"lookup","arguments":"{\"order\":\"A-1\"}"},{"type":"function_call_output","output":"shipped"}]}`,
			"output", `[{"type":"message","role":"assistant","content":[{"type":"output_text","text":"On its way."}]}]`,
		},
		"Anthropic": {
			"input", `{"system":"Be brief.","messages":[{"role":"user","content":"Where is A-1?"},
				{"role":"assistant","content":[{"type":"tool_use","id":"c","name":"lookup","input":{"order":"A-1"}}]},
				{"role":"user","content":[{"type":"tool_result","tool_use_id":"c","content":[{"type":"text","text":"shipped"}]}]},
				{"role":"assistant","content":[{"type":"text","text":"On its way."}]}]}`,
		},
		"Gemini": {
			"input", `{"systemInstruction":{"parts":[{"text":"Be brief."}]},"contents":[{"role":"user","parts":[{"text":"Where is A-1?"}]},
				{"role":"model","parts":[{"functionCall":{"name":"lookup","args":{"order":"A-1"}}}]},
				{"role":"user","parts":[{"functionResponse":{"response":"shipped"}}]}]}`,
			"output", `{"candidates":[{"content":{"role":"model","parts":[{"text":"On its way."}]}}]}`,
		},
		"LangChain": {
			"inputs", `{"messages":[[{"lc":1,"type":"constructor","id":["langchain","SystemMessage"],"kwargs":{"content":"Be brief."}},
				["human","Where is A-1?"],{"type":"ai","content":"","tool_calls":[{"name":"lookup","args":{"order":"A-1"}}]},
				{"type":"tool","content":"shipped"}]]}`,
			"outputs", `{"generations":[[{"text":"On its way.","message":{"lc":1,"id":["langchain","AIMessage"],"kwargs":{"content":"On its way."}}}]]}`,
		},
		"indexed keys, sorted as text": {
			"llm.input_messages.0.message.role", "system", "llm.input_messages.0.message.content", "Be brief.",
			"llm.input_messages.10.message.role", "tool", "llm.input_messages.10.message.content", "shipped",
			"llm.input_messages.2.message.role", "user",
			"llm.input_messages.2.message.contents.0.message_content.type", "text",
			"llm.input_messages.2.message.contents.0.message_content.text", "Where is A-1?",
			"llm.input_messages.3.message.role", "assistant",
			"llm.input_messages.3.message.tool_calls.0.tool_call.function.name", "lookup",
			"llm.input_messages.3.message.tool_calls.0.tool_call.function.arguments", `{"order":"A-1"}`,
			"gen_ai.completion.0.role", "assistant", "gen_ai.completion.0.content", "On its way.",
		},
	} {
		if got := read(pairs...); got != want {
			t.Errorf("%s:\n got %s\nwant %s", name, got, want)
		}
	}
}

func TestOtherContent(t *testing.T) {
	for want, pairs := range map[string][]string{
		"<document faq · score 0.9> Lost parcels.": {
			"retrieval.documents.0.document.id", "d1", "retrieval.documents.0.document.score", "0.9",
			"retrieval.documents.0.document.content", "Lost parcels.", "retrieval.documents.0.document.source", "faq",
		},
		"<> rows:\n  - id: 1\n    role: admin\nok: true": {"tool_result", `{"rows":[{"id":1,"role":"admin"}],"ok":true}`},
		"<> {not json":                        {"prompt", "{not json"},
		"<reasoning> Hm. <assistant> [image]": {"output", `{"role":"assistant","content":[{"type":"thinking","thinking":"Hm."},{"type":"image","source":{"data":"AAAA"}}]}`},
		"<user> Hi <other fields> model: m-1": {"llm.input_messages.0.message.role", "user", "llm.input_messages.0.message.content", "Hi", "input.value", `{"model":"m-1","messages":[{"role":"user","content":"Hi"}]}`},
		"<> - first\n- second":                {"output", "first", "output", "second"},
	} {
		if got := read(pairs...); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSplitKeepsShortValuesAsAttributes(t *testing.T) {
	fields, rest := conversation.Split(attributes("top_k", "3", "user.email", "a@example.com", "prompt", "Hi", "input.mime_type", "json"))
	if len(fields) != 1 || fields[0].Key != "prompt" || len(rest) != 3 {
		t.Errorf("fields %v, rest %v", fields, rest)
	}
}

func TestDeepNestingIsKeptAsText(t *testing.T) {
	if got := read("output", strings.Repeat(`{"a":`, 250)+`"core"`+strings.Repeat("}", 250)); !strings.Contains(got, "core") {
		t.Errorf("lost the innermost value: %s", got)
	}
}

func TestPythonAndOtherSpellings(t *testing.T) {
	for _, c := range [][3]string{
		{"output", `[{'title': "It's", 'score': 0.5, 'next': None, 'ok': True, 'n': (1, -2e3)}]`, "<> - title: It's\n  score: 0.5\n  next:\n  ok: true\n  n:\n    - 1\n    - -2e3"},
		{"input", `[{'role': 'user', 'content': 'caf\xe9\nnow'}]`, "<user> café\nnow"},
		{"input", `messages=[SystemMessage(content='Be brief.'), HumanMessage(content="Hi", additional_kwargs={})]`, "<system> Be brief. <user> Hi"},
		{"output", `page_content='Q4' metadata={'at': datetime.date(2026, 1, 2), 'kind': <Kind.A: 1>}`, "<> page_content: Q4\nmetadata:\n  at: datetime.date(2026, 1, 2)\n  kind: <Kind.A: 1>"},
		{"output", `"{\"name\":\"twice encoded\"}"`, "<> name: twice encoded"},
		{"llm.input_messages", `[{"message.role":"user","message.content":"Hi"}]`, "<user> Hi"},
		{"gen_ai.output.messages", `[{"role":"thinking","content":""},{"role":"assistant","content":"Hi"}]`, "<assistant> Hi"},
		{"gen_ai.user.message.content", `[{"text":"Hi"}]`, "<user> Hi"},
		{"gen_ai.tool.definitions", `[{"name":"lookup"}]`, "<tool offered lookup> name: lookup"},
	} {
		if got := read(c[0], c[1]); got != c[2] {
			t.Errorf("%s reads as %q, want %q", c[1], got, c[2])
		}
	}
}

func TestTextThatOnlyResemblesPythonStaysAsItIs(t *testing.T) {
	for _, text := range []string{
		`[link] here`, `[x]`, `{name}`, `search(query='a')`, `Done(3)`, `x='a' is wrong`, `"Quoted"`, `['cut off`, `{'a': 1} and more`,
		`['a' 'b']`, `A(`, `a=`, `a=[`, `[1, 2,]`, strings.Repeat("[", 100_000),
	} {
		if got := read("output", text); got != "<> "+text {
			t.Errorf("%.40q reads as %.40q", text, got)
		}
	}
}
