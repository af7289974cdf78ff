// Package copilot reads the event log that the GitHub Copilot CLI keeps of each session.
//
// The event of a reply has only its output tokens. The input is given when the CLI exits, as a
// total for each model.
//
//   - copilot.go decodes the events, and reducer.go passes them to their threads.
//   - shutdown.go shares the totals among the calls.
//   - workspace.go reads the session's title, which is kept in a file beside the log.
package copilot

import (
	"cmp"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format reads events.jsonl.
var Format = &reader.Format{
	Name:         "Copilot CLI",
	Keys:         []string{"parentId"},
	Exclusive:    true,
	WrittenAlone: true,
	Match:        match,
	Decode:       decode,
	NewReducer:   newReducer,
}

func match(v *fastjson.Value) bool {
	kind := jsontree.String(v, "type")
	isEvent := kind == "abort" || turns.StartsWith(kind, "session.", "user.", "assistant.", "tool.", "subagent.")
	return isEvent && v.GetObject("data") != nil && v.Exists("id") && v.Exists("timestamp") && !reader.IsFlat(v)
}

// The payloads of drafts that are not steps.
type (
	sessionStarted struct{}
	sessionResumed struct{}
)

// event is the "data" member of a line, with what the line says around it.
type event struct {
	*fastjson.Value
	batch    *reader.Batch
	id       string
	at       int64
	subAgent string // "" in the main conversation
}

func (e *event) text(path ...string) string { return jsontree.String(e.Value, path...) }

// begin starts the draft of a step. Until the reducer has seen it, its Run names its sub-agent.
func (e *event) begin(step turns.Step, id string) *reader.Builder {
	s := turns.Begin(e.batch, step, id)
	s.Run = e.batch.Symbol(e.subAgent)
	return s
}

func decode(b *reader.Batch, v *fastjson.Value) {
	e := event{Value: v.Get("data"), batch: b, id: jsontree.String(v, "id"), at: b.Time(v.Get("timestamp"), 0)}
	e.subAgent = cmp.Or(jsontree.String(v, "agentId"), e.text("parentToolCallId"))
	switch kind := jsontree.String(v, "type"); kind {
	case "session.start":
		s := b.Span()
		s.Payload = sessionStarted{}
		s.Session = b.Symbol(e.text("sessionId"))
		s.Project = b.Symbol(e.text("context", "cwd"))
		s.Done()
	case "session.resume":
		b.AddPayload(sessionResumed{})
	case "session.shutdown":
		e.decodeShutdown()
	case "user.message":
		e.decodePrompt()
	case "assistant.message":
		e.decodeReply()
	case "tool.execution_start":
		e.decodeToolStart()
	case "tool.execution_complete":
		e.decodeToolEnd()
	case "subagent.started", "subagent.completed", "subagent.failed":
		e.decodeSubAgent(kind == "subagent.started")
	case "session.compaction_complete":
		e.decodeCompaction()
	case "session.error":
		s := e.begin(turns.End, "")
		s.End = e.at
		turns.Fail(s, safeErrorType(e.text("errorType")), e.text("message"))
		s.Done()
	case "abort":
		s := e.begin(turns.End, "")
		s.End = e.at
		s.Event("interrupted", e.at, func() { s.DetailJSON("reason", e.Get("reason")) })
		s.Done()
	case "assistant.usage": // the totals at the exit include it
	default:
		turns.DoubtUsageIn(b, e.Value)
	}
}

// safeErrorType returns the recorded type if it is one informative word.
func safeErrorType(recorded string) string {
	if recorded == "" || recorded == "query" || !field.IsWord(recorded) {
		return turns.APIError
	}
	return recorded
}

func (e *event) decodePrompt() {
	addedByProgram := e.GetBool("isAutopilotContinuation") || strings.HasPrefix(e.text("source"), "skill-")
	switch {
	case addedByProgram:
	case e.text("delivery") == "steering":
		s := e.begin(turns.Remark, "")
		turns.AddAside(s, record.PromptEvent, e.at, e.Get("content"))
		s.Done()
	default:
		s := e.begin(turns.Prompt, e.id)
		s.Start = e.at
		turns.SetPrompt(s, e.text("content"), e.Get("content"))
		s.Done()
	}
}

func (e *event) decodeReply() {
	id := cmp.Or(e.text("messageId"), e.id)
	if e.GetInt("chunkCount") > 1 { // the reply is split among several messages
		id = cmp.Or(e.text("apiCallId"), id)
	}
	s := e.begin(turns.Call, id)
	s.End = e.at
	s.SetJSON(field.Model, e.Get("model"))
	s.SetJSON(field.OutputTokens, e.Get("outputTokens"))
	if e.Exists("toolRequests", "0") {
		s.Finish = record.FinishToolCall
	}
	if e.batch.Detailed() {
		s.Detail(reader.OutputKey, e.replyMessage())
	}
	s.Doubt(record.InputAtExit)
	s.Done()
}

// replyMessage returns a message whose parts are a reply's reasoning, text and tool calls.
func (e *event) replyMessage() reader.Value {
	message := []byte(`[{"role":"assistant","content":[{"type":"reasoning","text":`)
	message = jsontree.AppendQuoted(message, e.text("reasoningText"))
	message = append(message, `},{"type":"text","text":`...)
	message = jsontree.AppendQuoted(message, e.text("content"))
	message = append(message, '}')
	for _, request := range e.GetArray("toolRequests") {
		message = jsontree.Append(append(message, ','), request)
	}
	message = append(message, "]}]"...)
	return reader.Value{Text: bytestring.View(message), Type: field.JSON}
}

func (e *event) decodeToolStart() {
	id := e.text("toolCallId")
	s := e.begin(turns.Tool, id)
	s.Start = e.at
	s.Flags = record.Running
	turns.SetTool(s, e.text("toolName"), e.Get("arguments"))
	if e.Exists("arguments", "prompt") { // as that of every tool has which starts a sub-agent
		s.Spawns = record.KeyOf(id)
	}
	s.Done()
}

func (e *event) decodeToolEnd() {
	if e.GetBool("isUserRequested") {
		return // a command that the user ran
	}
	s := e.begin(turns.Result, e.text("toolCallId"))
	s.End = e.at
	s.Flags = record.Ended
	s.DetailJSON(reader.ResultKey, cmp.Or(e.Get("result", "content"), e.Get("error", "message")))
	result := e.text("result", "content")
	lastLine := result[strings.LastIndexByte(result, '\n')+1:]
	switch code := e.text("error", "code"); {
	case code == "denied", code == "rejected":
		turns.Fail(s, turns.Denied, "")
	case !e.GetBool("success"):
		turns.Fail(s, turns.ToolError, e.text("error", "message"))
	case turns.StartsWith(lastLine, "<shellId:", "<exited with"):
		turns.SetExitCode(s, turns.CodeAfter(lastLine, "with exit code"))
	}
	s.Done()
}

// decodeSubAgent reads the start or the end of a sub-agent. Its failure is that of its tool too.
func (e *event) decodeSubAgent(started bool) {
	tool := e.text("toolCallId")
	e.subAgent = cmp.Or(e.subAgent, tool)
	if !started {
		s := e.begin(turns.End, "")
		s.End = e.at
		s.Done()
		return
	}
	s := e.begin(turns.Prompt, e.id)
	s.Start = e.at
	s.Agent = e.batch.Symbol(cmp.Or(e.text("agentName"), "subagent"))
	s.SpawnedBy = record.KeyOf(tool)
	s.Done()
}

// decodeCompaction reads a compaction, whose call is in no total.
func (e *event) decodeCompaction() {
	used := e.Get("compactionTokensUsed")
	start := max(e.at-max(used.GetInt64("duration"), 0)*int64(time.Millisecond), 0)
	if e.text("trigger") == "manual" {
		s := e.begin(turns.Prompt, "compact-"+e.id)
		s.Start = start
		s.Title = e.batch.Symbol("/compact")
		s.Done()
	}
	if used.GetObject() != nil {
		s := e.begin(turns.Call, "call-"+e.id)
		s.Start = start
		s.End = e.at
		s.Agent = e.batch.Symbol(turns.Compaction)
		s.SetJSON(field.Model, used.Get("model"))
		setUsage(s, used)
		s.Done()
	}
	s := turns.BeginEvent(e.batch, turns.Compaction, e.id, e.at)
	s.Run = e.batch.Symbol(e.subAgent)
	turns.AddAside(s, record.SummaryEvent, e.at, e.Get("summaryContent"))
	s.Done()
}

// setUsage reads counts whose input includes the cache, under their keys of any version.
func setUsage(s *reader.Builder, usage *fastjson.Value) {
	s.SetJSON(field.InputTokens, jsontree.First(usage, "inputTokens", "input"))
	s.SetJSON(field.OutputTokens, jsontree.First(usage, "outputTokens", "output"))
	s.SetJSON(field.CacheRead, jsontree.First(usage, "cacheReadTokens", "cachedInput"))
	s.SetJSON(field.CacheWrite, usage.Get("cacheWriteTokens"))
	s.SetJSON(field.Reasoning, usage.Get("reasoningTokens"))
}
