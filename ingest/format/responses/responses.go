// Package responses reads what model servers answer, whole or streamed: Ollama,
// OpenAI's chat and Responses APIs, Anthropic and Gemini. Each response is a trace
// of one call.
package responses

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format reads the responses of every provider, since one log may mix them.
var Format = &reader.Format{
	Name: "model responses",
	Keys: []string{
		"done", "object", "choices", "stop_reason", "delta", "content_block", "sequence_number", "response", "message",
		"candidates", "usageMetadata", "promptFeedback", "prompt_feedback", "error", "embeddings",
	},
	Match:     func(v *fastjson.Value) bool { return decoderOf(v) != nil && !isTraced(v) },
	Decode:    decode,
	NewFolder: newFolder,
}

func decode(b *reader.Batch, v *fastjson.Value) {
	before := len(b.Drafts)
	if decoderOf(v)(b, v); len(b.Drafts) > before && b.Drafts[before].Note != text {
		d := &b.Drafts[before]
		d.Agent = agentOf(b, v)
		addLatency(b, d, v)
	}
}

func decoderOf(v *fastjson.Value) func(*reader.Batch, *fastjson.Value) {
	switch kind := reader.String(v, "type"); {
	case isChat(v):
		return decodeChat
	case isAnthropic(v, kind):
		return decodeAnthropic
	case isResponse(v, kind):
		return decodeResponse
	case isOllama(v):
		return decodeOllama
	case isGemini(v):
		return decodeGemini
	case isFailure(v, kind):
		return decodeFailure
	}
	return nil
}

// isTraced reports whether a program has added its own ids, which make the record a span.
func isTraced(v *fastjson.Value) bool {
	return v.Exists("trace_id") || v.Exists("span_id") || v.Exists("run_id")
}

// part is the Note of a draft: what it is to its response.
type part uint8

const (
	whole   part = iota + 1
	opening      // begins a stream
	chunk        // adds to its stream, or begins it
	text         // a chunk that holds nothing but pieces of the reply
	closing      // ends its stream, or is a whole response if there is none
	failure      // ends any stream that is open, or is a failed request
	rumour       // a failure that any program might have printed
)

// begin starts a draft of the response with this id, or of the one under way.
func begin(b *reader.Batch, p part, id string) *reader.Builder {
	s := b.Span()
	s.Note, s.Kind, s.Trace = p, record.KindChat, b.TraceID(id)
	return s
}

// done finishes a draft, and reports whether it was kept. A run of pieces of text shares
// one draft only while they say nothing new, so where a block is cut changes nothing.
func done(b *reader.Batch, s *reader.Builder) bool {
	if s.Note != text || len(b.Drafts) < 2 {
		return s.Done()
	}
	last, next := &b.Drafts[len(b.Drafts)-2], s.Record
	if last.Start != 0 && next.Start > last.Start {
		next.Start = last.Start
	}
	if last.Format != b.Format || last.Note != text || last.Record != next {
		return s.Done()
	}
	s.Drop()
	return true
}

// piece makes sure that there is a draft for streamed text, and reports whether the
// text is wanted.
func piece(b *reader.Batch, id string) bool { return done(b, begin(b, text, id)) && b.Detailed() }

// place spells an index in a key. A negative one would hide that the key is content.
func place(index int) string { return strconv.Itoa(max(index, 0)) }

func addPiece(b *reader.Batch, message int, member string, v *fastjson.Value) {
	if !b.Detailed() || b.Value(v).Text == "" {
		return
	}
	prefix := reader.OutputKey + "." + place(message) + "."
	b.AddPiece(prefix+member, b.Value(v).Text)
	detail, role := &b.Details[len(b.Details)-1], record.Attribute{Key: prefix + "role", Value: "assistant"}
	if !slices.Contains(detail.Attributes, role) {
		detail.Attributes = append(detail.Attributes, role)
	}
}

func addText(b *reader.Batch, message int, content, reasoning *fastjson.Value) {
	addPiece(b, message, "reasoning_content", reasoning)
	addPiece(b, message, "content", content)
}

func addToolCall(b *reader.Batch, message, call int, name, arguments *fastjson.Value) {
	prefix := "tool_calls." + place(call) + ".function."
	addPiece(b, message, prefix+"name", name)
	addPiece(b, message, prefix+"arguments", arguments)
}

// addWholeToolCall is for streams that send each request for a tool in one piece.
func addWholeToolCall(s *reader.Builder, call *fastjson.Value) {
	s.DetailJSON(reader.OutputKey+".1", call)
}

// askedForTool corrects a provider that says "stop" when the model asks for a tool.
func askedForTool(s *reader.Builder) {
	if s.Finish <= record.FinishStop {
		s.Finish, s.FinishWord = record.FinishToolCall, 0
	}
}

// failureKeys are all that a failed request has.
var failureKeys = []string{"error", "type", "request_id", "sequence_number", "code", "message", "param", "status", "model"}

func isFailure(v *fastjson.Value, kind string) bool {
	cause := reader.First(v, "error")
	switch {
	case kind == "error" && (cause.GetObject() != nil || v.Exists("sequence_number")):
	case cause == nil, kind != "", v.Exists("request_id"), v.Exists("message"):
		return false
	case cause.GetObject() == nil && reader.String(cause) == "":
		return false
	}
	plain := true
	v.GetObject().Visit(func(key []byte, _ *fastjson.Value) { plain = plain && slices.Contains(failureKeys, reader.View(key)) })
	return plain
}

func decodeFailure(b *reader.Batch, v *fastjson.Value) {
	cause, p := cmp.Or(reader.First(v, "error"), v), rumour
	if cause.Exists("message") && (cause.Exists("type") || cause.Exists("status") || cause.Exists("param")) {
		p = failure
	}
	s := begin(b, p, "")
	s.ID = record.KeyOf(b.Value(v).Text).ID()
	s.SetJSON(field.Model, v.Get("model"))
	fail(s, cause)
	s.Done()
}

// fail marks a call with a provider's error, which is an object or a text.
func fail(s *reader.Builder, cause *fastjson.Value) {
	s.Flags |= record.Failed
	word := cmp.Or(reader.String(cause, "code"), reader.String(cause, "status"), reader.String(cause, "type"))
	if !field.IsWord(word) || word == "" || word == "error" {
		word = "api_error"
	}
	s.Set(field.ErrorType, reader.Text(word))
	s.DetailJSON(reader.ErrorKey, cmp.Or(cause.Get("message"), cause))
}
