// Package gemini reads the chat files of the Gemini CLI.
package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format reads a chat as lines, or as the one document of older versions.
var Format = &reader.Format{
	Name:       "Gemini CLI",
	Keys:       []string{"projectHash", "$set", "content"},
	Exclusive:  true,
	Match:      match,
	Decode:     decode,
	NewReducer: newReducer,
}

const service = "gemini-cli"

func match(v *fastjson.Value) bool {
	switch jsontree.String(v, "type") {
	case "":
		isHeader := v.Exists("projectHash") && v.Exists("sessionId")
		return isHeader || v.Exists("$set", "messages") || v.Exists("$set", "summary")
	case "gemini":
		return v.Exists("id") && v.Exists("timestamp")
	case "user", "error":
		// Other logs have these types too, so the message must have no key that the CLI does not write.
		const usualKeys = 4 // id, timestamp, type and content
		keys := v.GetObject().Len()
		onlyKnownKeys := keys == usualKeys || (keys == usualKeys+1 && v.Exists("displayContent"))
		return onlyKnownKeys && v.Exists("id") && v.Exists("timestamp")
	}
	return false
}

// header is the payload of the draft of a chat's first line.
type header struct{ subAgent bool }

// shortHashLength is how much of a project's hash stands for its name.
const shortHashLength = 12

func decode(b *reader.Batch, v *fastjson.Value) {
	if v.Exists("type") {
		decodeMessage(b, v, turns.Prompt)
		return
	}
	if v.Exists("sessionId") {
		hash := jsontree.String(v, "projectHash")
		s := b.Span()
		s.Payload = header{subAgent: jsontree.String(v, "kind") == "subagent"}
		s.Session = b.Symbol(jsontree.String(v, "sessionId"))
		s.Project = b.Symbol(hash[:min(len(hash), shortHashLength)])
		s.Done()
	}
	turns.AddTitle(b, turns.GeneratedTitle, "", cmp.Or(jsontree.String(v, "summary"), jsontree.String(v, "$set", "summary")))
	for _, message := range v.GetArray("messages") {
		decodeMessage(b, message, turns.Prompt)
	}
	// History that is restated, or rewound, stays as it was first read: its calls were paid for.
	for _, message := range v.GetArray("$set", "messages") {
		decodeMessage(b, message, turns.TentativePrompt)
	}
}

// decodeMessage reads one message. If it is a prompt, it becomes the step given.
func decodeMessage(b *reader.Batch, v *fastjson.Value, prompt turns.Step) {
	at := b.Time(v.Get("timestamp"), 0)
	switch jsontree.String(v, "type") {
	case "user":
		decodePrompt(b, v, prompt, at)
	case "error":
		s := turns.Begin(b, turns.Call, jsontree.String(v, "id"))
		s.End = at
		turns.Fail(s, turns.APIError, turns.Text(v.Get("content")))
		s.Done()
	case "gemini":
		if v.GetObject("tokens") != nil {
			decodeCall(b, v, at)
		} else if prompt == turns.TentativePrompt && !v.Exists("model") {
			return // what compaction keeps of the history, under new ids
		}
		start := at
		for _, call := range v.GetArray("toolCalls") {
			start = decodeTool(b, call, at, start)
		}
	}
}

func decodePrompt(b *reader.Batch, v *fastjson.Value, step turns.Step, at int64) {
	content := v.Get("content")
	text := turns.Text(cmp.Or(jsontree.First(v, "displayContent"), content))
	addedByProgram := turns.StartsWith(text, "<session_context>", "<state_snapshot>")
	if addedByProgram || slices.ContainsFunc(content.GetArray(), isToolResult) {
		return
	}
	if strings.HasPrefix(text, "/") {
		step = turns.TentativePrompt // a command may never reach the model
	}
	s := turns.Begin(b, step, jsontree.String(v, "id"))
	s.Start = at
	turns.SetPrompt(s, text, content)
	s.Done()
}

func isToolResult(part *fastjson.Value) bool { return part.Exists("functionResponse") }

func decodeCall(b *reader.Batch, v *fastjson.Value, at int64) {
	s := turns.Begin(b, turns.Call, jsontree.String(v, "id"))
	tokens := v.Get("tokens")
	s.End = at
	s.ReasoningBeside = true
	s.SetJSON(field.Model, v.Get("model"))
	s.SetJSON(field.InputTokens, tokens.Get("input"))
	s.SetJSON(field.OutputTokens, tokens.Get("output"))
	s.SetJSON(field.CacheRead, tokens.Get("cached"))
	s.SetJSON(field.Reasoning, tokens.Get("thoughts"))
	s.AddCount(&s.Usage.Input, tokens, "tool")
	if v.Exists("toolCalls", "0") {
		s.Finish = record.FinishToolCall
	}
	if b.Detailed() {
		s.Detail(reader.OutputKey, replyMessage(v))
	}
	s.Done()
}

// replyMessage returns a message whose parts are its thoughts and its text.
func replyMessage(v *fastjson.Value) reader.Value {
	message := []byte(`[{"role":"assistant","content":[`)
	for _, thought := range v.GetArray("thoughts") {
		text := jsontree.String(thought, "subject") + "\n" + jsontree.String(thought, "description")
		message = append(message, `{"type":"reasoning","text":`...)
		message = jsontree.AppendQuoted(message, strings.TrimSpace(text))
		message = append(message, "},"...)
	}
	message = append(message, `{"type":"text","text":`...)
	message = jsontree.AppendQuoted(message, turns.Text(v.Get("content")))
	message = append(message, "}]}]"...)
	return reader.Value{Text: bytestring.View(message), Type: field.JSON}
}

// decodeTool reads a tool, and returns its end. The log has no start, so the tool is taken
// to begin at start, when the one before it ended. If that is too late, the two ran at
// once, and it began when the model asked for it.
func decodeTool(b *reader.Batch, call *fastjson.Value, asked, start int64) int64 {
	s := turns.Begin(b, turns.Tool, jsontree.String(call, "id"))
	end := b.Time(call.Get("timestamp"), 0)
	s.Start = start
	s.End = end
	s.Flags = record.Ended
	if start >= end {
		s.Start = min(asked, end)
	}
	name := jsontree.String(call, "name")
	response := call.Get("result", "0", "functionResponse", "response")
	turns.SetTool(s, name, call.Get("args"))
	s.DetailJSON(reader.ResultKey, cmp.Or(jsontree.First(response, "output", "error"), call.Get("result")))
	if agent := jsontree.String(call, "agentId"); agent != "" {
		s.Spawns = record.KeyOf(agent)
		s.Doubt(record.AbsentSubAgent)
		s.Agent = b.Symbol(cmp.Or(jsontree.String(call, "args", "agent_name"), name))
	}
	switch status := jsontree.String(call, "status"); {
	case status == "error":
		turns.Fail(s, turns.ToolError, jsontree.String(response, "error"))
	case status == "cancelled" && strings.Contains(jsontree.String(response, "error"), "User did not allow"):
		turns.Fail(s, turns.Denied, "")
	case status == "cancelled":
		turns.Interrupt(s)
	case status != "success" && status != "":
		s.End = 0
		s.Flags = record.Running
	case name == "run_shell_command":
		turns.SetExitCode(s, turns.CodeAfter(jsontree.String(response, "output"), "\nExit Code:"))
	}
	s.Done()
	return end
}
