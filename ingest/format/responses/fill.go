package responses

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// servedTier returns the tier at which a response says it was served, which may not be the one
// that the span asked for. It is nil for a span of a batch, whose responses say "default".
func servedTier(b *reader.Batch, s *reader.Builder, response *fastjson.Value) *fastjson.Value {
	if b.Text(s.Measures[field.ServiceTier].Word()) == "batch" {
		return nil
	}
	return response.Get("service_tier")
}

// Fill gives a span of another format what the provider's response inside it says,
// and reports whether v is a response with counts. Counts that the span has are
// replaced only by those that include more, such as the cache.
func Fill(b *reader.Batch, s *reader.Builder, v *fastjson.Value) bool {
	decode := decoderOf(v)
	if decode == nil {
		return false
	}
	response, ok := b.DecodeApart(func(aside *reader.Batch) { decode(aside, v) })
	if !ok || response.Usage.Tokens() == 0 {
		return false
	}
	if response.Usage.Tokens() >= s.Usage.Tokens() {
		s.SetUsage(response.Usage)
	}
	if s.Finish == record.FinishNone {
		s.Set(field.Finish, reader.Text(b.Text(response.FinishWord)))
		s.Finish = response.Finish
	}
	s.Flags |= response.Flags & record.NoCacheRead
	s.Model = cmp.Or(s.Model, response.Model)
	s.Provider = cmp.Or(s.Provider, response.Provider)
	s.Cost = cmp.Or(s.Cost, response.Cost)
	s.Fact("gen_ai.response.service_tier", servedTier(b, s, v))
	s.Measures.Fill(&response.Measures)
	s.Iterations(v.Get("usage", "iterations"))
	s.Call = cmp.Or(s.Call, record.KeyOf(b.Text(response.Trace)), response.Call)
	return true
}
