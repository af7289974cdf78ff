package redact

import (
	"github.com/tracewalk/tracewalk/internal/bytestring"
	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
)

// lineSize is about how many bytes a line grows to before another begins.
const lineSize = 128 << 10

// noLine is Encoder.lineStart between two lines.
const noLine = -1

// The ends of the lists and objects that are open while spans are being written.
const (
	resourceEnd = "]}]}"
	lineEnd     = resourceEnd + "]}\n"
)

// Encoder turns records into OTLP JSON lines, and leaves out what is private. It
// belongs to one goroutine.
type Encoder struct {
	redactor
	symbols *record.Symbols

	out         jsonwrite.Buffer
	lineStart   int           // in out
	service     record.Symbol // of the list of spans that is open
	trace       traceID
	seal        []byte        // the span's tracewalk.seal attribute: what OTLP has no place for
	inputDoubts record.Doubts // for the next span to carry
	logs        int           // written so far
}

// NewEncoder returns an Encoder for records that take their text from symbols.
func NewEncoder(symbols *record.Symbols, policy privacy.Policy) *Encoder {
	return newEncoder(symbols, newRedactor(policy))
}

func newEncoder(symbols *record.Symbols, r redactor) *Encoder {
	return &Encoder{redactor: r, symbols: symbols, lineStart: noLine}
}

// Add encodes a record with its details. An attribute with field.InputDoubtsKey gives doubts
// about the input, such as that the request had other records which were skipped.
func (e *Encoder) Add(r *record.Record, detail record.Detail) {
	added := additions{title: e.symbols.Text(r.Title), spanDoubts: e.symbols.Text(r.Doubts), scores: detail.Scores}
	e.inputDoubts = record.ParseRaisedDoubts(detail.FirstUnder(field.InputDoubtsKey))
	if mayBeStep(r) {
		added.tool = conversation.ToolIOOf(detail)
	}
	masked := *r
	masked.Call = e.mask.Call(r)
	if e.mask.HidesID(e.symbols, r) {
		masked.ID = r.ID.Keyed()
	}
	masked.Flags &^= record.HashesText
	e.writeSpan(&masked, e.mask.Symbol(e.symbols, field.Name, r.Name), detail, added)
}

// Lines returns the whole lines of what was added since the last call. They last
// until the next Add.
func (e *Encoder) Lines() []byte {
	e.endLine()
	lines := e.out
	e.out = e.out[:0]
	return lines
}

func (e *Encoder) endLine() {
	if e.lineStart != noLine {
		e.out.Append(lineEnd)
	}
	e.lineStart = noLine
}

// openSpanList makes sure that a list of this service's spans is open.
func (e *Encoder) openSpanList(service record.Symbol) {
	if e.lineStart != noLine && len(e.out)-e.lineStart > lineSize {
		e.endLine()
	}
	switch {
	case e.lineStart == noLine:
		e.lineStart = len(e.out)
		e.out.Append(`{"resourceSpans":[`)
	case service == e.service:
		return
	default:
		e.out.Append(resourceEnd)
	}
	e.service = service
	e.out.Raw(`{"resource":{"attributes":[`)
	e.writeLabel("service.name", field.Service, service)
	e.out.Append(`]},"scopeSpans":[{"scope":{"name":"tracewalk"},"spans":[`)
}

// writeSpan writes a record under a name that has been masked.
func (e *Encoder) writeSpan(r *record.Record, name string, detail record.Detail, added additions) {
	e.openSpanList(r.Service)
	e.setTrace(r)
	e.seal = r.AppendSeal(e.seal[:0])
	e.out.BeginObject()
	e.writeIDs(r)
	e.out.Key("name").Text(name)
	if !r.Flags.Has(record.DurationOnly) {
		e.writeTime("startTimeUnixNano", r.Start)
		e.writeTime("endTimeUnixNano", r.End)
	}
	if r.Flags.Has(record.Failed) {
		e.out.Raw(`"status":{"code":2}`)
	}
	e.out.Key("attributes").BeginArray()
	e.writeFacts(r)
	e.writeText("tracewalk.seal", bytestring.View(e.seal))
	added.inputDoubts = e.inputDoubts
	e.inputDoubts = nil
	for key, value := range e.attributesOf(added) {
		e.writeText(key, value)
	}
	for _, a := range detail.Attributes {
		if key := e.lookUp(a.Key); isRestated(key.Meaning) {
			e.countRestated(key, a)
		} else if a.Key != field.InputDoubtsKey {
			e.writeAttribute(key, a)
		}
	}
	e.out.EndArray()
	e.writeEvents(detail.Events, added.scores)
	e.out.EndObject()
}

func (e *Encoder) writeTime(key string, at int64) {
	if at != 0 {
		e.out.Key(key)
		e.writeInt64(at)
	}
}

func (e *Encoder) writeEvents(events []record.Event, scores []record.Score) {
	if len(events) == 0 && len(scores) == 0 {
		return
	}
	e.out.Key("events").BeginArray()
	for _, score := range scores {
		e.writeScore(score)
	}
	for _, event := range events {
		if event.Name == field.EvaluationEvent {
			continue // it is among the scores
		}
		name := event.Name
		// A logger's message often stands where the name should.
		if !field.IsIdentifier(name) && !e.policy.Content {
			name = "event"
			e.count("(an event's name that is prose)", Replaced)
		}
		e.out.BeginObject()
		e.out.Key("name").Text(name)
		e.writeTime("timeUnixNano", event.Time)
		e.out.Key("attributes").BeginArray()
		for _, a := range event.Attributes {
			e.writeAttribute(e.lookUp(a.Key), a)
		}
		e.out.EndArray()
		e.out.EndObject()
	}
	e.out.EndArray()
}

// writeAttribute writes as much of a recorded value as may be passed on.
func (e *Encoder) writeAttribute(key *knownKey, a record.Attribute) {
	if key.Handling == field.ScorePart {
		return // its score is written whole, as an event
	}
	value, fate := key.judge(a)
	e.count(a.Key, fate)
	switch {
	case fate == Dropped:
	case fate != Kept, a.Type == field.Text, a.Type == field.JSON:
		e.writeText(key.escaped, value)
	case a.Type == field.Bool:
		e.writeBool(key.escaped, value)
	default:
		e.writeNumber(key.escaped, value)
	}
}
