package otlp

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// codingEvent returns the coding agent that logged the record, and its name for it.
func (r *request) codingEvent() (producer, string) {
	l := &r.log
	if event, ok := strings.CutPrefix(l.name, "codex."); ok {
		return codex, event
	}
	if event, ok := strings.CutPrefix(l.name, "gemini_cli."); ok {
		return geminiCLI, event
	}
	for _, name := range []string{l.name, l.body.Text} {
		if event, ok := strings.CutPrefix(name, "claude_code."); ok {
			return claudeCode, event
		}
	}
	if r.producer == claudeCode && l.name != "" {
		return claudeCode, l.name
	}
	return anyProducer, ""
}

// kindOf returns the kind of span that an event stands for, if any.
func (l *logRecord) kindOf(from producer, event string) record.Kind {
	switch event {
	case "user_prompt":
		return record.KindTurn
	case "tool_result":
		return record.KindTool
	case "tool_call":
		// It has no id to match with its span, which is there if it names one.
		if l.span == 0 {
			return record.KindTool
		}
	case "api_response", "api_error":
		return record.KindChat
	case "api_request":
		// The others log this before the answer, and again with it.
		if from == claudeCode {
			return record.KindChat
		}
	case "sse_event", "websocket_event":
		if l.get("event.kind") == "response.completed" && l.get("input_token_count") != "" {
			return record.KindChat
		}
	}
	return record.KindNone
}

// addCodingEvent makes a turn, a call, a tool span or a log line of an event.
func (r *request) addCodingEvent(from producer, event string) {
	b, l := r.batch, &r.log
	kind := l.kindOf(from, event)
	trace := cmp.Or(l.trace, b.Symbol(cmp.Or(l.get("prompt.id"), l.get("prompt_id"))))
	var note any
	if l.trace == 0 && kind != record.KindNone {
		note = ofPrompt{record.KeyOf(b.Text(trace)).ID()}
	} else if kind != record.KindNone && kind != record.KindTurn && l.get("prompt.id") != "" {
		note = ofTracedPrompt{}
	}
	if trace == 0 {
		trace, note = b.Symbol(cmp.Or(l.get("conversation.id"), l.get("session.id"))), inTurn{}
	}
	if kind == record.KindNone {
		if trace != 0 {
			s := r.addLine(trace)
			s.Note = note
			s.Done()
		}
		return
	}
	s := b.Span()
	s.Trace, s.Note, s.Kind = trace, note, kind
	l.giveTo(s)
	r.resource.giveTo(s)
	if kind == record.KindTurn {
		r.describeTurn(s)
	} else {
		r.describeStep(s, from, event)
	}
	s.Done()
}

func (r *request) describeTurn(s *reader.Builder) {
	l := &r.log
	if prompt := l.get("prompt"); strings.Trim(prompt, "<>[]") != "REDACTED" {
		s.Set(field.Title, reader.Text(prompt))
	}
	s.ID, s.Start, s.End = cmp.Or(l.span, l.identity().ID()), l.time, l.time
	s.Flags |= record.Synthetic
	if prompt, ok := s.Note.(ofPrompt); ok {
		s.ID = prompt.root
	} else if s.Note != nil {
		s.Note = opensTurn{r.batch.Symbol(r.batch.Text(s.Trace) + "/" + strconv.FormatInt(l.time/int64(time.Millisecond), 10))}
	}
}

func (r *request) describeStep(s *reader.Builder, from producer, event string) {
	l := &r.log
	s.Set(field.Tool, reader.Text(l.get("function_name")))
	s.Set(field.Duration, reader.Text(l.get("duration_ms")+"ms"))
	s.Status(event == "api_error" || s.Flags.Has(record.Failed), l.get("error"))
	s.CacheBeside, s.ReasoningBeside = from == claudeCode, from == geminiCLI
	if s.End = l.time; from == claudeCode {
		s.Call = cmp.Or(s.ToolCall, record.KeyOf(l.get("request_id")))
	}
	if l.trace != 0 {
		r.identify(s, from)
	}
	r.standAlone(s)
}

// identify gives a coding agent's span and its log of the same step one key. Where
// they share no id, the trace has to do, with the counts or else the time.
func (r *request) identify(s *reader.Builder, from producer) {
	switch u, trace := s.Usage, r.batch.Text(s.Trace); {
	case u.Tokens() > 0 && from != claudeCode:
		s.Call = record.KeyOf(trace, strconv.Itoa(int(u.Input)), strconv.Itoa(int(u.Output)))
	case u.Tokens() == 0 && s.Kind.IsCall() && s.Flags.Has(record.Failed):
		s.Call = record.KeyOf(trace, strconv.FormatInt(s.End/int64(time.Second), 10))
	case s.Tool != 0 && from == codex:
		s.Call = s.ToolCall
	}
}

// The notes of events that name only their session.
type (
	opensTurn struct{ trace record.Symbol }
	inTurn    struct{}
)

// ofPrompt is the note of an event that names its prompt, whose own event may be missing.
type ofPrompt struct{ root record.ID }

// ofTracedPrompt is the note of such an event in a trace, whose root may yet come as a span.
type ofTracedPrompt struct{}

// turns puts each such event in the trace of its session's latest prompt.
type turns map[record.Symbol]record.Symbol

// Fold implements reader.Folder.
func (t turns) Fold(d *reader.Draft, emit func(*record.Record)) {
	switch note := d.Note.(type) {
	case ofPrompt:
		emit(&record.Record{Trace: d.Trace, ID: note.root, Labels: record.Labels{Kind: record.KindTurn, Flags: record.Synthetic}})
	case ofTracedPrompt:
		emit(&record.Record{Trace: d.Trace, Labels: record.Labels{Kind: record.KindTurn, Flags: record.Attachment}})
	case opensTurn:
		t[d.Trace], d.Trace = note.trace, note.trace
	case inTurn:
		d.Trace = cmp.Or(t[d.Trace], d.Trace)
	}
	emit(&d.Record)
}
