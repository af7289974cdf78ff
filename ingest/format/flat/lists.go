package flat

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/jsontext"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// maxCountsDepth is how many objects deep the counts of a listed call may lie, as in response.usage.
const maxCountsDepth = 2

// spansIn returns the items of a member that are spans, and whether that is all of them.
func spansIn(b *reader.Batch, member reader.Member) (spans []*fastjson.Value, onlySpans bool) {
	if member.Key.Handling == field.Calls {
		return itemsOf(member.Value), true
	}
	list := member.Value.GetArray()
	if len(list) == 0 {
		return nil, false
	}
	switch member.Key.Text {
	case "spans", "children", "steps", "child_spans", "llm_calls", "model_calls":
		if list[0].GetObject() != nil {
			return list, true
		}
	case "calls", "turns", "events", "requests", "results", "iterations":
		spans = callsAmong(b, list)
	}
	return spans, len(spans) == len(list)
}

// callsAmong returns the items that spent tokens or failed, of a list that may hold anything.
func callsAmong(b *reader.Batch, list []*fastjson.Value) []*fastjson.Value {
	return slices.DeleteFunc(slices.Clone(list), func(item *fastjson.Value) bool {
		return !hasCounts("", item, maxCountsDepth) && !readApart(b, item).Flags.Has(record.Failed)
	})
}

// readApart returns what the keys of an item say, without making a draft of it.
func readApart(b *reader.Batch, item *fastjson.Value) record.Record {
	facts, _ := b.DecodeApart(func(apart *reader.Batch) {
		s := apart.FlatSpan()
		s.Attributes("", item)
		s.Done()
	})
	return facts
}

// hasCounts reports whether an object, whose keys follow prefix, has a count of input or
// output tokens no more than depth objects below it.
func hasCounts(prefix string, object *fastjson.Value, depth int) (found bool) {
	object.GetObject().Visit(func(key []byte, member *fastjson.Value) {
		if found {
			return
		}
		if member.Type() == fastjson.TypeNumber {
			meaning := field.Lookup(prefix + bytestring.View(key)).Meaning
			found = meaning == field.InputTokens || meaning == field.OutputTokens
		} else if depth > 0 && member.GetObject() != nil {
			found = hasCounts(prefix+bytestring.View(key)+".", member, depth-1)
		}
	})
	return found
}

// finishWithChildren ends the draft of an object that lists spans, and decodes those.
func finishWithChildren(b *reader.Batch, s *reader.Builder, object *fastjson.Value, children []*fastjson.Value, outer *inherited) {
	if needsTrace(s, children[0]) {
		nameTraceOfDocument(b, s, object, children[0])
	}
	inner := inherited{listed: true, trace: traceOf(s), parent: outer.parent, scope: s.Scope, model: cmp.Or(s.Model, outer.model)}
	hasIDOrName := s.ID != 0 || s.Name != 0
	if inner.trace == 0 && !hasIDOrName {
		decodePage(b, s, object, children)
		return
	}
	s.Format = nestedFormat
	if hasIDOrName || s.HasUsage() {
		text := func() record.Key { return keyOfText(b, object) }
		if s.ID == 0 {
			s.ID = text().ID()
			s.Flags |= record.HashedID
		}
		inner.parent = s.ID
		finish(b, s, text, true)
	} else {
		s.AsLog("trace", 0) // it is no span, and its attributes are those of the trace
		s.Trace = inner.trace
		s.Done()
	}
	for _, child := range children {
		members, _ := b.ListMembers(child.GetObject())
		decodeObject(b, child, members, &inner)
	}
}

// decodePage drops the draft of an object that is only a page of records. Under a usual key, those
// may be of any format, and are left to the caller. But calls take the time and the model of their
// page, as the rows of a usage report take those of their period.
func decodePage(b *reader.Batch, s *reader.Builder, object *fastjson.Value, records []*fastjson.Value) {
	page := inherited{inPage: true, timestamp: timeOfPage(b, s, object), model: s.Model}
	s.Drop()
	datesCalls := page.timestamp != 0 && hasCounts("", records[0], maxCountsDepth)
	if !datesCalls && jsontext.IsPage(object) {
		return
	}
	for _, item := range records {
		members, _ := b.ListMembers(item.GetObject())
		decodeObject(b, item, members, &page)
	}
}

// needsTrace reports whether a record that lists spans is a whole trace that has no id.
func needsTrace(s *reader.Builder, firstChild *fastjson.Value) bool {
	isRoot := s.Parent == 0 && (s.Name != 0 || s.RecordID != 0 || s.HasUsage())
	return isRoot && traceOf(s) == 0 && !firstChild.Exists("trace_id")
}

// nameTraceOfDocument names such a trace: by its bare id, if that is long enough to be unique.
// Otherwise its first child tells it from other documents, and stays the same as it grows.
func nameTraceOfDocument(b *reader.Batch, s *reader.Builder, object, firstChild *fastjson.Value) {
	const uniqueLength = 8
	id := b.Value(object.Get("id")).Text
	if len(id) >= uniqueLength {
		s.Trace = b.TraceID(id)
		return
	}
	key := record.KeyOf(b.Text(s.Name), string(jsontree.Append(nil, firstChild)), id).With(uint64(s.Start))
	s.Trace = b.TraceID(strconv.FormatUint(uint64(key), 16))
	s.Flags |= record.HashedTrace
}

// timeOfPage returns the time that the calls of a page take. A period of Anthropic's usage report
// ends at "ending_at", and one of OpenAI's at a key that the builder has read.
func timeOfPage(b *reader.Batch, s *reader.Builder, object *fastjson.Value) int64 {
	end := cmp.Or(s.End, b.Time(object.Get("ending_at"), time.Second))
	return reader.TimeOfPeriod(cmp.Or(s.Timestamp, s.Start), end)
}
