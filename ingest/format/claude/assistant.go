package claude

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// decodeAssistant reads a model call, or one block of it, and the tools that it asks for.
func (l *line) decodeAssistant() {
	content := l.message.Get("content")
	failed := l.isAPIError || l.errorType != ""
	// Claude Code writes errors and notices of its own as replies of this model.
	synthetic := jsontree.String(l.message, "model") == "<synthetic>"
	if synthetic && !failed {
		s := l.begin(turns.Remark, "")
		s.DetailMessage(reader.OutputKey, "assistant", content)
		s.Done()
		return
	}
	id := jsontree.String(l.message, "id")
	if id == "" {
		id = l.uuid()
	}
	s := l.begin(turns.Call, id)
	s.End = l.at
	if !synthetic {
		responses.AnthropicMessage(s, l.message)
		l.doubtEarlyOutput(s, content)
		s.DetailMessage(reader.OutputKey, "assistant", content)
	}
	if failed {
		turns.Fail(s, safeErrorType(l.errorType), turns.Text(content))
	}
	if l.batch.Detailed() {
		s.DetailJSON("request_id", jsontree.First(l.Value, "requestId", "request_id"))
	}
	s.Done()
	for _, block := range content.GetArray() {
		if jsontree.String(block, "type") == "tool_use" {
			l.decodeToolUse(block)
		}
	}
}

// safeErrorType returns the recorded type if it is one informative word.
func safeErrorType(recorded string) string {
	if recorded == "" || recorded == "unknown" || !field.IsWord(recorded) {
		return turns.APIError
	}
	return recorded
}

func (l *line) decodeToolUse(block *fastjson.Value) {
	id := jsontree.String(block, "id")
	name := jsontree.String(block, "name")
	input := block.Get("input")
	s := l.begin(turns.Tool, id)
	s.Start = l.at
	s.Flags = record.Running
	turns.SetTool(s, name, input)
	if name == "WebSearch" {
		l.doubtUnloggedCall(s)
	}
	startsSubAgent := name == "Agent" || name == "Task"
	if !startsSubAgent {
		s.Done()
		return
	}
	s.Agent = l.batch.Symbol(cmp.Or(jsontree.String(input, "subagent_type"), "general-purpose"))
	s.Spawns = record.KeyOf(id)
	s.Doubt(record.AbsentSubAgent)
	if l.at == 0 {
		s.Flags |= record.CoversChildren // only the sub-agent's lines say when it began
	}
	s.Done()
	// Until the result names the sub-agent, its first prompt is all that ties it to this
	// tool. A draft has room for one key, so this one takes another.
	s = l.begin(turns.Result, id)
	s.Spawns = l.promptKey(jsontree.String(input, "prompt"))
	s.Done()
}

// promptKey ties a tool that starts a sub-agent to the sub-agent that was given this prompt.
func (l *line) promptKey(prompt string) record.Key { return record.KeyOf(l.session, prompt) }
