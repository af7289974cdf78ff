package opencode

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

func (dec *decoder) toolStart(part *fastjson.Value) int64 {
	return cmp.Or(dec.time(part, "state", "time", "start"), dec.time(part, "time", "ran"), dec.time(part, "time", "created"))
}

func (dec *decoder) toolEnd(part *fastjson.Value) int64 {
	return cmp.Or(dec.time(part, "state", "time", "end"), dec.time(part, "time", "completed"))
}

func (dec *decoder) decodeTool(part *fastjson.Value) {
	state := part.Get("state")
	status := jsontree.String(state, "status")
	if status == "pending" || status == "streaming" {
		return // the model is still writing its arguments
	}
	name := jsontree.String(jsontree.First(part, "tool", "name"))
	// Some providers number their tool calls from 0 in every reply, but a part's id is its own.
	s := turns.Begin(dec.batch, turns.Tool, jsontree.String(jsontree.First(part, "id", "callID")))
	s.Start = dec.toolStart(part)
	s.End = dec.toolEnd(part)
	turns.SetTool(s, name, state.Get("input"))
	s.Set(field.Title, reader.Text(jsontree.String(state, "title")))
	s.DetailJSON("gen_ai.tool.call.id", part.Get("callID"))
	if status == "running" {
		s.Flags = record.Running
	} else {
		s.Flags = record.Ended
		s.DetailJSON(reader.ResultKey, cmp.Or(state.Get("output"), state.Get("content")))
	}
	metadata := jsontree.First(state, "metadata", "structured")
	s.Spawns = record.KeyOf(jsontree.String(jsontree.First(metadata, "sessionId", "sessionID")))
	if s.Spawns != 0 && name == "task" {
		s.Doubt(record.AbsentSubAgent)
	}
	switch {
	case status == "error":
		setToolError(s, state, metadata)
	case name == "invalid": // what OpenCode runs when the model's request makes no sense
		turns.Fail(s, "invalid_call", jsontree.String(state, "input", "error"))
	default:
		turns.SetExitCode(s, metadata.GetInt("exit"))
	}
	s.Done()
}

func setToolError(s *reader.Builder, state, metadata *fastjson.Value) {
	message := cmp.Or(jsontree.String(state, "error", "message"), jsontree.String(state, "error"))
	switch {
	case strings.HasPrefix(message, "Tool execution aborted"), metadata.GetBool("interrupted"):
		turns.Interrupt(s)
	case strings.Contains(message, "The user ") && strings.Contains(message, "this specific tool call"),
		strings.Contains(message, "The user dismissed this question"):
		turns.Fail(s, turns.Denied, message)
	default:
		turns.Fail(s, turns.ToolError, message)
	}
}
