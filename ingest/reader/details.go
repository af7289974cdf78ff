package reader

import (
	"slices"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// The keys under which a format without attributes of its own gives its content.
const (
	InputKey     = "gen_ai.input.messages"
	OutputKey    = "gen_ai.output.messages"
	ArgumentsKey = "gen_ai.tool.call.arguments"
	ResultKey    = "gen_ai.tool.call.result"
	ErrorKey     = "error.message"
)

// Detailed reports whether details are being collected. When they are not, a decoder can
// save the work of fetching content. The batch then cannot see what it would have been
// given, so asking marks the block as one that may hold inputs.
func (b *Batch) Detailed() bool {
	b.sawInput = true
	return b.detailed
}

// Detail gives an attribute that is only shown, whatever its key would mean.
func (s *Builder) Detail(key string, value Value) {
	if value.Text == "" {
		return
	}
	if shown := s.batch.shownKey(key); shown != nil {
		s.addDetail(shown.Text, value)
	}
}

// DetailJSON is Detail for a JSON value, which may be nil. A load does not read the value.
func (s *Builder) DetailJSON(key string, v *fastjson.Value) {
	if shown := s.batch.shownKey(key); shown != nil {
		s.addDetail(shown.Text, s.batch.Value(v))
	}
}

// DetailMessage is DetailJSON for a list of one message. The content is text or a provider's
// list of parts, and may be nil.
func (s *Builder) DetailMessage(key, role string, content *fastjson.Value) {
	b := s.batch
	if content == nil || b.shownKey(key) == nil {
		return
	}
	b.scratch = append(b.scratch[:0], `[{"role":`...)
	b.scratch = jsontree.AppendQuoted(b.scratch, role)
	b.scratch = append(b.scratch, `,"content":`...)
	b.scratch = jsontree.Append(b.scratch, content)
	b.scratch = append(b.scratch, "}]"...)
	s.Detail(key, Value{bytestring.View(b.scratch), field.JSON})
}

// AddPiece adds streamed text to the newest draft's details, after any that came under
// the same key.
func (b *Batch) AddPiece(key, text string) {
	if text == "" || b.shownKey(key) == nil {
		return
	}
	detail := b.newestDetail()
	if i := slices.IndexFunc(detail.Attributes, func(a record.Attribute) bool { return a.Key == key }); i >= 0 {
		detail.Attributes[i].Value = b.detailTexts.Concat(detail.Attributes[i].Value, text)
		return
	}
	piece := record.Attribute{Key: key, Value: b.detailTexts.Clone(text), Type: field.Piece}
	detail.Attributes = b.attributeLists.Append(detail.Attributes, piece)
}

// shows reports whether an attribute with this meaning goes into the details.
func (b *Batch) shows(m field.Meaning) bool {
	return b.detailed && (!b.Unwanted[m] || b.builder.inEvent)
}

// shownKey returns the key with this text if its attribute goes into the details, or else nil.
func (b *Batch) shownKey(text string) *Key {
	// A load looks the key up too, because that is how a batch learns that it holds inputs.
	if b.detailed || !b.sawInput {
		if key := b.Key(text); b.shows(key.Meaning) {
			return key
		}
	}
	return nil
}

func (b *Batch) newestDetail() *record.Detail { return &b.Details[len(b.Details)-1] }

// addDetail adds an attribute to the span, or to the event that is being read.
func (s *Builder) addDetail(key string, value Value) {
	if value.Text == "" {
		return
	}
	if s.isMessagePart(key) {
		key = s.messageEvent + "." + key
	}
	b := s.batch
	if b.search != nil && !s.bearsOnSearch(key, value) {
		return
	}
	detail := b.newestDetail()
	list := &detail.Attributes
	if s.inEvent {
		list = &detail.Events[len(detail.Events)-1].Attributes
	}
	*list = b.attributeLists.Append(*list, record.Attribute{Key: key, Value: b.detailTexts.Clone(value.Text), Type: value.Type})
}
