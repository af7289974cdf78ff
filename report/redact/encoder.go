// Package redact writes copies of traces that are safe to pass on, and that read back
// with the same totals: OTLP JSON lines, or flat JSON lines in their own shape.
package redact

import (
	"strconv"

	"github.com/tracewalk/tracewalk/internal/jsonwrite"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report/privacy"
)

// lineSize is about how long a line grows before another begins.
const lineSize = 128 << 10

// Encoder turns records into OTLP JSON lines, and leaves out what is private. It
// belongs to one goroutine.
type Encoder struct {
	policy
	symbols *record.Symbols

	out       []byte
	lineStart int // -1 between lines
	service   record.Symbol
	trace     traceID
	seal      []byte
	logs      int // written so far
}

// NewEncoder returns an Encoder for records that take their text from symbols.
func NewEncoder(symbols *record.Symbols, policy privacy.Policy) *Encoder {
	return newEncoder(symbols, newPolicy(policy))
}

func newEncoder(symbols *record.Symbols, policy policy) *Encoder {
	return &Encoder{policy: policy, symbols: symbols, lineStart: -1}
}

// Add encodes a record with its details.
func (e *Encoder) Add(r *record.Record, detail record.Detail) {
	e.add(r, e.symbols.Text(r.Name), detail)
}

// Lines returns the whole lines of what was added since the last call. They last
// until the next Add.
func (e *Encoder) Lines() []byte {
	e.endLine()
	lines := e.out
	e.out = e.out[:0]
	return lines
}

func (e *Encoder) raw(text string) { e.out = append(e.out, text...) }

func (e *Encoder) quoted(text string) { e.out = jsonwrite.AppendQuoted(e.out, text) }

// item writes text as the start of the next member of a list.
func (e *Encoder) item(text string) {
	if e.out[len(e.out)-1] != '[' {
		e.raw(",")
	}
	e.raw(text)
}

func (e *Encoder) endLine() {
	if e.lineStart >= 0 {
		e.raw("]}]}]}\n")
	}
	e.lineStart = -1
}

// enter makes sure that a list of this service's spans is open.
func (e *Encoder) enter(service record.Symbol) {
	if e.lineStart >= 0 && len(e.out)-e.lineStart > lineSize {
		e.endLine()
	}
	switch {
	case e.lineStart < 0:
		e.lineStart = len(e.out)
		e.raw(`{"resourceSpans":[`)
	case service == e.service:
		return
	default:
		e.raw("]}]}")
	}
	e.service = service
	e.item(`{"resource":{"attributes":[`)
	e.identity("service.name", service)
	e.raw(`]},"scopeSpans":[{"scope":{"name":"tracewalk"},"spans":[`)
}

func (e *Encoder) add(r *record.Record, name string, detail record.Detail) {
	e.enter(r.Service)
	e.seal = r.AppendSeal(e.seal[:0])
	e.ids(r)
	e.raw(`,"name":`)
	e.quoted(e.id(name)) // a made-up root is named after its run
	if !r.Flags.Has(record.DurationOnly) {
		e.time(`,"startTimeUnixNano":"`, r.Start)
		e.time(`,"endTimeUnixNano":"`, r.End)
	}
	if r.Flags.Has(record.Failed) {
		e.raw(`,"status":{"code":2}`)
	}
	e.raw(`,"attributes":[`)
	e.facts(r)
	e.text("tracewalk.seal", view(e.seal))
	for _, a := range detail.Attributes {
		if k := e.lookUp(a.Key); isRestated(k.Meaning) {
			e.noteRestated(k, a)
		} else {
			e.attribute(k, a)
		}
	}
	e.raw("]")
	e.events(detail.Events)
	e.raw("}")
}

func (e *Encoder) time(opening string, at int64) {
	if at != 0 {
		e.raw(opening)
		e.out = append(strconv.AppendInt(e.out, at, 10), '"')
	}
}

func (e *Encoder) events(events []record.Event) {
	if len(events) == 0 {
		return
	}
	e.raw(`,"events":[`)
	for _, event := range events {
		e.item(`{"name":`)
		// A logger's message often stands where the name should.
		if field.IsIdentifier(event.Name) || e.privacy.Content {
			e.quoted(event.Name)
		} else {
			e.quoted("event")
			e.note("(an event's name that is prose)", Replaced)
		}
		e.time(`,"timeUnixNano":"`, event.Time)
		e.raw(`,"attributes":[`)
		for _, a := range event.Attributes {
			e.attribute(e.lookUp(a.Key), a)
		}
		e.raw("]}")
	}
	e.raw("]")
}

// attribute writes as much of a recorded value as may be passed on.
func (e *Encoder) attribute(k *knownKey, a record.Attribute) {
	value, fate := k.judge(a)
	if e.note(a.Key, fate); fate == Dropped {
		return
	}
	switch a.Key = k.quoted[1 : len(k.quoted)-1]; {
	case fate == Masked || a.Type == field.Text || a.Type == field.JSON:
		e.text(a.Key, value)
	case a.Type == field.Bool:
		e.key(a.Key, `"boolValue":`)
		yes, _ := strconv.ParseBool(value)
		e.raw(strconv.FormatBool(yes) + "}}")
	default:
		e.number(a.Key, value)
	}
}
