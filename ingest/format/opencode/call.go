package opencode

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/turns"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// decodeReply reads a model call and the tools that it asked for.
func (dec *decoder) decodeReply(message *fastjson.Value, parts []*fastjson.Value) {
	counts := dec.decodeEarlierCalls(message, parts)
	s := dec.beginCall(jsontree.String(message, "id"), message, counts)
	if cause := jsontree.First(message, "error"); cause != nil {
		setCallError(s, cause)
	}
	s.End = dec.replyEnd(message, parts)
	hasOutcome := s.Finish != record.FinishNone || s.Flags.Has(record.Failed)
	ended := s.End != 0 || hasOutcome
	if ended {
		s.Flags |= record.Ended
		for _, part := range parts {
			addToReply(s, part)
		}
	} else {
		s.Flags |= record.Running
	}
	// A command that the user ran is filed as a reply, though no model was called.
	onlyATool := len(parts) == 1 && typeOf(parts[0]) == "tool"
	if ended && onlyATool && !hasOutcome && s.Usage.Tokens() == 0 {
		s.Drop()
	} else {
		s.Done()
	}
	for _, part := range parts {
		if typeOf(part) == "tool" {
			dec.decodeTool(part)
		}
	}
}

// decodeEarlierCalls is for early versions, which made one message of several calls, each
// closed by a "step-finish" part. It reads all but the last call, and returns the
// message or part that has the last one's counts.
func (dec *decoder) decodeEarlierCalls(message *fastjson.Value, parts []*fastjson.Value) (counts *fastjson.Value) {
	var steps []*fastjson.Value
	for _, part := range parts {
		if typeOf(part) == "step-finish" {
			steps = append(steps, part)
		}
	}
	if len(steps) <= 1 {
		return message
	}
	last := len(steps) - 1
	for _, step := range steps[:last] {
		s := dec.beginCall(jsontree.String(step, "id"), message, step)
		s.Flags = record.Ended
		s.Done()
	}
	return steps[last]
}

// beginCall starts the draft of a call. Its Trace is the prompt that it answers.
func (dec *decoder) beginCall(id string, message, counts *fastjson.Value) *reader.Builder {
	s := turns.Begin(dec.batch, turns.Call, id)
	s.Trace = dec.batch.TraceID(cmp.Or(jsontree.String(message, "parentID"), dec.lastPrompt))
	s.Start = dec.time(message, "time", "created")
	s.SetJSON(field.Model, cmp.Or(message.Get("modelID"), message.Get("model", "id")))
	s.SetJSON(field.Provider, cmp.Or(message.Get("providerID"), message.Get("model", "providerID")))
	s.SetJSON(field.Agent, jsontree.First(message, "agent", "mode"))
	dec.setCounts(s, counts)
	return s
}

// setCounts gives a call the tokens, cost and finish reason of a message or a step.
func (dec *decoder) setCounts(s *reader.Builder, v *fastjson.Value) {
	tokens := v.Get("tokens")
	s.SetJSON(field.InputTokens, tokens.Get("input"))
	s.SetJSON(field.OutputTokens, tokens.Get("output"))
	s.SetJSON(field.Reasoning, tokens.Get("reasoning"))
	s.SetJSON(field.CacheRead, tokens.Get("cache", "read"))
	s.SetJSON(field.CacheWrite, tokens.Get("cache", "write"))
	s.SetJSON(field.Cost, v.Get("cost"))
	if roleOf(v) != "compaction" { // its "reason" is why it began
		s.SetJSON(field.Finish, jsontree.First(v, "finish", "reason"))
	}
	s.CacheBeside = true
	s.ReasoningBeside = dec.reasoningBeside
	if total := tokens.GetInt64("total"); total > 0 {
		u := s.Usage
		sumOfAllParts := u.Tokens() + int64(u.Reasoning) + int64(u.CacheRead) + int64(u.CacheWrite)
		s.ReasoningBeside = total == sumOfAllParts
	}
}

// replyEnd returns when the model had written its last part. The message's own end will
// not do if it has tools, since it is only complete when they are.
func (dec *decoder) replyEnd(message *fastjson.Value, parts []*fastjson.Value) int64 {
	completed := dec.time(message, "time", "completed")
	var lastToolStart, lastTextEnd int64
	for _, part := range parts {
		if typeOf(part) == "tool" {
			lastToolStart = max(lastToolStart, dec.toolStart(part))
		} else {
			lastTextEnd = max(lastTextEnd, dec.time(part, "time", "end"))
		}
	}
	if lastToolStart <= dec.time(message, "time", "created") {
		return completed
	}
	return min(completed, max(lastToolStart, lastTextEnd))
}

func addToReply(s *reader.Builder, part *fastjson.Value) {
	switch typeOf(part) {
	case "text":
		s.DetailMessage(reader.OutputKey, "assistant", part.Get("text"))
	case "reasoning":
		s.DetailMessage(reader.OutputKey, "thinking", part.Get("text"))
	}
}

// setCallError reads a call's error. To be stopped by the user or cut off at the limit is no failure.
func setCallError(s *reader.Builder, cause *fastjson.Value) {
	switch name := jsontree.String(jsontree.First(cause, "name", "type")); name {
	case "MessageAbortedError", "aborted":
		turns.Interrupt(s)
	case "MessageOutputLengthError":
		s.Finish = record.FinishLength
		s.FinishWord = 0
	default:
		message := cmp.Or(jsontree.String(cause, "data", "message"), jsontree.String(cause, "message"))
		turns.Fail(s, cmp.Or(name, turns.APIError), message)
	}
}
