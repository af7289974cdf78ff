package reader

import (
	"slices"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Builder makes one draft. A decoder gets it from Batch.Span, gives it values, and ends
// with Done, DoneSpan or Drop. A batch has one Builder in use at a time.
//
// There are three ways to give a value, each with a second form for a JSON value:
//
//   - Set, when the format says what the value means.
//   - Attribute, when the value's key says so. The field table knows the keys.
//   - Detail, when the value is only to be shown.
//
// A decoder may also assign the fields of the record itself.
type Builder struct {
	*Draft
	// Extras are the values that were given but have no field in a record.
	Extras

	// ErrorKeyFails makes an attribute named "error" fail the span.
	ErrorKeyFails bool
	// CacheBeside says that the input leaves out the cache, and ReasoningBeside that the
	// output leaves out the reasoning. Where they are false, count.Reconcile decides.
	CacheBeside, ReasoningBeside bool
	// Zone is that of times which name none. Nil is UTC.
	Zone *time.Location

	batch *Batch
	// ranks has, for each meaning, the rank of the key that gave its value. See Assign.
	ranks        [field.Meanings]uint8
	measureRanks [field.MeasureCount]uint8
	clues        producer.Clues
	exceptions   producer.Exceptions
	reply        reply
	billing      billingClues
	pending      *pendingScores // nil unless an attribute was part of a score
	// seal is the attribute in which tracewalk itself wrote the facts of the span.
	seal string
	// messageEvent is the name of the event being read, if that holds a message.
	messageEvent string
	// eventCall is the response that the event names, which its score then rates.
	eventCall record.Key
	// earlierGuesses is how many guesses the batch had before this draft.
	earlierGuesses int
	// These are set if the unit of Timestamp or of Duration is a guess.
	timestampDoubt, durationDoubt *record.Doubt

	isFlat              bool
	skipTimesAndScope   bool
	inEvent             bool
	hasBlankCount       bool // the key of the input or the output is there, with no value
	hasBadCount         bool
	hasPhrasesInContent bool // all those of the search
}

// Extras are the values that a Builder was given beyond the fields of its record. Done
// derives fields from some, and flat formats use others to find a span's identity.
type Extras struct {
	Timestamp     int64 // a time that is not said to be the start or the end
	Duration      time.Duration
	Total         uint32    // of the tokens
	RecordID      record.ID // a bare "id", which may or may not be the span's
	RequestID     record.Symbol
	ParentRun     record.Symbol
	LooseKind     record.Kind // from a key such as "type"; it counts if there is no other kind
	ExceptionType record.Symbol
	ToolCall      record.Key // the id that a model gave its call of this tool

	OpenEnd        bool // the key of the end is there, with no value
	NullParent     bool // the key of the parent is there, with no value
	NamesParentRun bool // the key of the parent run is there, with or without a value

	inputCost, outputCost float64
}

// Span begins a draft.
func (b *Batch) Span() *Builder {
	if b.NotesSections {
		b.noteSection()
	}
	if len(b.Drafts) == cap(b.Drafts) {
		// Drafts are large, and append's small steps would leave four times their memory as garbage.
		b.Drafts = slices.Grow(b.Drafts, 2*len(b.Drafts)+1)
	}
	b.Drafts = b.Drafts[:len(b.Drafts)+1]
	draft := &b.Drafts[len(b.Drafts)-1]
	*draft = Draft{}
	draft.Format = b.Format
	if b.detailed {
		b.Details = append(b.Details, record.Detail{})
	}
	b.parsersUsed = 0
	b.unreadKeys = b.unreadKeys[:0]
	s := &b.builder
	*s = Builder{}
	s.Draft = draft
	s.batch = b
	s.earlierGuesses = len(b.guesses)
	return s
}

// FlatSpan begins the draft of a record that follows no schema, such as a log line or a
// row. Its times are local unless they name a zone.
func (b *Batch) FlatSpan() *Builder {
	s := b.Span()
	s.ErrorKeyFails = true
	s.Zone = time.Local
	s.UseEnvelopeKeys()
	return s
}

// UseEnvelopeKeys lets attributes such as "name" and "span_id" give the span's name, ids and
// times. Otherwise those come only from the format's envelope, through Set.
func (s *Builder) UseEnvelopeKeys() { s.isFlat = true }

// SkipTimesAndScope lets a batch that is DetailsOnly skip the times, scope and measures of the
// span. A decoder calls it if those have no bearing on whether it keeps the draft.
func (s *Builder) SkipTimesAndScope() { s.skipTimesAndScope = s.batch.DetailsOnly }

// WantsToolTitle reports whether the title of a tool would be used.
func (s *Builder) WantsToolTitle() bool { return !s.batch.NoToolTitles }

// Key is the Key method of the batch.
func (s *Builder) Key(text string) *Key { return s.batch.Key(text) }

// Set gives the value of a meaning. The first value that is set stands, and no attribute
// overrides it. It adds no detail.
func (s *Builder) Set(meaning field.Meaning, value Value) { s.Assign(&keysOfSet[meaning], value) }

// SetJSON is Set for a JSON value, which may be nil.
func (s *Builder) SetJSON(meaning field.Meaning, v *fastjson.Value) {
	s.Set(meaning, s.batch.Value(v))
}

// Attribute gives a value whose key says what it means. Of several keys with one meaning,
// the earliest in the field table wins. The attribute also becomes a detail, unless the
// span's name, ids and times already show all of it.
func (s *Builder) Attribute(key *Key, value Value) {
	if s.onlyAssigns(key) {
		s.Assign(key, value)
		return
	}
	if key.Handling != field.NoHandling && value.Text != "" {
		value = s.unwrap(key, value)
	}
	if key.resembles != field.None {
		s.noteUnread(key, value)
	}
	m := key.Meaning
	if s.inEvent && m == field.CallID {
		s.eventCall = record.KeyOf(value.Text)
	}
	accepted := s.accepts(m)
	if s.batch.shows(m) && m != field.Seal {
		if isRedundant := accepted && isNameIDOrTime(m); !isRedundant {
			s.addDetail(key.Text, value)
		}
	}
	if skipped := s.skipTimesAndScope && isTimeOrScope(m); accepted && !skipped {
		s.Assign(key, value)
	}
}

// onlyAssigns reports whether all that Attribute would do with a value is pass it to Assign.
// That holds for nearly every value of a load, which is a twentieth shorter for it.
func (s *Builder) onlyAssigns(key *Key) bool {
	return key.isPlain && (s.isFlat || !key.Meaning.IsEnvelope()) && !s.batch.detailed && !s.inEvent && s.seal == ""
}

// AttributeJSON is Attribute for a JSON value, which may be nil. The members of an object
// become attributes with dotted keys, unless the object is content.
func (s *Builder) AttributeJSON(key *Key, v *fastjson.Value) {
	valueType := fastjson.TypeNull
	if v != nil {
		valueType = v.Type()
	}
	switch isObject := valueType == fastjson.TypeObject; {
	case valueType == fastjson.TypeString && s.onlyAssigns(key):
		text, _ := v.StringBytes()
		s.Assign(key, Text(bytestring.View(text)))
	case key.Handling == field.Reply && v != nil && !s.inEvent:
		s.reply.tree = v
		s.DetailJSON(key.Text, v)
	case isObject && !s.keepsWhole(key):
		if key.Meaning == field.Error && s.ErrorKeyFails && s.batch.holdsError(v) {
			s.Flags |= record.Failed
		}
		s.Attributes(key.Text+".", v)
	case s.batch.Wants(key):
		s.Attribute(key, s.batch.Value(v))
	}
}

// Attributes calls AttributeJSON for each member of an object, with prefix before its key.
func (s *Builder) Attributes(prefix string, object *fastjson.Value) {
	object.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		text := bytestring.View(key)
		if prefix != "" {
			text = prefix + text
		}
		s.AttributeJSON(s.Key(text), v)
	})
}

// Has reports whether Set or an attribute gave a value with this meaning.
func (s *Builder) Has(meaning field.Meaning) bool { return s.ranks[meaning] != 0 }

// UsedKey reports whether the draft's value for the meaning of key came from that key.
func (s *Builder) UsedKey(key *Key) bool { return *s.currentRank(key) == topRank-key.Rank }

// accepts reports whether an attribute with this meaning, given now, goes into the record.
func (s *Builder) accepts(m field.Meaning) bool {
	switch {
	case s.seal != "":
		// The seal has all facts but the service, which belongs to the resource.
		return m == field.Service && !s.inEvent
	case s.inEvent:
		return m.IsCount() || m == field.Finish || m == field.ExceptionType
	}
	return m.IsStored() && (s.isFlat || !m.IsEnvelope())
}

// keepsWhole reports whether an object under this key stays one attribute.
func (s *Builder) keepsWhole(key *Key) bool {
	isContent := key.Meaning.IsContent() || s.isMessagePart(key.Text)
	return isContent || key.Handling == field.Buckets || len(key.Text) > maxLabel
}

// isNameIDOrTime reports whether a meaning is shown in full by a span's own fields.
func isNameIDOrTime(m field.Meaning) bool {
	return m.IsEnvelope() && !m.IsOutcome() && m != field.RequestID && m != field.ParentRun
}

func isTimeOrScope(m field.Meaning) bool {
	return m.IsMoment() || m.IsScope() || m.IsAmount() && m != field.Cost
}
