package proxy_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
)

// message turns "user:Hi", "call:ID:NAME" or "result:ID:TEXT" into one of OpenAI's messages.
func message(short string) map[string]any {
	role, text, _ := strings.Cut(short, ":")
	id, rest, _ := strings.Cut(text, ":")
	switch role {
	case "call":
		var calls []any
		for name := range strings.SplitSeq(rest, "+") {
			calls = append(calls, map[string]any{"id": id + name, "type": "function", "function": map[string]any{"name": name, "arguments": "{}"}})
		}
		return map[string]any{"role": "assistant", "tool_calls": calls}
	case "result":
		return map[string]any{"role": "tool", "tool_call_id": id + rest, "content": "from " + rest}
	}
	return map[string]any{"role": role, "content": text}
}

// scripted answers with the message in the request's Answer header, or fails if there is none.
func scripted(w http.ResponseWriter, r *http.Request) {
	answer := r.Header.Get("Answer")
	if answer == "fail" {
		w.WriteHeader(http.StatusInternalServerError)
		return
	}
	encoded, _ := json.Marshal(message(answer))
	fmt.Fprintf(w, `{"id":"c","object":"chat.completion","model":"gpt-4o","choices":[{"message":%s,"finish_reason":"stop"}],"usage":{"prompt_tokens":9}}`, encoded)
}

func TestHistoriesBecomeAgents(t *testing.T) {
	for name, test := range map[string]struct {
		calls []string // messages, and after > the answer
		want  string
	}{
		"a chat": {
			[]string{"user:a > assistant:b", "user:a assistant:b user:c > assistant:d"},
			"agent 1, chat, chat",
		},
		"separate questions": {
			[]string{"system:s user:a > assistant:ok", "system:s user:b > assistant:ok", "system:s user:b > assistant:ok"},
			"agent 1, chat, agent 2, chat, agent 3, chat",
		},
		"two agents in turn, with equal answers": {
			[]string{"user:a > call:1:x", "user:b > call:1:x", "user:a call:1:x result:1:x > assistant:ok"},
			"agent 1, chat, x, chat, agent 2, chat",
		},
		"one question under two sets of instructions": {
			[]string{"system:s user:a > assistant:ok", "system:t user:a > assistant:ok", "system:s user:a assistant:ok user:b > assistant:ok"},
			"agent 1, chat, chat, agent 2, chat",
		},
		"instructions that change on each call": {
			[]string{"system:noon user:a > assistant:b", "system:night user:a assistant:b user:c > assistant:d"},
			"agent 1, chat, chat",
		},
		"old messages trimmed": {
			[]string{"user:a > assistant:b", "assistant:b user:c > assistant:d"},
			"agent 1, chat, chat",
		},
		"trimmed, with changing instructions": {
			[]string{"system:noon user:a > call:1:x", "system:night call:1:x result:1:x > assistant:d"},
			"agent 1, chat, x, chat",
		},
		"replies left out": {
			[]string{"user:a > assistant:b", "user:a user:c > assistant:d"},
			"agent 1, chat, chat",
		},
		"a critic who is shown the question or the answer": {
			[]string{"system:s user:a > assistant:b", "system:t user:a user:judge > assistant:c", "system:u assistant:b user:judge > assistant:d"},
			"agent 1, chat, agent 2, chat, agent 3, chat",
		},
		"a retry, which repeats no tool": {
			[]string{"user:a > call:1:x", "user:a call:1:x result:1:x > fail", "user:a call:1:x result:1:x > assistant:b"},
			"agent 1, chat, x, chat, chat",
		},
		"two rounds, and two tools at once": {
			[]string{"user:a > call:1:x", "user:a call:1:x result:1:x > call:2:y+z", "user:a call:1:x result:1:x call:2:y+z result:2:z result:2:y > assistant:b"},
			"agent 1, chat, x, chat, y, z, chat",
		},
		"a tool that never ran": {
			[]string{"user:a > call:1:x+y", "user:a call:1:x+y result:1:y > assistant:b"},
			"agent 1, chat, y, chat",
		},
		"tools from before the run": {
			[]string{"user:a call:1:x result:1:x > assistant:b"},
			"agent 1, chat",
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, run, serve(t, scripted))
			for _, call := range test.calls {
				sent, answer, _ := strings.Cut(call, " > ")
				var messages []any
				for short := range strings.FieldsSeq(sent) {
					messages = append(messages, message(short))
				}
				request, _ := json.Marshal(map[string]any{"model": "gpt-4o", "messages": messages})
				r.post(chatPath, string(request), "Answer", answer)
			}
			snapshot := r.finish(len(test.calls))
			if got := shape(snapshot); got != "run, "+test.want {
				t.Error(got)
			}
			for _, span := range spansOf(snapshot) {
				if span.Tool() != "" && !strings.Contains(detailText(t, span), "from "+span.Tool()) {
					t.Errorf("%s has %s", span.Tool(), detailText(t, span))
				}
			}
		})
	}
}
