package reader

import (
	"cmp"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// unwrap carries out the special handling that the field table gives a key. It returns
// what is left of the value to be stored and shown.
func (s *Builder) unwrap(key *Key, value Value) Value {
	kind := s.clues.Add(producerReader{s.batch}, key.Handling, key.Text, value.Text)
	s.LooseKind = cmp.Or(kind, s.LooseKind)
	switch key.Handling {
	case field.Reply:
		s.keepReplyText(value.Text)
	case field.ToolRequest:
		if value.Text != "[]" {
			s.reply.asksForTool = true
		}
	case field.ToolCallID:
		s.ToolCall = record.KeyOf(value.Text)
	case field.Thrown:
		s.exceptions.Read(value.Text)
	case field.ErrorText:
		s.readErrorText(value.Text)
	case field.SpanDoubts, field.InputDoubts:
		s.raiseCopiedDoubts(key.Handling, value.Text)
		return Value{}
	case field.NewID:
		s.Flags |= record.KeyedID
		return Value{}
	case field.ScorePart:
		s.addScorePart(key.Text, value.Text)
	case field.Iterations:
		s.Iterations(s.batch.Parse(value.Text))
	case field.Currency:
		s.billing.isInOtherCurrency = !isAmong(value.Text, field.Dollars)
	case field.Quoted:
		value.Text = strings.Trim(value.Text, `"`)
	case field.Embedded, field.Buckets:
		if s.readEmbedded(key, value) {
			return Value{}
		}
	case field.Metadata:
		if producer.MetadataMayTell(value.Text) && s.readEmbedded(key, value) {
			return Value{}
		}
	}
	return value
}

// readEmbedded gives the members of an object that is written as text, and reports whether
// the value was one. Content and metadata are shown whole, and not member by member.
func (s *Builder) readEmbedded(key *Key, value Value) bool {
	b := s.batch
	object := b.ParseObject(value.Text)
	if object.GetObject() == nil {
		return false
	}
	defer func(detailed bool) { b.detailed = detailed }(b.detailed)
	if key.Meaning.IsContent() || key.Handling == field.Metadata {
		s.Detail(key.Text, value)
		b.detailed = false
	}
	if key.Handling == field.Buckets {
		s.Buckets(object)
	} else {
		s.Attributes(key.Text+".", object)
	}
	return true
}

// producerReader implements producer.Reader for the draft that a batch is building.
type producerReader struct{ *Batch }

func (r producerReader) UsedKey(key string) bool { return r.builder.UsedKey(r.Key(key)) }
