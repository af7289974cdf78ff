package responses

import (
	"cmp"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// isAnthropic reports whether v, whose "type" is kind, is a message or an event of a stream.
func isAnthropic(v *fastjson.Value, kind string) bool {
	switch kind {
	case "message":
		return v.Exists("model") && v.Exists("content") && v.Exists("stop_reason")
	case "message_start":
		return v.GetObject("message") != nil
	case "message_delta":
		return v.GetObject("delta") != nil
	}
	return kind == "content_block_start" || kind == "content_block_delta"
}

func decodeAnthropic(b *reader.Batch, v *fastjson.Value) {
	index := v.GetInt("index")
	switch jsontree.String(v, "type") {
	case "message":
		s := begin(b, v, whole, jsontree.String(v, "id"))
		AnthropicMessage(s, v)
		s.DetailMessage(reader.OutputKey, "assistant", v.Get("content"))
		s.Done()
	case "message_start":
		s := begin(b, v, opening, jsontree.String(v, "message", "id"))
		AnthropicMessage(s, v.Get("message"))
		s.Done()
	case "content_block_start":
		if prepareForText(b) {
			addBlockStart(b, index, v.Get("content_block"))
		}
	case "content_block_delta":
		if prepareForText(b) {
			addText(b, index, v.Get("delta", "text"), v.Get("delta", "thinking"))
			addToolCall(b, index, 0, nil, v.Get("delta", "partial_json"))
		}
	case "message_delta":
		s := b.Span()
		s.Agent = agentOf(b, v)
		s.Payload = AnthropicDelta(s, v)
		s.Done()
	}
}

// addBlockStart adds what no later event repeats: the name and id of a tool call, or the whole
// result of a tool that the provider ran itself.
func addBlockStart(b *reader.Batch, index int, block *fastjson.Value) {
	switch kind := jsontree.String(block, "type"); {
	case strings.HasSuffix(kind, "tool_use"):
		addToolCall(b, index, 0, block.Get("name"), nil)
		addPiece(b, index, "tool_calls.0.id", b.Value(block.Get("id")).Text)
	case strings.HasSuffix(kind, "tool_result"):
		addPiece(b, index, "content", "["+b.Value(block).Text+"]")
	}
}

// prepareForText makes sure that there is a draft for streamed text, and reports whether
// the text is wanted.
func prepareForText(b *reader.Batch) bool {
	s := begin(b, nil, textOnly, "")
	return finishChunk(b, s) && b.Detailed()
}

// AnthropicMessage gives a call the model, finish reason and tokens of a message.
func AnthropicMessage(s *reader.Builder, message *fastjson.Value) {
	s.CacheBeside = true
	message.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		switch bytestring.View(key) {
		case "model":
			s.SetJSON(field.Model, v)
		case "stop_reason":
			s.SetJSON(field.Finish, v)
		case "diagnostics":
			s.Fact(cacheMissKey, v.Get("cache_miss_reason", "type"))
		case "usage":
			AnthropicUsage(s, v)
		}
	})
}

var cacheMissKey = field.CacheMissReason.Key()

// AnthropicUsage gives a call its tokens and billing facts.
func AnthropicUsage(s *reader.Builder, usage *fastjson.Value) {
	s.CacheBeside = true
	var iterations []*fastjson.Value
	usage.GetObject().Visit(func(name []byte, v *fastjson.Value) {
		switch key := bytestring.View(name); key {
		case "input_tokens":
			s.SetJSON(field.InputTokens, v)
		case "output_tokens":
			s.SetJSON(field.OutputTokens, v)
		case "cache_read_input_tokens":
			s.SetJSON(field.CacheRead, v)
		case "cache_creation_input_tokens":
			s.SetJSON(field.CacheWrite, v)
		case "cache_creation":
			s.SetJSON(field.CacheWriteHour, v.Get("ephemeral_1h_input_tokens"))
		case "output_tokens_details":
			s.SetJSON(field.Reasoning, v.Get("thinking_tokens"))
			s.BillingMember(key, v)
		case "iterations":
			iterations = v.GetArray()
			s.BillingMember(key, v)
		default:
			s.BillingMember(key, v)
		}
	})
	// Other iterations break the counts down, but a compaction is billed on top of them.
	for _, iteration := range iterations {
		if jsontree.String(iteration, "type") == "compaction" {
			s.AddCount(&s.Usage.Input, iteration, "input_tokens")
			s.AddCount(&s.Usage.Output, iteration, "output_tokens")
			s.AddCount(&s.Usage.CacheRead, iteration, "cache_read_input_tokens")
			s.AddCount(&s.Usage.CacheWrite, iteration, "cache_creation_input_tokens")
		}
	}
}

// Revision says which parts of the input a message_delta event restates.
type Revision struct{ newInput, cacheRead, cacheWrite bool }

// AnthropicDelta gives a call what a message_delta event says.
func AnthropicDelta(s *reader.Builder, event *fastjson.Value) Revision {
	usage := event.Get("usage")
	s.SetJSON(field.Finish, event.Get("delta", "stop_reason"))
	AnthropicUsage(s, usage)
	return Revision{
		newInput:   s.Has(field.InputTokens),
		cacheRead:  s.Has(field.CacheRead),
		cacheWrite: s.Has(field.CacheWrite),
	}
}

// Apply returns the delta's usage, with the counts that it leaves out taken from before.
func (r Revision) Apply(before, delta record.Usage) record.Usage {
	if delta.Input == 0 {
		r = Revision{} // some gateways write zeros for what they leave out
	}
	newInput := delta.NewInput()
	if !r.newInput {
		newInput = before.NewInput()
	}
	if !r.cacheRead {
		delta.CacheRead = before.CacheRead
	}
	if !r.cacheWrite {
		delta.CacheWrite = before.CacheWrite
	}
	delta.Input = newInput + delta.CacheRead + delta.CacheWrite
	delta.Output = cmp.Or(delta.Output, before.Output)
	delta.CacheWriteHour = min(cmp.Or(delta.CacheWriteHour, before.CacheWriteHour), delta.CacheWrite)
	return delta
}
