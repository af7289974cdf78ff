package responses

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Fill gives a span of another format what the provider's response inside it says,
// and reports whether v is a response with counts. Counts that the span has are
// replaced only by those that include more, such as the cache.
func Fill(b *reader.Batch, s *reader.Builder, v *fastjson.Value) bool {
	decode := decoderOf(v)
	if decode == nil {
		return false
	}
	r, ok := b.Aside(func(aside *reader.Batch) { decode(aside, v) })
	if !ok || r.Usage.Tokens() == 0 {
		return false
	}
	if r.Usage.Tokens() >= s.Usage.Tokens() {
		s.SetUsage(r.Usage)
	}
	if s.Finish == record.FinishNone {
		s.Set(field.Finish, reader.Text(b.Text(r.FinishWord)))
		s.Finish = r.Finish
	}
	s.Model, s.Provider = cmp.Or(s.Model, r.Model), cmp.Or(s.Provider, r.Provider)
	s.Cost = cmp.Or(s.Cost, r.Cost)
	s.Measures.Fill(&r.Measures)
	s.Call = cmp.Or(s.Call, record.KeyOf(b.Text(r.Trace)), r.Call)
	return true
}
