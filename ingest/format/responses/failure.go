package responses

import (
	"cmp"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// failureKeys are the only keys that the body of a failed request has.
var failureKeys = []string{"error", "type", "request_id", "sequence_number", "code", "message", "param", "status", "model"}

// isFailure reports whether v, whose "type" is kind, is a provider's error and nothing more.
func isFailure(v *fastjson.Value, kind string) bool {
	return hasErrorShape(v, kind) && hasOnlyFailureKeys(v)
}

func hasErrorShape(v *fastjson.Value, kind string) bool {
	cause := jsontree.First(v, "error")
	switch kind {
	case "error": // Anthropic's, or an event of the Responses API
		return cause.GetObject() != nil || v.Exists("sequence_number")
	case "":
		hasCause := cause.GetObject() != nil || jsontree.String(cause) != ""
		// With one of these keys beside it, the error is a line of a program's own log.
		return hasCause && !v.Exists("request_id") && !v.Exists("message")
	}
	return false
}

func hasOnlyFailureKeys(v *fastjson.Value) bool {
	only := true
	v.GetObject().Visit(func(key []byte, _ *fastjson.Value) {
		only = only && slices.Contains(failureKeys, bytestring.View(key))
	})
	return only
}

func decodeFailure(b *reader.Batch, v *fastjson.Value) {
	cause := cmp.Or(jsontree.First(v, "error"), v)
	classified := cause.Exists("type") || cause.Exists("status") || cause.Exists("param")
	p := bareError
	if cause.Exists("message") && classified {
		p = failure
	}
	s := begin(b, v, p, "")
	s.ID = record.KeyOf(b.Value(v).Text).ID() // only its text tells it from other failures
	s.SetJSON(field.Model, v.Get("model"))
	fail(s, cause)
	s.Done()
}

// fail marks a call with a provider's error, which is an object or a text.
func fail(s *reader.Builder, cause *fastjson.Value) {
	s.Flags |= record.Failed
	word := cmp.Or(jsontree.String(cause, "code"), jsontree.String(cause, "status"), jsontree.String(cause, "type"))
	if !field.IsWord(word) || word == "" || word == "error" {
		word = "api_error"
	}
	s.Set(field.ErrorType, reader.Text(word))
	s.DetailJSON(reader.ErrorKey, cmp.Or(cause.Get("message"), cause))
}
