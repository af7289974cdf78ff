package flat

import (
	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/field"
)

// Short is Format for records with a key such as "trace" or "span", which may be an id.
var Short = &reader.Format{Name: Format.Name, Keys: field.ShortKeys(), Decode: decodeShort, Loose: true}

func decodeShort(b *reader.Batch, record *fastjson.Value) {
	members, before := b.Listed(), len(b.Drafts)
	var has [field.Meanings]bool
	measured := false
	for _, member := range members {
		m := member.Key.Meaning
		has[m] = true
		measured = measured || m.IsCount() || m.IsMoment() || m == field.Duration || m == field.Level || m == field.Model
	}
	trace, span := shortID(b, members, field.TraceID), shortID(b, members, field.SpanID)
	// One such key with nothing beside it is as likely a setting.
	linked := has[field.SpanID] || has[field.ParentID] || has[field.TraceID] || has[field.RequestID] || has[field.Run] || trace != nil && span != nil
	if trace != nil && !has[field.TraceID] && !has[field.RequestID] && (linked || measured) {
		trace.Key = b.Key("trace_id")
	}
	guessed := span != nil && !has[field.SpanID] && !has[field.RecordID] && (linked || measured || has[field.Name])
	if guessed {
		span.Key = b.Key("span_id")
	}
	b.Format = Format
	if decodeRecord(b, record); guessed && len(b.Drafts) > before {
		// Several calls may name the step that they were made in, and each must count.
		if d := &b.Drafts[before]; d.Usage.Input != 0 && (!d.RunOnly || !has[field.ParentID]) {
			d.Flags |= model.Logged
		}
	}
}

// shortID returns the first member that may be an id with this meaning, or nil.
func shortID(b *reader.Batch, members []reader.Member, m field.Meaning) *reader.Member {
	for i, member := range members {
		if t := member.Value.Type(); member.Key.Meaning == field.None && (t == fastjson.TypeString || t == fastjson.TypeNumber) &&
			field.ShortID(member.Key.Text, b.Value(member.Value).Text) == m {
			return &members[i]
		}
	}
	return nil
}
