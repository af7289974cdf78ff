package reader

import (
	"slices"
	"strings"
	"time"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// Builder makes one draft. A decoder sets what its format's envelope gives straight
// on the record or through Set, passes everything else to Attr or JSON, and calls
// Done. The field table does the rest. A batch has one Builder in use at a time.
type Builder struct {
	*Draft
	batch *Batch

	// ErrorKey makes an attribute named "error" fail the span.
	ErrorKey bool
	// CacheBeside and ReasoningBeside say that the input leaves out the cache, and
	// the output the reasoning. Otherwise the numbers decide.
	CacheBeside, ReasoningBeside bool
	// Zone is that of times which name none. Nil is UTC.
	Zone *time.Location

	// Loose holds what was given but has no place in a record as it stands.
	Loose

	taking       meanings // those that count where an attribute is given now
	spared       meanings // those of them that need not be read
	flat         bool
	ranks        [field.Meanings]uint8 // of the key that gave each meaning; higher wins
	measureRanks [field.MeasureCount]uint8
	seal         string
	dialect      dialect
	inEvent      bool
	broken       bool
}

// Loose is what a Builder was given beyond its record's fields.
type Loose struct {
	Timestamp             int64
	Duration              time.Duration
	Total                 uint32
	RecordID              record.ID
	RequestID             record.Symbol
	ParentRun             record.Symbol
	LooseKind             record.Kind
	ExceptionType         record.Symbol
	ToolCall              record.Key // the id that a model gave its call of this tool
	OpenEnd               bool       // its end is there but empty
	NullParent            bool       // its parent is there but empty
	NamesParentRun        bool       // even as empty
	inputCost, outputCost float64
}

// Span begins a draft.
func (b *Batch) Span() *Builder {
	b.Drafts = slices.Grow(b.Drafts, 1)[:len(b.Drafts)+1]
	if b.detailed {
		b.Details = append(b.Details, record.Detail{})
	}
	b.parsed = 0
	s, d := &b.builder, &b.Drafts[len(b.Drafts)-1]
	*s, *d = Builder{}, Draft{}
	s.Draft, s.batch, s.taking, d.Format = d, b, spanMeanings, b.Format
	return s
}

// FlatSpan begins the draft of a record that follows no schema.
func (b *Batch) FlatSpan() *Builder {
	s := b.Span()
	s.ErrorKey, s.Zone = true, time.Local
	s.Flatten()
	return s
}

// Flatten makes keys such as "name" and "span_id" count, as no envelope gives them.
func (s *Builder) Flatten() { s.flat, s.taking = true, storedMeanings }

// Certain says that the draft is a span whatever its times and its scope are, so
// that a batch of DetailsOnly need not read them.
func (s *Builder) Certain() {
	if s.batch.DetailsOnly {
		s.spared = whenOrWhose
	}
}

// Drop abandons the draft.
func (s *Builder) Drop() { s.batch.Rewind(len(s.batch.Drafts)-1, len(s.batch.Faults)) }

// Has reports whether Set or an attribute gave this meaning.
func (s *Builder) Has(meaning field.Meaning) bool { return s.ranks[meaning] != 0 }

// Took reports whether the value that stands for a key's meaning is that key's.
func (s *Builder) Took(key *Key) bool { return *s.rankOf(key) == topRank-key.Rank }

// Set gives a meaning outright: no attribute overrides it. It adds no detail.
func (s *Builder) Set(meaning field.Meaning, value Value) { s.take(&outright[meaning], value) }

// SetJSON is Set for a JSON value, which may be nil.
func (s *Builder) SetJSON(meaning field.Meaning, v *fastjson.Value) {
	s.Set(meaning, s.batch.Value(v))
}

// Attribute gives an attribute, whose key decides what it means.
func (s *Builder) Attribute(key *Key, value Value) {
	if key.Rule != field.NoRule {
		value = s.apply(key, value)
	}
	m := key.Meaning
	if s.batch.shows(m) && m != field.Seal && (!s.taking.has(m) || !onlyPlaces(m)) {
		s.addDetail(key.Text, value)
	}
	if (s.taking &^ s.spared).has(m) {
		s.take(key, value)
	}
}

// onlyPlaces reports whether a meaning is all in the span's name, ids and times, so
// that a detail would add nothing.
func onlyPlaces(m field.Meaning) bool {
	return m.IsEnvelope() && !m.IsOutcome() && m != field.RequestID && m != field.ParentRun
}

// Detail gives an attribute that is only shown, whatever its key would mean.
func (s *Builder) Detail(key string, value Value) {
	if value.Text == "" {
		return
	}
	if known := s.batch.shown(key); known != nil {
		s.addDetail(known.Text, value)
	}
}

// DetailJSON is Detail for a JSON value, which may be nil. While loading, it does not read the value.
func (s *Builder) DetailJSON(key string, v *fastjson.Value) {
	if known := s.batch.shown(key); known != nil {
		s.addDetail(known.Text, s.batch.Value(v))
	}
}

func (s *Builder) addDetail(key string, value Value) {
	if value.Text == "" {
		return
	}
	b := s.batch
	if s.dialect.message != "" && isMessagePart(key) {
		key = s.dialect.message + "." + key
	}
	detail := &b.Details[len(b.Details)-1]
	list := &detail.Attributes
	if s.inEvent {
		list = &detail.Events[len(detail.Events)-1].Attributes
	}
	*list = b.appendAttribute(*list, record.Attribute{Key: key, Value: b.keep(value.Text), Type: value.Type})
}

// AttributeJSON is Attribute for a JSON value, which may be nil.
func (s *Builder) AttributeJSON(key *Key, v *fastjson.Value) {
	switch object := v.GetObject(); {
	case key.Rule == field.Reply && v != nil && !s.inEvent:
		s.dialect.reply = v
		s.DetailJSON(key.Text, v)
	case object != nil && len(key.Text) <= maxLabel && !key.Meaning.IsContent() && key.Rule != field.Buckets &&
		(s.dialect.message == "" || !isMessagePart(key.Text)):
		if key.Meaning == field.Error && object.Len() > 0 && s.ErrorKey {
			s.Flags |= record.Failed
		}
		s.Members(key.Text+".", v)
	case s.batch.Wants(key):
		s.Attribute(key, s.batch.Value(v))
	}
}

// Members gives each member of a JSON object as an attribute, with prefix before its key.
func (s *Builder) Members(prefix string, object *fastjson.Value) {
	object.GetObject().Visit(func(key []byte, v *fastjson.Value) {
		if prefix == "" {
			s.JSON(View(key), v)
		} else {
			s.JSON(prefix+View(key), v)
		}
	})
}

// Event adds an event or log line, whose attributes are those that fill gives.
// They supply usage and a finish reason only where the span has none.
func (s *Builder) Event(name string, at int64, fill func()) {
	if b := s.batch; b.detailed {
		detail := &b.Details[len(b.Details)-1]
		detail.Events = append(detail.Events, record.Event{Name: b.keep(name), Time: at})
	}
	if s.inEvent = true; strings.HasPrefix(name, "gen_ai.") {
		s.dialect.message, s.batch.sawInput = name, true
	}
	taking := s.taking
	s.taking &= eventMeanings
	fill()
	s.taking, s.inEvent, s.dialect.message = taking, false, ""
}

// AsLog turns the draft into a log line with the attributes given so far. It attaches
// to the span with its ID, or to its trace if that is zero, and says nothing else.
func (s *Builder) AsLog(name string, at int64) {
	s.Record = record.Record{Trace: s.Trace, ID: s.ID, Labels: record.Labels{Flags: record.Attachment}}
	s.Loose, s.dialect, s.ranks = Loose{}, dialect{}, [field.Meanings]uint8{}
	if b := s.batch; b.detailed {
		b.Unwanted = record.Unwanted{}
		detail := &b.Details[len(b.Details)-1]
		*detail = record.Detail{Events: append(detail.Events, record.Event{Name: b.keep(name), Time: at, Attributes: detail.Attributes})}
	}
}

// Key is the Key method of the batch.
func (s *Builder) Key(text string) *Key { return s.batch.Key(text) }
