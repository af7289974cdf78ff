package otlp

import (
	"cmp"
	"strconv"
	"time"

	"github.com/tracewalk/tracewalk/ingest/producer"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/count"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// A coding agent's events are grouped into one trace for each prompt. An event may name
// its trace, or its prompt, or only its session. These payloads tell the reducer which.
type (
	// inPrompt is for an event that names its prompt. The prompt's own event may be
	// missing, so the root is made up each time.
	inPrompt struct{ root record.ID }
	// inTracedPrompt is for an event that names both its prompt and its trace, whose root
	// may yet come as a span.
	inTracedPrompt struct{}
	// beginsTurn is for a prompt that names only its session.
	beginsTurn struct{ trace record.Symbol }
	// inLatestTurn is for any other event that names only its session.
	inLatestTurn struct{}
)

// addCodingEvent makes a turn, a call, a tool span or a log line of the log record.
func (r *requestReader) addCodingEvent(event producer.Event) {
	kind := event.Kind(r.log.span != 0)
	trace, payload := r.traceOf(event, kind)
	if kind == record.KindNone {
		if trace != 0 {
			s := r.beginLogLine(trace)
			s.Payload = payload
			s.Done()
		}
		return
	}
	s := r.batch.Span()
	s.Trace = trace
	s.Payload = payload
	s.Kind = kind
	r.log.attributes.giveTo(s)
	r.resource.giveTo(s)
	if kind == record.KindTurn {
		r.describeTurn(s, event)
	} else {
		r.describeStep(s, event)
	}
	s.Done()
}

// traceOf returns the trace of an event, or else its session, and the payload for the reducer.
func (r *requestReader) traceOf(event producer.Event, kind record.Kind) (trace record.Symbol, payload any) {
	b := r.batch
	if r.log.trace != 0 {
		if isStep := kind != record.KindNone && kind != record.KindTurn; isStep && event.TraceIsOnePrompt() {
			return r.log.trace, inTracedPrompt{}
		}
		return r.log.trace, nil
	}
	switch prompt := b.Symbol(event.PromptID()); {
	case prompt == 0:
		return b.Symbol(event.SessionID()), inLatestTurn{}
	case kind == record.KindNone:
		return prompt, nil
	default:
		return prompt, inPrompt{record.KeyOf(b.Text(prompt)).ID()}
	}
}

func (r *requestReader) describeTurn(s *reader.Builder, event producer.Event) {
	log := &r.log
	s.Set(field.Title, reader.Text(event.Prompt()))
	s.ID = cmp.Or(log.span, log.contentKey().ID())
	s.Start = log.time
	s.End = log.time
	s.Flags |= record.Synthetic
	switch payload := s.Payload.(type) {
	case inPrompt:
		s.ID = payload.root
	case inLatestTurn:
		session := r.batch.Text(s.Trace)
		millisecond := strconv.FormatInt(log.time/int64(time.Millisecond), 10)
		s.Payload = beginsTurn{r.batch.Symbol(session + "/" + millisecond)}
	}
}

func (r *requestReader) describeStep(s *reader.Builder, event producer.Event) {
	s.Set(field.Tool, reader.Text(event.Tool()))
	s.Set(field.Duration, reader.Text(event.Duration()))
	failed, message := event.Failure()
	s.Status(failed || s.Flags.Has(record.Failed), message)
	s.CacheBeside = event.Agent.CacheBeside
	s.ReasoningBeside = event.Agent.ReasoningBeside
	s.End = r.log.time
	if key, ok := event.CallKey(s.ToolCall); ok {
		s.Call = key
	}
	event.Agent.SetCallKey(&s.Record, r.batch.Text(r.log.trace), s.ToolCall)
	r.log.makeStep(s)
}

// latestTurns is the reducer of log records. It has the trace of each session's latest prompt.
type latestTurns map[record.Symbol]record.Symbol

// Reduce implements reader.Reducer.
func (turns latestTurns) Reduce(d *reader.Draft, emit func(*record.Record)) {
	switch payload := d.Payload.(type) {
	case inPrompt:
		emit(&record.Record{Trace: d.Trace, ID: payload.root, Labels: record.Labels{Kind: record.KindTurn, Flags: record.Synthetic}})
	case inTracedPrompt:
		emit(&record.Record{Trace: d.Trace, Labels: record.Labels{Kind: record.KindTurn, Flags: record.Attachment}})
	case beginsTurn:
		turns[d.Trace] = payload.trace
		d.Trace = payload.trace
	case inLatestTurn:
		d.Trace = cmp.Or(turns[d.Trace], d.Trace)
	}
	emit(&d.Record)
}

// Forget implements reader.Forgetter.
func (turns *latestTurns) Forget(window *count.Window) {
	isInStore := func(_, turn record.Symbol) bool { return window.HasTrace(turn) }
	count.ForgetUnless(window, (*map[record.Symbol]record.Symbol)(turns), isInStore)
}
