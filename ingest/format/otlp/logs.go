package otlp

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

var logsFormat = &reader.Format{
	Name:       "OTLP logs",
	NewReducer: func(reader.File) reader.Reducer { return &latestTurns{} },
}

// logRecord is a log line or an event, whatever its encoding.
type logRecord struct {
	trace          record.Symbol
	span           record.ID
	time, observed int64
	name, severity string
	body           reader.Value
	attributes     attributeList
}

// beginLog returns an empty log record, for a decoder to fill in before it calls endLog.
func (r *requestReader) beginLog() *logRecord {
	r.log.attributes.reset()
	r.log = logRecord{attributes: r.log.attributes}
	return &r.log
}

// inferenceEvent is the name of the standard event that repeats the attributes of a call.
const inferenceEvent = "gen_ai.client.inference.operation.details"

// endLog makes a draft of the log record, unless it has nothing to do with a trace.
func (r *requestReader) endLog() {
	log := &r.log
	log.time = cmp.Or(log.time, log.observed)
	log.name = producer.EventName(log.name, &log.attributes)
	r.batch.Format = logsFormat
	event, isCodingEvent := producer.EventOf(r.exporter, log.name, log.body.Text, &log.attributes)
	repeatsInference := r.exporter != nil && r.exporter.RepeatsInference
	switch {
	case isCodingEvent:
		r.addCodingEvent(event)
	case log.name == inferenceEvent && !repeatsInference:
		r.addInference()
	case log.name == field.EvaluationEvent:
		r.addEvaluation()
	case log.trace != 0:
		r.beginLogLine(log.trace).Done()
	}
}

// beginLogLine begins a draft that only attaches the log record to its span, or to the
// trace. The attributes of a gen_ai message may supply facts; any others are only shown.
func (r *requestReader) beginLogLine(trace record.Symbol) *reader.Builder {
	log := &r.log
	s := r.batch.Span()
	isMessage := strings.HasPrefix(log.name, "gen_ai.") && log.name != inferenceEvent
	if isMessage || r.batch.Detailed() {
		s.Event(cmp.Or(log.name, "log"), log.time, func() {
			s.Detail("level", reader.Text(log.severity))
			r.giveBody(s, isMessage)
			if isMessage {
				log.attributes.giveTo(s)
				return
			}
			for _, item := range log.attributes.items {
				s.Detail(item.key.Text, item.value)
			}
		})
	}
	s.Trace = trace
	s.ID = log.span
	s.Flags |= record.Attachment
	return s
}

func (r *requestReader) giveBody(s *reader.Builder, isMessage bool) {
	switch body := r.log.body; {
	case body.Type != field.JSON:
		s.Detail("message", body) // in a gen_ai event, this key is known as content
	case isMessage && body.Text[0] == '{':
		s.Attributes("", r.batch.Parse(body.Text))
	default:
		s.Detail("body", body)
	}
}

// addEvaluation reads a score. It may name no span, but only the response that it rates.
func (r *requestReader) addEvaluation() {
	log := &r.log
	if log.trace == 0 && log.attributes.Get("gen_ai.response.id") == "" {
		r.batch.SkipScore("an evaluation names no trace and no response")
		return
	}
	s := r.beginLogLine(log.trace)
	s.DoneScores()
}

// addInference reads the event that repeats the attributes of a call. It fills in the
// span that it names, and otherwise stands for the call itself.
func (r *requestReader) addInference() {
	log := &r.log
	s := r.batch.Span()
	log.attributes.giveTo(s)
	r.resource.giveTo(s)
	if log.span != 0 {
		s.Trace = log.trace
		s.ID = log.span
		s.Flags |= record.Attachment
	} else {
		s.Trace = cmp.Or(log.trace, s.Session)
		log.makeStep(s)
	}
	s.Done()
}

// makeStep makes the record's draft a step of its trace, unless a span reports the same call.
func (l *logRecord) makeStep(s *reader.Builder) {
	key := l.contentKey()
	s.ID = key.ID()
	s.Call = cmp.Or(s.Call, key)
	s.End = l.time
	s.Flags |= record.SecondReport | record.Anonymous | record.HashesText
}

// contentKey tells a record from any other. It is never zero, and is the same when the
// record is exported again, even with its attributes in another order.
func (l *logRecord) contentKey() record.Key {
	key := record.KeyOf(l.name, strconv.FormatInt(l.time, 10))
	for _, item := range l.attributes.items {
		key += record.KeyOf(item.key.Text, item.value.Text)
	}
	return key | 1
}
