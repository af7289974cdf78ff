package reader

import (
	"slices"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// The keys under which a format without attributes of its own gives its content.
const (
	InputKey     = "gen_ai.input.messages"
	OutputKey    = "gen_ai.output.messages"
	ArgumentsKey = "gen_ai.tool.call.arguments"
	ResultKey    = "gen_ai.tool.call.result"
	ErrorKey     = "error.message"
)

// Message gives one message as a detail. Its content is text or a provider's list of
// parts, and may be nil. While loading, it does not read them.
func (s *Builder) Message(key, role string, content *fastjson.Value) {
	if content != nil && s.batch.shown(key) != nil {
		b := s.batch
		b.scratch = append(append(append(b.scratch[:0], `[{"role":"`...), role...), `","content":`...)
		b.scratch = append(AppendJSON(b.scratch, content), "}]"...)
		s.Detail(key, Value{View(b.scratch), field.JSON})
	}
}

// AddPiece adds streamed text to the newest draft's details, after what came under the same key.
func (b *Batch) AddPiece(key, text string) {
	if text == "" || b.shown(key) == nil {
		return
	}
	detail := &b.Details[len(b.Details)-1]
	if i := slices.IndexFunc(detail.Attributes, func(a record.Attribute) bool { return a.Key == key }); i >= 0 {
		detail.Attributes[i].Value = b.extend(detail.Attributes[i].Value, text)
		return
	}
	detail.Attributes = b.appendAttribute(detail.Attributes, record.Attribute{Key: key, Value: b.keep(text), Type: field.Piece})
}

// IsFlat reports whether an object has a key that makes it a flat record: an id that
// places it in a trace, or a token count. Formats with weak signatures leave those alone.
func IsFlat(v *fastjson.Value) (flat bool) {
	v.GetObject().Visit(func(key []byte, _ *fastjson.Value) {
		m := field.Lookup(View(key)).Meaning
		flat = flat || m.IsCount() || m == field.TraceID || m == field.SpanID || m == field.RequestID || m == field.Run
	})
	return flat
}
