package opencode

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

func (c *session) toolTimes(part *fastjson.Value) (start, end int64) {
	return cmp.Or(c.time(part, "state", "time", "start"), c.time(part, "time", "ran"), c.time(part, "time", "created")),
		cmp.Or(c.time(part, "state", "time", "end"), c.time(part, "time", "completed"))
}

func (c *session) tool(part *fastjson.Value) {
	state, name := part.Get("state"), reader.String(reader.First(part, "tool", "name"))
	status := reader.String(state, "status")
	if status == "pending" || status == "streaming" {
		return // the model is still writing its arguments
	}
	// Some providers number their tool calls from 0 in every reply, but a part's id is its own.
	s := turns.Begin(c.batch, turns.Tool, reader.String(reader.First(part, "id", "callID")))
	s.Start, s.End = c.toolTimes(part)
	if s.Flags = record.Ended; status == "running" {
		s.Flags = record.Running
	}
	turns.SetTool(s, name, state.Get("input"))
	s.Set(field.Title, reader.Text(reader.String(state, "title")))
	s.DetailJSON("gen_ai.tool.call.id", part.Get("callID"))
	if status != "running" {
		s.DetailJSON(reader.ResultKey, cmp.Or(state.Get("output"), state.Get("content")))
	}
	facts := reader.First(state, "metadata", "structured")
	s.Spawns = record.KeyOf(reader.String(reader.First(facts, "sessionId", "sessionID")))
	switch message := cmp.Or(reader.String(state, "error", "message"), reader.String(state, "error")); {
	case status == "error" && (strings.HasPrefix(message, "Tool execution aborted") || facts.GetBool("interrupted")):
		turns.Interrupt(s)
	case status == "error" && strings.Contains(message, "The user ") && strings.Contains(message, "this specific tool call"):
		turns.Fail(s, turns.Denied, message)
	case status == "error":
		turns.Fail(s, turns.ToolError, message)
	case name == "invalid":
		turns.Fail(s, "invalid_call", reader.String(state, "input", "error"))
	default:
		turns.SetExitCode(s, facts.GetInt("exit"))
	}
	s.Done()
}
