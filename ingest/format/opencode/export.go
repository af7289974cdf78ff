// Package opencode reads OpenCode's exports, its event stream and its stores.
package opencode

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Export reads what opencode export prints: a session and its messages.
var Export = &reader.Format{
	Name: "OpenCode", Keys: []string{"messages"}, Exclusive: true,
	Match:     func(v *fastjson.Value) bool { return strings.HasPrefix(reader.String(v, "info", "id"), "ses_") },
	Decode:    decodeExport,
	NewFolder: newFolder,
}

// session is what the messages of one session share.
type session struct {
	batch   *reader.Batch
	info    *fastjson.Value
	id      string
	created int64
	prompt  string // the id of the last user message
	// reasoningBeside says how to read a count of output that no total explains.
	reasoningBeside bool
}

func decodeExport(b *reader.Batch, v *fastjson.Value) {
	info := v.Get("info")
	c := session{batch: b, info: info, id: reader.String(info, "id"), reasoningBeside: separatesReasoning(reader.String(info, "version"))}
	c.created = c.time(info, "time", "created")
	c.enter(cmp.Or(reader.String(info, "directory"), reader.String(info, "location", "directory")), reader.String(info, "parentID"))
	messages := v.GetArray("messages")
	for i, message := range messages {
		// From 2.0 a message is flat, with its parts as content.
		m, parts := cmp.Or(message.Get("info"), message), reader.First(message, "parts", "content").GetArray()
		if message.Exists("info") {
			slices.SortStableFunc(parts, func(a, b *fastjson.Value) int { return strings.Compare(reader.String(a, "id"), reader.String(b, "id")) })
		}
		c.message(m, parts, i+1 < len(messages) && roleOf(cmp.Or(messages[i+1].Get("info"), messages[i+1])) == "assistant")
	}
}

// separatesReasoning reports whether a version leaves reasoning out of the output.
func separatesReasoning(version string) bool {
	var major, minor, patch int
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch) // a build without a number counts as recent
	numbers := []int{major, minor, patch}
	return major+minor+patch == 0 || slices.Compare(numbers, []int{1, 3, 16}) >= 0
}

func roleOf(m *fastjson.Value) string { return reader.String(reader.First(m, "role", "type")) }

func (c *session) time(v *fastjson.Value, path ...string) int64 {
	return c.batch.Time(v.Get(path...), time.Millisecond)
}

// enter adds the draft that says whose messages follow.
func (c *session) enter(directory, parent string) {
	b := c.batch
	s := b.Span()
	s.Note, s.Session, s.Project, s.Run = entered{}, b.Symbol(c.id), b.Symbol(directory), b.Symbol(parent)
	s.Done()
}

func (c *session) message(m *fastjson.Value, parts []*fastjson.Value, answered bool) {
	created := c.time(m, "time", "created")
	if created != 0 && created < c.created {
		return // a fork's copy of another session's message
	}
	switch role := roleOf(m); {
	case role == "user":
		c.ask(m, parts, answered)
	case role == "assistant", m.Exists("tokens"):
		c.call(m, parts)
	}
}

func (c *session) ask(m *fastjson.Value, parts []*fastjson.Value, answered bool) {
	step := turns.Prompt
	if answered {
		step = turns.TentativePrompt // the event stream may have shown its calls already
	}
	c.prompt = reader.String(m, "id")
	s := turns.Begin(c.batch, step, c.prompt)
	s.Start = c.time(m, "time", "created")
	s.SetJSON(field.Agent, cmp.Or(m.Get("agent"), c.info.Get("agent")))
	turns.SetPrompt(s, reader.String(m, "text"), m.Get("text"))
	for _, part := range parts {
		addToPrompt(s, part)
	}
	s.DetailJSON("session.title", c.info.Get("title"))
	s.DetailJSON("version", c.info.Get("version"))
	s.Done()
}

func addToPrompt(s *reader.Builder, part *fastjson.Value) {
	switch kind := reader.String(part, "type"); {
	case kind == "compaction":
		s.Set(field.Title, reader.Text("/compact"))
	case kind == "subtask":
		turns.SetPrompt(s, reader.String(part, "description"), part.Get("prompt"))
	case kind == "text" && part.GetBool("synthetic"):
		s.Message(reader.InputKey, "user", part.Get("text"))
	case kind == "text":
		turns.SetPrompt(s, reader.String(part, "text"), part.Get("text"))
	}
}

func (c *session) call(m *fastjson.Value, parts []*fastjson.Value) {
	counts := m
	steps := slices.DeleteFunc(slices.Clone(parts), func(part *fastjson.Value) bool { return reader.String(part, "type") != "step-finish" })
	if len(steps) > 1 {
		// Early versions made one message of several calls, and gave it the last one's tokens.
		counts, steps = steps[len(steps)-1], steps[:len(steps)-1]
		for _, step := range steps {
			s := c.beginCall(reader.String(step, "id"), m, step)
			s.Flags = record.Ended
			s.Done()
		}
	}
	s := c.beginCall(reader.String(m, "id"), m, counts)
	if cause := reader.First(m, "error"); cause != nil {
		failCall(s, cause)
	}
	if s.End = c.replyEnd(m, parts); s.End == 0 && s.Finish == record.FinishNone && !s.Flags.Has(record.Failed) {
		s.Flags |= record.Running
	} else {
		s.Flags |= record.Ended
		for _, part := range parts {
			addToReply(s, part)
		}
	}
	// A command that the user ran is filed as a reply, though no model was called.
	if s.Flags.Has(record.Ended) && s.Usage.Tokens() == 0 && s.Finish == record.FinishNone && !s.Flags.Has(record.Failed) &&
		len(parts) == 1 && reader.String(parts[0], "type") == "tool" {
		s.Drop()
	} else {
		s.Done()
	}
	for _, part := range parts {
		if reader.String(part, "type") == "tool" {
			c.tool(part)
		}
	}
}

func (c *session) beginCall(id string, m, counts *fastjson.Value) *reader.Builder {
	s := turns.Begin(c.batch, turns.Call, id)
	s.Trace, s.Start = c.batch.TraceID(cmp.Or(reader.String(m, "parentID"), c.prompt)), c.time(m, "time", "created")
	s.SetJSON(field.Model, cmp.Or(m.Get("modelID"), m.Get("model", "id")))
	s.SetJSON(field.Provider, cmp.Or(m.Get("providerID"), m.Get("model", "providerID")))
	s.SetJSON(field.Agent, reader.First(m, "agent", "mode"))
	c.count(s, counts)
	return s
}

// count gives a call the tokens, cost and finish reason of a message or a step.
func (c *session) count(s *reader.Builder, v *fastjson.Value) {
	tokens := v.Get("tokens")
	s.SetJSON(field.InputTokens, tokens.Get("input"))
	s.SetJSON(field.OutputTokens, tokens.Get("output"))
	s.SetJSON(field.Reasoning, tokens.Get("reasoning"))
	s.SetJSON(field.CacheRead, tokens.Get("cache", "read"))
	s.SetJSON(field.CacheWrite, tokens.Get("cache", "write"))
	s.SetJSON(field.Cost, v.Get("cost"))
	if roleOf(v) != "compaction" {
		s.SetJSON(field.Finish, reader.First(v, "finish", "reason"))
	}
	s.CacheBeside, s.ReasoningBeside = true, c.reasoningBeside
	if u, total := s.Usage, tokens.GetInt64("total"); total > 0 {
		s.ReasoningBeside = total == u.Tokens()+int64(u.Reasoning)+int64(u.CacheRead)+int64(u.CacheWrite)
	}
}

// replyEnd returns when the model had written its last part. A message is only
// complete when its tools are.
func (c *session) replyEnd(m *fastjson.Value, parts []*fastjson.Value) int64 {
	completed := c.time(m, "time", "completed")
	var tool, text int64
	for _, part := range parts {
		if reader.String(part, "type") == "tool" {
			start, _ := c.toolTimes(part)
			tool = max(tool, start)
		} else {
			text = max(text, c.time(part, "time", "end"))
		}
	}
	if tool <= c.time(m, "time", "created") {
		return completed
	}
	return min(completed, max(tool, text))
}

func addToReply(s *reader.Builder, part *fastjson.Value) {
	switch reader.String(part, "type") {
	case "text":
		s.Message(reader.OutputKey, "assistant", part.Get("text"))
	case "reasoning":
		s.Message(reader.OutputKey, "thinking", part.Get("text"))
	}
}

func failCall(s *reader.Builder, cause *fastjson.Value) {
	switch name := reader.String(reader.First(cause, "name", "type")); name {
	case "MessageAbortedError", "aborted":
		turns.Interrupt(s)
	case "MessageOutputLengthError":
		s.Finish, s.FinishWord = record.FinishLength, 0
	default:
		turns.Fail(s, cmp.Or(name, turns.APIError), cmp.Or(reader.String(cause, "data", "message"), reader.String(cause, "message")))
	}
}
