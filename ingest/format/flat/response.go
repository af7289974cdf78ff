package flat

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
)

// maxWrapping is how many objects may lie around a response, as in response.body.
const maxWrapping = 3

// mayHoldResponse reports whether programs log a response under this key.
func mayHoldResponse(key string) bool {
	switch key {
	case "response", "resp", "raw_response", "response_body", "responseBody", "body", "raw", "result", "output",
		"outputs", "completion", "reply", "message", "interaction", "log":
		return true
	}
	return false
}

// marksResponse reports whether an object with this key is itself a response, to which a
// program may have added its ids.
func marksResponse(key string) bool {
	return key == "choices" || key == "candidates" || key == "incomplete_details"
}

// readResponse fills in a record from the provider's response that it is or that it logs,
// as an object or as text. It reports whether that told anything new.
func readResponse(b *reader.Batch, s *reader.Builder, object *fastjson.Value) bool {
	found := responses.Fill(b, s, object) || searchForResponse(b, s, object, 1)
	if found && producer.IsBatchResult(object) {
		s.SetWord(field.ServiceTier, "batch")
	}
	return found
}

// searchForResponse reads the first response below an object, whose members lie at this depth.
func searchForResponse(b *reader.Batch, s *reader.Builder, object *fastjson.Value, depth int) (found bool) {
	object.GetObject().Visit(func(keyBytes []byte, member *fastjson.Value) {
		key := bytestring.View(keyBytes)
		if found || !mayHoldResponse(key) {
			return
		}
		inner := b.UnquoteReply(member)
		if inner.GetObject() == nil {
			return
		}
		isQuotedLine := inner != member && depth == 1 && (key == "log" || key == "message")
		found = responses.Fill(b, s, inner) || isQuotedLine && readQuotedLine(s, inner) || readUsage(s, inner)
		if !found && depth < maxWrapping {
			found = searchForResponse(b, s, inner, depth+1)
		}
	})
	return found
}

// readQuotedLine reads a record that a logger or Docker has written as the text of its own.
func readQuotedLine(s *reader.Builder, line *fastjson.Value) bool {
	if s.ID != 0 || s.HasUsage() {
		return false
	}
	s.Attributes("", line)
	return s.ID != 0 || s.HasUsage()
}

// readUsage reads a reply of no known provider, if it has counts and the record none.
func readUsage(s *reader.Builder, reply *fastjson.Value) bool {
	usage := jsontree.First(reply, "usage", "usage_metadata", "token_usage")
	if s.HasUsage() || usage.GetObject() == nil {
		return false
	}
	s.Attributes("usage.", usage)
	if s.Model == 0 {
		s.SetJSON(field.Model, cmp.Or(reply.Get("model"), reply.Get("response_metadata", "model_name")))
	}
	return s.HasUsage()
}
