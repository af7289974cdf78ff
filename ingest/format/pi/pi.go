// Package pi reads the session files of the pi coding agent: a header, and then an entry a line.
//
// The entries form a tree, since the user can go back and branch off. Every branch was paid
// for, so all are read, in the order that they were written.
package pi

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format reads a session. The entries of its first version have no ids.
var Format = &reader.Format{
	Name:         "pi",
	Keys:         []string{"parentId", "cwd", "message", "tokensBefore"},
	Exclusive:    true,
	WrittenAlone: true,
	Match:        match,
	Decode:       decode,
	NewReducer:   newReducer,
}

func match(v *fastjson.Value) bool {
	isEntry := func() bool { return v.Exists("timestamp") && !reader.IsFlat(v) }
	switch jsontree.String(v, "type") {
	case "session":
		return v.Exists("id") && v.Exists("cwd") && isEntry()
	case "message":
		return v.Exists("message", "role") && (v.Exists("parentId") || v.Exists("message", "timestamp")) && isEntry()
	case "compaction":
		return v.Exists("tokensBefore") && v.Exists("timestamp")
	case "usage", "branch_summary", "session_info":
		return v.Exists("id") && v.Exists("parentId") && isEntry()
	}
	return false
}

// header is the payload of the draft of a session's first line.
type header struct {
	parent record.Symbol // the session that it opens with a copy of, if it is a fork
}

// entry is a line that is being decoded.
type entry struct {
	*fastjson.Value
	batch *reader.Batch
	at    int64
}

func decode(b *reader.Batch, v *fastjson.Value) {
	e := entry{Value: v, batch: b, at: b.Time(v.Get("timestamp"), 0)}
	switch jsontree.String(v, "type") {
	case "session":
		s := b.Span()
		s.Payload = header{parent: b.Symbol(sessionOfFile(jsontree.String(jsontree.First(v, "parentSession", "branchedFrom"))))}
		s.Start = e.at
		s.Session = b.Symbol(jsontree.String(v, "id"))
		s.Project = b.Symbol(jsontree.String(v, "cwd"))
		s.Done()
	case "session_info":
		turns.AddTitle(b, turns.GivenTitle, "", jsontree.String(v, "name"))
	case "message":
		e.decodeMessage(v.Get("message"))
	case "usage":
		e.addSideCall(v, jsontree.String(v, "kind"))
	case "compaction":
		e.decodeSummary(turns.Compaction)
	case "branch_summary":
		e.decodeSummary("branch summary")
	}
}

// sessionOfFile returns the id in a path that ends in TIME_ID.jsonl.
func sessionOfFile(path string) string {
	return strings.TrimSuffix(path[strings.LastIndexAny(path, `_/\`)+1:], ".jsonl")
}

// id returns an id for one of the entry's spans. Its own is unique only within its session.
func (e entry) id(role string) string {
	key := record.KeyOf(role, jsontree.String(e.Value, "id"), jsontree.String(e.Value, "timestamp"))
	return strconv.FormatUint(uint64(key)|1<<63, 16)
}

func (e entry) decodeMessage(message *fastjson.Value) {
	content := message.Get("content")
	switch jsontree.String(message, "role") {
	case "user":
		s := turns.Begin(e.batch, turns.Prompt, e.id("prompt"))
		s.Start = e.at
		turns.SetPrompt(s, turns.Text(content), content)
		s.Done()
	case "assistant":
		e.decodeReply(message)
	case "toolResult":
		e.decodeToolResult(message)
	default:
		turns.DoubtUsageIn(e.batch, message)
	}
}

func (e entry) decodeReply(message *fastjson.Value) {
	content := message.Get("content")
	s := e.beginCall(message, "reply")
	s.Start = min(e.batch.Time(message.Get("timestamp"), time.Millisecond), e.at)
	s.DetailMessage(reader.OutputKey, "assistant", content)
	runsTools := false
	switch reason := jsontree.String(message, "stopReason"); reason {
	case "error":
		turns.Fail(s, turns.APIError, jsontree.String(message, "errorMessage"))
	case "aborted":
		turns.Interrupt(s)
	case "toolUse":
		s.Finish = record.FinishToolCall
		runsTools = true
	default:
		s.Set(field.Finish, reader.Text(reason))
		runsTools = true
	}
	s.Done()
	for _, block := range content.GetArray() {
		if runsTools && jsontree.String(block, "type") == "toolCall" {
			s := turns.Begin(e.batch, turns.Tool, jsontree.String(block, "id"))
			s.Start = e.at
			s.Flags = record.Running
			turns.SetTool(s, jsontree.String(block, "name"), block.Get("arguments"))
			s.Done()
		}
	}
}

// beginCall begins the draft of a call from an object with its model and usage.
func (e entry) beginCall(v *fastjson.Value, role string) *reader.Builder {
	usage := v.Get("usage")
	s := turns.Begin(e.batch, turns.Call, e.id(role))
	s.End = e.at
	s.CacheBeside = true
	s.SetJSON(field.Model, jsontree.First(v, "responseModel", "model"))
	s.SetJSON(field.Provider, v.Get("provider"))
	s.SetJSON(field.InputTokens, usage.Get("input"))
	s.SetJSON(field.OutputTokens, usage.Get("output"))
	s.SetJSON(field.CacheRead, usage.Get("cacheRead"))
	s.SetJSON(field.CacheWrite, usage.Get("cacheWrite"))
	s.SetJSON(field.CacheWriteHour, usage.Get("cacheWrite1h"))
	s.SetJSON(field.Reasoning, usage.Get("reasoning"))
	s.SetJSON(field.Cost, usage.Get("cost", "total"))
	return s
}

// addSideCall adds the usage of a call that is no part of the conversation, under an agent of its own.
func (e entry) addSideCall(v *fastjson.Value, agent string) {
	s := e.beginCall(v, "side call")
	s.Start = e.at
	s.Agent = e.batch.Symbol(cmp.Or(agent, turns.SideCall))
	s.Done()
}

func (e entry) decodeToolResult(message *fastjson.Value) {
	s := turns.Begin(e.batch, turns.Result, jsontree.String(message, "toolCallId"))
	s.End = e.at
	s.Flags = record.Ended
	s.DetailJSON(reader.ResultKey, message.Get("content"))
	if message.GetBool("isError") {
		setToolError(s, turns.Text(message.Get("content")))
	}
	s.Done()
	if message.GetObject("usage") != nil {
		e.addSideCall(message, jsontree.String(message, "toolName"))
	}
}

// setToolError names what went wrong with a tool, from the last line of its result.
func setToolError(s *reader.Builder, result string) {
	lastLine := result[strings.LastIndexByte(result, '\n')+1:]
	exitCode := turns.CodeAfter(lastLine, "Command exited with code")
	switch {
	case exitCode != 0:
		turns.SetExitCode(s, exitCode)
	case turns.StartsWith(lastLine, "Command aborted", "Operation aborted", "Skipped due to queued user message"):
		turns.Interrupt(s)
	default:
		turns.Fail(s, turns.ToolError, "")
	}
}

var unloggedSummary = record.Doubt{
	Kind:    record.MissingUsage,
	Figures: record.OnUsage | record.OnCount,
	Text:    "pi did not log the usage of {summary|summaries} of the history, so totals are too low",
}

// decodeSummary reads a summary that a model wrote of the history, or of a branch that the user left.
func (e entry) decodeSummary(name string) {
	hasUsage := e.GetObject("usage") != nil
	if hasUsage {
		e.addSideCall(e.Value, turns.Compaction)
	}
	s := turns.BeginEvent(e.batch, name, e.id("summary"), e.at)
	if name == turns.Compaction {
		turns.AddAside(s, record.SummaryEvent, e.at, e.Get("summary"))
	} else {
		s.DetailJSON(reader.ResultKey, e.Get("summary"))
	}
	if !hasUsage && !e.GetBool("fromHook") {
		s.Doubt(unloggedSummary)
	}
	s.Done()
}
