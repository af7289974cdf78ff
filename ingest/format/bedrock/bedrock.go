// Package bedrock reads the model invocation logs of Amazon Bedrock.
package bedrock

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format is the entry of one request, with or without its bodies.
var Format = &reader.Format{
	Name:   "Bedrock invocation log",
	Keys:   []string{"schemaType"},
	Match:  func(v *fastjson.Value) bool { return jsontree.String(v, "schemaType") == "ModelInvocationLog" },
	Decode: decode,
}

func decode(b *reader.Batch, entry *fastjson.Value) {
	s := b.FlatSpan()
	s.Trace = b.TraceID(jsontree.String(entry, "requestId"))
	s.ID = record.KeyOf(b.Text(s.Trace), jsontree.String(entry, "timestamp")).ID()
	s.Kind = record.KindChat
	entry.GetObject().Visit(func(member []byte, v *fastjson.Value) {
		if key := bytestring.View(member); key != "input" && key != "output" {
			s.AttributeJSON(s.Key(key), v)
		}
	})
	s.DetailJSON("input", entry.Get("input", "inputBodyJson"))
	body := b.Unquote(entry.Get("output", "outputBodyJson"))
	if body.Exists("embedding") || body.Exists("embeddings") {
		s.Kind = record.KindEmbedding
	}
	s.AttributeJSON(s.Key("output"), body)
	setUsage(s, entry, body)
	s.Done()
}

// setUsage gives a call its tokens. Bedrock counts the cache apart from the input, and
// older entries have it only in the reply: at its top, or in the last event of a stream.
func setUsage(s *reader.Builder, entry, body *fastjson.Value) {
	s.CacheBeside = true
	if events := body.GetArray(); len(events) > 0 {
		body = events[len(events)-1]
	}
	metrics := body.Get("amazon-bedrock-invocationMetrics")
	for _, counts := range [...]*fastjson.Value{entry.Get("input"), entry.Get("output"), metrics} {
		s.SetJSON(field.InputTokens, counts.Get("inputTokenCount"))
		s.SetJSON(field.OutputTokens, counts.Get("outputTokenCount"))
		s.SetJSON(field.CacheRead, counts.Get("cacheReadInputTokenCount"))
		s.SetJSON(field.CacheWrite, counts.Get("cacheWriteInputTokenCount"))
	}
	s.Attributes("usage.", cmp.Or(body.Get("usage"), body.Get("metadata", "usage")))
	s.AttributeJSON(s.Key("latency_ms"), cmp.Or(body.Get("metrics", "latencyMs"), metrics.Get("invocationLatency")))
}
