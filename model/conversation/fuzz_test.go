package conversation_test

import (
	"slices"
	"testing"

	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/record"
)

func FuzzRead(f *testing.F) {
	f.Add("gen_ai.input.messages", `[{"role":"user","parts":[{"type":"text","content":"Hi"},{"type":"tool_call","name":"f","arguments":"{\"a\":1}"}]}]`, "input.value")
	f.Add("llm.input_messages.0.message.role", "user", "llm.input_messages.1.message.tool_calls.0.tool_call.function.name")
	f.Add("output.value", `{"choices":[{"message":{"role":"assistant","content":[{"type":"tool_result","content":[]}]}}]}`, "retrieval.documents.0.document.content")
	f.Add("output", `[{'a': (1, None), "b": HumanMessage(content='caf\xe9', kind=<A: 1>)}]`, "input")
	f.Add("output", `page_content='x' metadata={'at': date(2026, 1, 2)}`, "input")
	f.Fuzz(func(t *testing.T, key, value, otherKey string) {
		detail := record.Detail{Attributes: []record.Attribute{{Key: key, Value: value}, {Key: otherKey, Value: value}}}
		for _, kind := range []record.Kind{record.KindChat, record.KindTool, record.KindRetrieval} {
			x := conversation.Parse(detail, kind)
			for _, m := range slices.Concat(x.Tools, x.Input, x.Output) {
				if m.Role == "" || m.Hash == 0 {
					t.Errorf("%q has no role or no hash", m.Text)
				}
				m.Blocks()
				m.Gist()
			}
		}
		fields, rest := conversation.Split(detail.Attributes)
		if sections := conversation.Sections(fields); len(sections) > len(fields) || len(fields)+len(rest) == 0 || len(fields)+len(rest) > 2 {
			t.Errorf("two attributes became %v and %v", sections, rest)
		}
	})
}
