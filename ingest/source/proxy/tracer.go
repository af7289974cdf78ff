package proxy

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/tracewalk/tracewalk/ingest/pipeline"
	"github.com/tracewalk/tracewalk/ingest/reader"
	"github.com/tracewalk/tracewalk/internal/panics"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/field"
	"github.com/tracewalk/tracewalk/model/record"
)

// tracer makes spans of exchanges, on one goroutine. Other goroutines call only do, admit and stop.
type tracer struct {
	options Options
	tasks   chan func()
	refusal atomic.Pointer[error] // the first error of Options.Admit

	symbols   *record.Symbols
	replies   replyReader
	out       output
	began     time.Time
	root      record.Record // of the run; zero until its first call
	open      map[*exchange]*call
	histories histories
	agents    int // how many have been named
}

const (
	// maxTasks is how far the tracer may fall behind before calls have to wait for it.
	maxTasks = 1 << 14
	// maxUnflushed bounds the spans in one block, all of which are decoded to show one.
	maxUnflushed = 32
)

func newTracer(sink *pipeline.Sink, options Options) *tracer {
	t := &tracer{
		options: options,
		tasks:   make(chan func(), maxTasks),
		out:     output{sink: sink, recorder: options.Recorder, reported: map[string]bool{}},
		began:   time.Now(),
		open:    map[*exchange]*call{},
	}
	t.useSymbols(record.NewSymbols())
	return t
}

// do has the tracer's goroutine run a task, after all that it was given before.
func (t *tracer) do(task func()) { t.tasks <- task }

// run runs tasks until stop. A panic in one loses a call's record, but ends no call.
func (t *tracer) run() {
	guarded := func(work func()) {
		if err := panics.Catch(work); err != nil {
			t.useSymbols(t.symbols)
			t.out.report(fmt.Errorf("a call was not recorded: %w", err))
		}
	}
	for task := range t.tasks {
		guarded(task)
		if len(t.tasks) == 0 || len(t.out.spans) >= maxUnflushed {
			guarded(t.flush)
		}
	}
}

// stop ends the run's root, with an error type unless that is nil. Nothing may call do after it.
func (t *tracer) stop(errorType *string) {
	ended := time.Now()
	t.do(func() {
		root := t.root
		if root.ID == 0 {
			return
		}
		root.End = ended.UnixNano()
		root.Flags &^= record.Running
		if errorType != nil {
			root.Flags |= record.Failed
			root.ErrorType = t.symbols.Intern(*errorType)
		}
		t.out.add(root, record.Detail{})
	})
	close(t.tasks)
}

// admit returns why a call must be refused, or nil. It waits until all is counted that the
// program can have seen. That includes responses under way, since a program may make its
// next call on a stream's last event, before the stream has closed.
func (t *tracer) admit() error {
	if t.options.Admit != nil && t.refusal.Load() == nil {
		decided := make(chan struct{})
		t.do(func() {
			defer close(decided)
			t.decide()
		})
		<-decided
	}
	if refusal := t.refusal.Load(); refusal != nil {
		return *refusal
	}
	return nil
}

func (t *tracer) decide() {
	if t.refusal.Load() != nil {
		return
	}
	for _, c := range t.open {
		t.refresh(c)
	}
	t.out.flush()
	if err := t.options.Admit(t.out.sink.Snapshot()); err != nil {
		t.refusal.Store(&err)
	}
}

// refresh reads what is new in the response of a call that is under way.
func (t *tracer) refresh(c *call) {
	if c.exchange == nil || len(c.exchange.response.current().data) == c.reply.received {
		return
	}
	before := c.reply.facts.Usage
	c.read(&t.replies, false)
	if c.reply.facts.Usage != before {
		t.out.add(c.runningSpan(), record.Detail{})
	}
}

// beginCall is for an exchange whose whole request has come.
func (t *tracer) beginCall(e *exchange) {
	r, err := readRequest(e)
	if err != nil {
		t.out.warn(fmt.Errorf("the messages of a request were not read: %w", err))
	}
	if r.onlyLoads {
		return
	}
	c := &call{exchange: e, reply: new(reply)}
	c.span = t.place(c, r)
	c.span.Kind = e.kind
	c.span.Flags = record.Proxied | record.Running
	c.span.Model = t.replies.batch.Symbol(r.model)
	c.span.Address = t.symbols.Intern(e.address)
	c.span.Provider = t.symbols.Intern(providerAt[e.address])
	t.open[e] = c
	t.out.add(c.span, r.detail)
}

// endCall is for an exchange that is over.
func (t *tracer) endCall(e *exchange, ended time.Time) {
	c := t.open[e]
	if c == nil {
		return
	}
	delete(t.open, e)
	c.read(&t.replies, true)
	outcome := e.currentOutcome()
	if c.reply.problem != nil && outcome.complete && outcome.status == http.StatusOK {
		t.out.report(fmt.Errorf("a response was not read in full: %w", c.reply.problem))
	}
	s := c.endedSpan(t.symbols, ended)
	c.failed = s.Record.Flags.Has(record.Failed)
	c.exchange = nil
	c.reply = nil
	t.out.add(s.Record, s.Detail)
}

// addRefusal shows a refused call as a guardrail that tripped.
func (t *tracer) addRefusal(e *exchange, refusal error) {
	r, _ := readRequest(e) // without its messages, it only lacks the last tools
	s := t.place(&call{exchange: e, reply: new(reply)}, r)
	s.End = s.Start
	s.Kind = record.KindGuardrail
	s.Name = t.symbols.Intern("tracewalk --enforce")
	s.Flags = record.Tripped
	reason := record.Attribute{Key: reader.ErrorKey, Value: refusal.Error(), Type: field.Text}
	t.out.add(s, record.Detail{Attributes: []record.Attribute{reason}})
}

// place makes c the last call of its history, adds the tools that ran before it, and
// returns a span for it.
func (t *tracer) place(c *call, r request) record.Record {
	began := c.exchange.began
	if c.exchange.kind == record.KindEmbedding {
		return t.newTopSpan(began)
	}
	messages := conversation.Parse(r.detail, record.KindChat).Input
	p := newPrompt(r, messages)
	c.sent = p.sent()
	h := t.histories.take(&p, t.refresh)
	if h == nil {
		h = t.newHistory(began)
	} else {
		t.addTools(h, messages, began)
	}
	h.last = c
	t.histories.add(h)
	return h.newSpan(began)
}

// addTools gives each tool the whole gap between two calls, since that is all that the proxy sees.
func (t *tracer) addTools(h *history, messages []*conversation.Message, next time.Time) {
	for _, use := range toolUses(h.last.asked, messages) {
		s := h.newSpan(h.last.answeredAt)
		s.End = max(s.Start, next.UnixNano())
		s.Kind = record.KindTool
		s.Tool = t.replies.batch.Symbol(use.call.Tool)
		s.Name = s.Tool
		if use.result.IsError {
			s.Flags = record.Failed
		}
		t.out.add(s, use.detail())
	}
}

func (t *tracer) newHistory(began time.Time) *history {
	t.agents++
	s := t.newTopSpan(began)
	s.Kind = record.KindAgent
	s.Flags = record.Synthetic
	s.Agent = t.symbols.Intern(fmt.Sprint("agent ", t.agents))
	s.Name = s.Agent
	t.out.add(s, record.Detail{})
	return &history{trace: s.Trace, span: s.ID, agent: s.Agent}
}

func (h *history) newSpan(start time.Time) record.Record {
	return record.Record{Trace: h.trace, ID: newID(), Parent: h.span, Start: start.UnixNano(), Scope: record.Scope{Agent: h.agent}}
}

// newTopSpan returns a child of the run's root or, if there is no run, the root of a new trace.
func (t *tracer) newTopSpan(start time.Time) record.Record {
	s := record.Record{ID: newID(), Start: start.UnixNano()}
	if t.options.Run == "" {
		s.Trace = t.newTraceID()
		return s
	}
	if t.root.ID == 0 {
		t.root = record.Record{Trace: t.newTraceID(), ID: newID(), Start: t.began.UnixNano()}
		t.root.Name = t.replies.batch.Symbol(t.options.Run)
		t.root.Kind = record.KindWorkflow
		t.root.Flags = record.Running
		t.out.add(t.root, record.Detail{})
	}
	s.Trace = t.root.Trace
	s.Parent = t.root.ID
	return s
}

func (t *tracer) newTraceID() record.Symbol {
	return t.symbols.Intern(fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()))
}

func newID() record.ID { return record.ID(rand.Uint64() | 1) }
