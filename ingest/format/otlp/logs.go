package otlp

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

var logsFormat = &reader.Format{
	Name:      "OTLP logs",
	NewFolder: func(reader.File) reader.Folder { return turns{} },
}

// logRecord is a log line or an event, whatever its encoding.
type logRecord struct {
	trace          record.Symbol
	span           record.ID
	time, observed int64
	name, severity string
	body           reader.Value
	attributes
}

func (r *request) beginLog() *logRecord {
	r.log.reset()
	r.log = logRecord{attributes: r.log.attributes}
	return &r.log
}

const inferenceDetails = "gen_ai.client.inference.operation.details"

// endLog makes a draft of the log record, unless it has nothing to do with a trace.
func (r *request) endLog() {
	l := &r.log
	l.time = cmp.Or(l.time, l.observed)
	// Codex's logging library puts a place in the source code in the record's own name.
	if named := l.get("event.name"); l.name == "" || strings.HasPrefix(named, "codex.") {
		l.name = named
	}
	r.batch.Format = logsFormat
	switch from, event := r.codingEvent(); {
	case from != anyProducer:
		r.addCodingEvent(from, event)
	case l.name == inferenceDetails && r.producer != geminiCLI:
		r.addInference()
	case l.trace != 0:
		r.addLine(l.trace).Done()
	}
}

// addLine begins a draft that only attaches the record to its span or trace.
func (r *request) addLine(trace record.Symbol) *reader.Builder {
	l, s := &r.log, r.batch.Span()
	isMessage := strings.HasPrefix(l.name, "gen_ai.") && l.name != inferenceDetails
	if isMessage || r.batch.Detailed() {
		s.Event(cmp.Or(l.name, "log"), l.time, func() {
			s.Detail("level", reader.Text(l.severity))
			r.giveBody(s, isMessage)
			if isMessage {
				l.giveTo(s)
				return
			}
			for _, p := range l.pairs {
				s.Show(p.key, p.value)
			}
		})
	}
	s.Trace, s.ID = trace, l.span
	s.Flags |= record.Attachment
	return s
}

func (r *request) giveBody(s *reader.Builder, isMessage bool) {
	l := &r.log
	switch {
	case l.body.Type != field.JSON:
		s.Detail("message", l.body) // in a gen_ai event, this key too is known as content
	case isMessage && l.body.Text[0] == '{':
		s.Members("", r.batch.Parse(l.body.Text))
	default:
		s.Detail("body", l.body)
	}
}

// addInference reads the event that repeats a call's attributes. It fills in its
// span, and is the call itself if it names none.
func (r *request) addInference() {
	l, s := &r.log, r.batch.Span()
	l.giveTo(s)
	r.resource.giveTo(s)
	if s.Trace, s.ID = l.trace, l.span; l.span != 0 {
		s.Flags |= record.Attachment
	} else {
		s.Trace = cmp.Or(s.Trace, s.Session)
		r.standAlone(s)
	}
	s.Done()
}

// standAlone makes the draft a step of its trace, unless a span reports the same call.
func (r *request) standAlone(s *reader.Builder) {
	own := r.log.identity()
	s.ID, s.Call, s.End = own.ID(), cmp.Or(s.Call, own), r.log.time
	s.Flags |= record.Echo | record.Anonymous
}

// identity tells a record from any other, and is the same when it is exported again.
func (l *logRecord) identity() record.Key {
	key := record.KeyOf(l.name, strconv.FormatInt(l.time, 10))
	for _, p := range l.pairs {
		key += record.KeyOf(p.key.Text, p.value.Text)
	}
	return key | 1
}
