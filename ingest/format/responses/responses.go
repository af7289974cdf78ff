// Package responses reads what model servers answer, whole or streamed: Ollama,
// OpenAI's chat and Responses APIs, Anthropic and Gemini. Each response is a trace
// of one call.
//
// A file for each provider decodes a JSON record into a draft, and says which [part] of
// its response that is. failure.go does so for errors, and stream.go has what streams share.
// reducer.go then gathers the parts of each response. added.go reads the keys that a
// program added before it logged a response, and fill.go reads a response inside a span
// of another format.
package responses

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format reads the responses of every provider, since one log may mix them.
var Format = &reader.Format{
	Name: "model responses",
	Keys: []string{
		"done", "object", "choices", "stop_reason", "delta", "content_block", "sequence_number", "response", "message",
		"candidates", "usageMetadata", "promptFeedback", "prompt_feedback", "error", "embeddings",
	},
	Match:      func(v *fastjson.Value) bool { return decoderOf(v) != nil && !isTraced(v) },
	Decode:     decode,
	NewReducer: newReducer,
}

func decode(b *reader.Batch, v *fastjson.Value) {
	next := len(b.Drafts)
	decoderOf(v)(b, v)
	if len(b.Drafts) > next {
		addLatency(b, &b.Drafts[next], v)
	}
}

// decoderOf returns the decoder for a provider's record, or nil if v is none.
func decoderOf(v *fastjson.Value) func(*reader.Batch, *fastjson.Value) {
	switch kind := jsontree.String(v, "type"); {
	case isChat(v):
		return decodeChat
	case isAnthropic(v, kind):
		return decodeAnthropic
	case isResponse(v, kind):
		return decodeResponse
	case isEmbeddings(v):
		return decodeEmbeddings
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

// part is what a draft is to its response. It is kept as the draft's Note.
type part uint8

const (
	whole     part = iota + 1 // a response that was not streamed
	opening                   // begins a stream
	chunk                     // adds to its stream, or begins it
	textOnly                  // a chunk that holds nothing but pieces of the reply
	closing                   // ends its stream, or is a whole response if there is none
	failure                   // ends any stream that is open, or is a failed request
	bareError                 // a failure in a form that any program might print
)

func (p part) endsCall() bool {
	return p == whole || p == closing || p == failure || p == bareError
}

// begin starts the draft of record v. It is a part of the response with this id, or
// of the one under way if the id is "".
func begin(b *reader.Batch, v *fastjson.Value, p part, id string) *reader.Builder {
	if p != whole {
		b.HasUnspelledText = true
	}
	s := b.Span()
	s.Payload = p
	s.Kind = record.KindChat
	s.Trace = b.TraceID(id)
	s.Agent = agentOf(b, v)
	return s
}

// markToolRequest corrects a provider that says "stop" when the model asks for a tool.
func markToolRequest(s *reader.Builder) {
	if s.Finish <= record.FinishStop {
		s.Finish = record.FinishToolCall
		s.FinishWord = 0
	}
}
