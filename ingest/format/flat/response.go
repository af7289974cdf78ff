package flat

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/format/responses"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
)

// maxWrapping is how many objects may lie around a response, as in response.body.
const maxWrapping = 3

func mayHoldResponse(key string) bool {
	switch key {
	case "response", "resp", "raw_response", "response_body", "responseBody", "body", "raw", "result", "output",
		"outputs", "completion", "reply", "message", "outputBodyJson", "log":
		return true
	}
	return false
}

// marksResponse reports whether a key is one of a response to which a program may have added its ids.
func marksResponse(key string) bool {
	return key == "choices" || key == "candidates" || key == "incomplete_details"
}

// takeResponse fills in a record from the provider's response that it logs, as an
// object or as text, and reports whether that told anything new.
func takeResponse(b *reader.Batch, s *reader.Builder, record *fastjson.Value) bool {
	found := responses.Fill(b, s, record)
	var search func(v *fastjson.Value, depth int)
	search = func(v *fastjson.Value, depth int) {
		v.GetObject().Visit(func(key []byte, member *fastjson.Value) {
			if found || !mayHoldResponse(reader.View(key)) {
				return
			}
			inner := b.Unquote(member)
			if inner.GetObject() == nil {
				return
			}
			found = responses.Fill(b, s, inner) || inner != member && depth == 1 && takeLine(s, reader.View(key), inner) ||
				takeUsage(s, inner)
			if !found && depth < maxWrapping {
				search(inner, depth+1)
			}
		})
	}
	search(record, 1)
	return found
}

// takeLine reads a record that a logger or Docker has written as the text of its own.
func takeLine(s *reader.Builder, key string, line *fastjson.Value) bool {
	if key != "log" && key != "message" || s.ID != 0 || s.HasUsage() {
		return false
	}
	s.Members("", line)
	return s.ID != 0 || s.HasUsage()
}

// takeUsage reads a reply of no known provider, if it has counts and the record none.
func takeUsage(s *reader.Builder, reply *fastjson.Value) bool {
	usage := reader.First(reply, "usage", "usage_metadata", "token_usage")
	if s.HasUsage() || usage.GetObject() == nil {
		return false
	}
	s.Members("usage.", usage)
	if s.Model == 0 {
		s.SetJSON(field.Model, cmp.Or(reply.Get("model"), reply.Get("response_metadata", "model_name")))
	}
	return s.HasUsage()
}
