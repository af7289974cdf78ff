// Package flat reads records that follow no schema: JSON objects and key=value
// lines, whose keys the field table knows.
package flat

import (
	"cmp"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Format takes any object with a trace, run, request or span id, or a token count.
var Format = &reader.Format{Name: "flat JSON", Decode: decodeRecord, Loose: true}

// These are read as Format is, but are not one JSON object a span.
var (
	nestedFormat = &reader.Format{Name: "nested JSON", Loose: true}
	loggedFormat = &reader.Format{Name: "logged responses", Loose: true}
	pairsFormat  = &reader.Format{Name: "key=value lines", Loose: true}
)

func decodeRecord(b *reader.Batch, record *fastjson.Value) { decode(b, record, b.Listed(), &above{}) }

// above is what a record takes from the one that lists it.
type above struct {
	trace  record.Symbol
	parent record.ID
	scope  record.Scope
	model  record.Symbol
	listed bool
}

func decode(b *reader.Batch, object *fastjson.Value, members []reader.Member, outer *above) {
	s := b.FlatSpan()
	var nested []*fastjson.Value
	var holdsResponse bool
	for _, member := range members {
		if m := member.Key.Meaning; m.IsStored() && m != field.Message {
			s.Member(member)
			continue
		}
		key := member.Key.Text
		spans, all := spansIn(key, member.Value.GetArray())
		if nested = append(nested, spans...); all {
			continue
		}
		s.Member(member)
		holdsResponse = holdsResponse || mayHoldResponse(key) || marksResponse(key)
	}
	if holdsResponse && takeResponse(b, s, object) {
		s.Format = loggedFormat
	}
	if outer.listed {
		s.Trace = cmp.Or(s.Trace, outer.trace)
		s.FillFrom(&outer.scope)
	}
	if s.HasUsage() {
		s.Model = cmp.Or(s.Model, s.RequestModel, outer.model)
	}
	if s.ID == 0 && s.RecordID != 0 && !outer.listed && reader.String(object, "message", "role") != "" {
		s.Parent = 0 // in a conversation, that is the message before
	} else if s.ID == 0 && (s.Has(field.ParentID) || outer.listed || nested != nil && s.Name != 0 || isRoot(s, object)) {
		s.ID = s.RecordID
	}
	s.Parent = cmp.Or(s.Parent, outer.parent)
	if s.ID == 0 && s.Run != 0 && s.Name != 0 && s.Trace|s.RequestID == 0 && nested == nil {
		linkRun(b, s, object)
	}
	if s.Timestamp != 0 && s.ID != 0 {
		notePhase(b, s, object)
	}
	if nested != nil && traceOf(s) == 0 && s.Parent == 0 && (s.Name != 0 || s.RecordID != 0 || s.HasUsage()) && !nested[0].Exists("trace_id") {
		s.Trace = nameDocument(b, s, object, nested[0])
	}
	content := func() record.Key { return record.KeyOf(b.Value(object).Text) }

	if nested == nil {
		finish(b, s, content, outer.listed)
		return
	}
	inner := above{traceOf(s), outer.parent, s.Scope, cmp.Or(s.Model, outer.model), true}
	if inner.trace == 0 && s.ID == 0 && s.Name == 0 {
		s.Drop() // a page of records, which may be of any format
		return
	}
	if s.Format = nestedFormat; s.Name == 0 && s.ID == 0 && !s.HasUsage() {
		s.AsLog("trace", 0)
		s.Trace = inner.trace
		s.Done()
	} else {
		s.ID = cmp.Or(s.ID, content().ID())
		inner.parent = s.ID
		finish(b, s, content, true)
	}
	for _, child := range nested {
		decode(b, child, b.List(child.GetObject()), &inner)
	}
}

// isRoot reports whether a record's bare id is a span's although it names no parent.
func isRoot(s *reader.Builder, record *fastjson.Value) bool {
	if s.RecordID == 0 {
		return false
	}
	found := s.Trace != 0 && s.Name != 0
	record.GetObject().Visit(func(key []byte, _ *fastjson.Value) {
		found = found || key != nil && field.Lookup(reader.View(key)).Meaning == field.ParentID
	})
	return found && (s.Trace != 0 || s.Name != 0)
}

// linkRun handles a named record that has a key for its parent run, as LangChain's callbacks
// give. Its run hangs under a record of that one, though never under a model's call.
func linkRun(b *reader.Batch, s *reader.Builder, object *fastjson.Value) {
	if !s.NamesParentRun || !object.Exists("name") {
		return
	}
	s.Flags |= record.Placed
	if s.ParentRun != 0 {
		s.SpawnedBy = record.KeyOf("run", b.Text(s.ParentRun))
	}
	if !s.HasUsage() || s.Model == 0 && !cmp.Or(s.Kind, s.LooseKind).IsCall() {
		s.Spawns = record.KeyOf("run", b.Text(s.Run))
	}
}

func traceOf(s *reader.Builder) record.Symbol { return cmp.Or(s.Trace, s.RequestID, s.Run) }

// finish decides whether a record is a span, a step, a log line or none of these.
func finish(b *reader.Batch, s *reader.Builder, content func() record.Key, listed bool) {
	s.RunOnly = s.Trace|s.RequestID == 0 && s.Run != 0 && s.ID != 0
	s.Trace = traceOf(s)
	isLogLine := s.Has(field.Level) || s.Has(field.Message)
	measured := s.HasUsage() || s.Has(field.Finish)
	switch {
	case s.Trace == 0 && s.ID == 0 && !listed && !s.HasUsage() && (!isLogLine || !measured):
		s.Drop()
		return
	case isLogLine && !measured && s.Name == 0 && !s.Has(field.Duration) && (s.Start == 0 || s.End == 0):
		s.AsLog("log", cmp.Or(s.Timestamp, s.Start, s.End))
	default:
		flat := count.FlatRecord{
			Record: &s.Record, Timestamp: s.Timestamp, Duration: s.Duration, RequestID: s.RequestID,
			HasUsage: s.HasUsage(), IsLogLine: isLogLine, NullParent: s.NullParent,
		}
		flat.Identify(b.Symbols(), content)
	}
	if s.OpenEnd || !measured && s.Has(field.Start) && !s.Flags.Has(record.Anonymous|record.Failed) {
		s.AwaitEnd()
	}
	s.Done()
}
