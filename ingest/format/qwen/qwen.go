// Package qwen reads the chat files of Qwen Code, whose lines have the envelope of Claude
// Code's and the messages of Gemini's.
//
// Most calls are written twice. A telemetry line in the session's file has the counts of
// every call, also of those that are no part of the conversation, such as a compression.
// A message, there or in a sub-agent's own file, has what the model said.
//
//   - qwen.go decodes messages, and telemetry.go the telemetry.
//   - reducer.go gives the two reports of a call the same id, and subagents.go does so across files.
package qwen

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format reads the file of a session or of a sub-agent.
var Format = &reader.Format{
	Name:         "Qwen Code",
	Keys:         []string{"parentUuid"},
	Exclusive:    true,
	WrittenAlone: true,
	Match:        match,
	Decode:       decode,
	NewReducer:   newReducer,
}

// match is given each of Claude Code's lines too. It rules those out first, since to find
// their key is quicker than to miss two others.
func match(v *fastjson.Value) bool {
	isClaudeCode := v.Exists("message", "content")
	return !isClaudeCode && (v.Exists("message", "parts") || v.Exists("systemPayload") || v.Exists("usageMetadata"))
}

var contextWindowKey = field.ContextWindow.Key()

// line is a record that is being decoded.
type line struct {
	*fastjson.Value
	batch   *reader.Batch
	at      int64
	session string
	// These are "" in the main conversation.
	subAgent, subAgentName string
}

func (l *line) text(path ...string) string { return jsontree.String(l.Value, path...) }

// begin starts the draft of a step.
func (l *line) begin(step turns.Step, id string) *reader.Builder {
	return l.withScope(turns.Begin(l.batch, step, id))
}

// withScope gives a draft the line's scope. Until the reducer has seen the draft, its
// Run is its sub-agent's id without the type that it begins with, which leaves the id of its tool.
func (l *line) withScope(s *reader.Builder) *reader.Builder {
	b := l.batch
	s.Scope = record.Scope{
		Session: b.Symbol(l.session), Project: b.Symbol(l.text("cwd")),
		Run: b.Symbol(strings.TrimPrefix(l.subAgent, l.subAgentName+"-")), Agent: b.Symbol(l.subAgentName),
	}
	return s
}

func decode(b *reader.Batch, v *fastjson.Value) {
	l := line{Value: v, batch: b, at: b.Time(v.Get("timestamp"), 0)}
	// A line that a fork copied stays with the session that it came from.
	l.session = cmp.Or(l.text("forkedFrom", "sessionId"), l.text("sessionId"))
	l.subAgent = l.text("agentId")
	l.subAgentName = l.text("agentName")
	parts := v.Get("message", "parts")
	switch l.text("type") {
	case "user":
		l.decodePrompt(parts)
	case "assistant":
		l.decodeReply(parts)
	case "tool_result":
		for _, part := range parts.GetArray() {
			l.decodeToolResult(part.Get("functionResponse"))
		}
	case "system":
		l.decodeSystem(v.Get("systemPayload"))
	default:
		turns.DoubtUsageIn(b, v)
	}
}

func (l *line) decodePrompt(parts *fastjson.Value) {
	if l.text("subtype") == "mid_turn_user_message" {
		s := l.begin(turns.Remark, "")
		turns.AddAside(s, record.PromptEvent, l.at, parts)
		s.Done()
		return
	}
	s := l.begin(turns.Prompt, l.text("uuid"))
	s.Start = l.at
	turns.SetPrompt(s, cmp.Or(l.text("systemPayload", "displayText"), turns.Text(parts)), parts)
	s.DetailJSON("cwd", l.Get("cwd"))
	s.Done()
}

func (l *line) decodeReply(parts *fastjson.Value) {
	usage := l.Get("usageMetadata")
	s := l.begin(turns.Call, l.text("uuid"))
	s.Payload = message
	s.End = l.at
	s.SetJSON(field.Model, l.Get("model"))
	s.SetJSON(field.InputTokens, usage.Get("promptTokenCount"))
	s.SetJSON(field.OutputTokens, usage.Get("candidatesTokenCount"))
	s.SetJSON(field.CacheRead, usage.Get("cachedContentTokenCount"))
	s.SetJSON(field.Reasoning, usage.Get("thoughtsTokenCount"))
	// Only the total shows whether the provider counts thoughts within the output.
	s.SetJSON(field.TotalTokens, usage.Get("totalTokenCount"))
	s.Fact(contextWindowKey, l.Get("contextWindowSize"))
	s.DetailMessage(reader.OutputKey, "assistant", parts)
	for _, part := range parts.GetArray() {
		if part.Exists("functionCall") {
			s.Finish = record.FinishToolCall
		}
	}
	s.Done()
	for _, part := range parts.GetArray() {
		if call := part.Get("functionCall"); call != nil {
			l.decodeToolCall(call)
		}
	}
}

func (l *line) decodeToolCall(call *fastjson.Value) {
	id := jsontree.String(call, "id")
	name := jsontree.String(call, "name")
	s := l.begin(turns.Tool, id)
	s.Start = l.at
	s.Flags = record.Running
	turns.SetTool(s, name, call.Get("args"))
	if name != "agent" && name != "task" {
		s.Done()
		return
	}
	agent := cmp.Or(jsontree.String(call, "args", "subagent_type"), "general-purpose")
	started := launch{tool: s.ID, agent: typeKey(agent), id: l.batch.Symbol(id)}
	s.Spawns = record.KeyOf(l.session, l.batch.Text(started.id))
	s.Doubt(record.AbsentSubAgent)
	s.Done()
	if !l.Exists("forkedFrom") { // whose telemetry is not read
		l.batch.AddPayload(started)
	}
}

func (l *line) decodeToolResult(result *fastjson.Value) {
	if result == nil {
		return
	}
	response := result.Get("response")
	s := l.begin(turns.Result, jsontree.String(result, "id"))
	s.End = l.at
	s.Flags = record.Ended
	s.DetailJSON(reader.ResultKey, cmp.Or(jsontree.First(response, "output", "error"), response))
	if failure := jsontree.String(response, "error"); failure != "" || l.text("toolCallResult", "status") == "error" {
		setToolError(s, failure)
	} else if jsontree.String(result, "name") == "run_shell_command" {
		turns.SetExitCode(s, exitCodeIn(jsontree.String(response, "output")))
	}
	s.Done()
}

func exitCodeIn(output string) int { return turns.CodeAfter(output, "\nExit Code:") }

// setToolError names what went wrong with a tool, from its message.
func setToolError(s *reader.Builder, message string) {
	reason, isCancelled := strings.CutPrefix(message, "[Operation Cancelled]")
	switch exitCode := exitCodeIn(message); {
	case isCancelled && strings.Contains(reason, "User did not allow"):
		turns.Fail(s, turns.Denied, "")
	case isCancelled:
		turns.Interrupt(s)
	case exitCode != 0:
		turns.SetExitCode(s, exitCode)
	default:
		turns.Fail(s, turns.ToolError, message)
	}
}

func (l *line) decodeSystem(payload *fastjson.Value) {
	switch l.text("subtype") {
	case "ui_telemetry":
		l.decodeTelemetry(payload.Get("uiEvent"))
	case "custom_title":
		title := turns.GivenTitle
		if jsontree.String(payload, "titleSource") == "auto" {
			title = turns.GeneratedTitle
		}
		turns.AddTitle(l.batch, title, l.session, jsontree.String(payload, "customTitle"))
	case "slash_command":
		if jsontree.String(payload, "phase") == "invocation" {
			s := l.begin(turns.TentativePrompt, l.text("uuid")) // a command may never reach the model
			s.Start = l.at
			turns.SetPrompt(s, jsontree.String(payload, "rawCommand"), payload.Get("rawCommand"))
			s.Done()
		}
	case "chat_compression":
		s := l.withScope(turns.BeginEvent(l.batch, turns.Compaction, l.text("uuid"), l.at))
		turns.AddAside(s, record.SummaryEvent, l.at, payload.Get("compressedHistory", "0", "parts"))
		s.Done()
	default:
		turns.DoubtUsageIn(l.batch, l.Value)
	}
}
