package view

import (
	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Request is something that a view asks of the app. Views do not know each other,
// so a request is also how one view sends the user to another.
type Request interface{ request() }

type (
	// OpenSpan opens Tree with the cursor on a span. Esc returns to the view that asked.
	OpenSpan struct{ Span model.Handle }
	// OpenTrace opens Tree on a trace. Esc returns to the view that asked.
	OpenTrace struct{ Trace model.TraceKey }
	// OpenRead opens Read on the conversation that a trace is part of. Esc returns to the
	// view that asked. Either Trace or Span must be set, and the cursor goes to the most
	// exact place that is given.
	OpenRead struct {
		Trace model.TraceKey // the cursor goes to its answer
		Span  model.Handle   // the cursor goes to what it said
		Entry uint64         // the Key of a conversation.Entry, for the cursor
	}
	// ShowMatches sets the filter and shows the spans that it selects.
	ShowMatches struct{ Filter *query.Filter }
	// Say puts a message in the footer until the next key.
	Say struct{ Text string }
	// Alert rings the bell and puts a banner in the footer.
	Alert struct{ Text string }
	// Copy puts text on the clipboard.
	Copy struct{ Text string }
	// Push opens a view over the present one, until esc.
	Push struct{ View View }
)

func (OpenSpan) request()    {}
func (OpenTrace) request()   {}
func (OpenRead) request()    {}
func (ShowMatches) request() {}
func (Say) request()         {}
func (Alert) request()       {}
func (Copy) request()        {}
func (Push) request()        {}

// Ask hands a request to the app, which acts on it before the next key or frame.
// The app sanitises the text that it shows.
func (e *Env) Ask(r Request) { e.requests = append(e.requests, r) }

// Say is short for Ask(Say{text}).
func (e *Env) Say(text string) { e.Ask(Say{text}) }

// TakeRequests returns what has been asked since the last call.
func (e *Env) TakeRequests() []Request {
	requests := e.requests
	e.requests = nil
	return requests
}
