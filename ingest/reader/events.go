package reader

import (
	"strings"

	"github.com/valyala/fastjson"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/ingest/scalar"
	"github.com/tracewalk/tracewalk/internal/jsontree"
	"github.com/tracewalk/tracewalk/model/record"
)

// Event adds an event or a log line to the span. Its attributes are those that fill gives.
// They supply token counts, a finish reason and an exception's type where the span has none.
func (s *Builder) Event(name string, at int64, fill func()) {
	b := s.batch
	if b.detailed {
		detail := b.newestDetail()
		detail.Events = append(detail.Events, record.Event{Name: b.detailTexts.Clone(name), Time: at})
	}
	if strings.HasPrefix(name, "gen_ai.") {
		s.messageEvent = name
		b.sawInput = true
	}
	s.takePendingScores()
	s.inEvent = true
	fill()
	s.takePendingScores()
	s.inEvent = false
	s.messageEvent = ""
	s.eventCall = 0
}

// isMessagePart reports whether a key holds the message of the gen_ai event being read.
// Such a key is shown with the event's name before it, which marks it as content.
func (s *Builder) isMessagePart(key string) bool {
	return s.messageEvent != "" && (key == "content" || key == "message" || key == "tool_calls")
}

// Events adds a list of JSON objects that each have a name, a time and a map of attributes.
func (s *Builder) Events(list *fastjson.Value) {
	for _, event := range list.GetArray() {
		at := s.batch.Time(jsontree.First(event, "timestamp", "time", "time_unix_nano"), 0)
		s.Event(jsontree.String(event, "name"), at, func() {
			s.Attributes("", jsontree.First(event, "attributes", "kwargs"))
		})
	}
}

// Link adds a reference to a span that is not the parent. Its attributes are those that
// fill gives to Detail. A load does not call fill.
func (s *Builder) Link(trace, span string, fill func()) {
	if !s.batch.Detailed() {
		return
	}
	s.Event("link", 0, func() {
		s.Detail("link.trace_id", Text(scalar.TraceID(trace)))
		s.Detail("link.span_id", Text(scalar.SpanID(span)))
		fill()
	})
}

// AsLog turns the draft into a log line with the attributes given so far. The line attaches
// to the span with its ID, or to its trace if that is zero, and supplies no facts.
func (s *Builder) AsLog(name string, at int64) {
	s.Record = record.Record{Trace: s.Trace, ID: s.ID, Labels: record.Labels{Flags: record.Attachment}}
	s.Extras = Extras{}
	s.clues = producer.Clues{}
	s.reply = reply{}
	clear(s.ranks[:])
	if b := s.batch; b.detailed {
		b.Unwanted = record.Unwanted{}
		detail := b.newestDetail()
		line := record.Event{Name: b.detailTexts.Clone(name), Time: at, Attributes: detail.Attributes}
		*detail = record.Detail{Events: append(detail.Events, line)}
	}
}
