package flat

import (
	"slices"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// spansIn returns the items of a list that are spans, and whether that is all of them.
func spansIn(key string, list []*fastjson.Value) (spans []*fastjson.Value, all bool) {
	if len(list) == 0 {
		return nil, false
	}
	switch key {
	case "spans", "children", "steps", "child_spans":
		if list[0].GetObject() != nil {
			return list, true
		}
	case "calls", "llm_calls", "model_calls", "turns", "events", "requests", "results", "iterations":
		// These may list anything, so only the items that spent tokens are taken.
		spans = slices.DeleteFunc(slices.Clone(list), func(item *fastjson.Value) bool { return !hasCounts("", item, 2) })
	}
	return spans, len(spans) == len(list)
}

func hasCounts(prefix string, v *fastjson.Value, depth int) (found bool) {
	v.GetObject().Visit(func(key []byte, member *fastjson.Value) {
		switch {
		case found:
		case member.Type() == fastjson.TypeNumber:
			m := field.Lookup(prefix + reader.View(key)).Meaning
			found = m == field.InputTokens || m == field.OutputTokens
		case depth > 0 && member.GetObject() != nil:
			found = hasCounts(prefix+reader.View(key)+".", member, depth-1)
		}
	})
	return found
}

// nameDocument names the trace of a record that lists its spans and names none. The
// first of them tells it from the next such record, and stays the same as it grows.
func nameDocument(b *reader.Batch, s *reader.Builder, object, first *fastjson.Value) record.Symbol {
	const uniqueID = 8
	if id := b.Value(object.Get("id")).Text; len(id) >= uniqueID {
		return b.TraceID(id)
	}
	key := record.KeyOf(b.Text(s.Name), string(reader.AppendJSON(nil, first)), b.Value(object.Get("id")).Text)
	return b.TraceID(strconv.FormatUint(uint64(key.With(uint64(s.Start))), 16))
}
