// Package view is what the explorer's views share: the interface that the app
// drives them through, what they may ask of it, background work, and layout.
//
// A view is a plain struct that holds an *Env. Its methods run on the UI thread
// and must be quick; whatever grows with the data goes through a Task.
package view

import (
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/theme"
)

// View is one screen of the explorer, between the header and the footer.
type View interface {
	// Refresh is called when the view opens, and while it is open whenever the
	// Env's data, filter or size may have changed.
	Refresh()
	// Key reports whether the view used the key. If not, the app may.
	Key(tea.KeyPressMsg) bool
	// Mouse takes a click or a turn of the wheel.
	Mouse(Mouse)
	// Render returns up to Env.Height lines. The app cuts them to Env.Width.
	Render() []string
	// Hints lists the keys for the footer, the most useful first.
	Hints() []key.Binding
}

// Watcher is a View that must see every update, even while another is open.
type Watcher interface{ Watch() }

// Ticker is a View that at times shows the clock. While it is open and Ticking,
// it is drawn a few times a second.
type Ticker interface{ Ticking() bool }

// Drifter is a View that at times moves slowly with the clock. While it is open and
// Drifting, it is drawn once a second.
type Drifter interface{ Drifting() bool }

// Waiter is a View whose keys may depend on background work. While it is open
// and Waiting, further keys are held back, so that they apply in order.
type Waiter interface{ Waiting() bool }

// Mouse is a click or a turn of the wheel, counted from the view's top left cell.
type Mouse struct {
	X, Y  int
	Wheel int // rows to scroll down, or up if negative; 0 for a click
}

// Env is what the app shares with its views. Only the UI thread may touch it, so
// background work takes copies of what it needs.
type Env struct {
	Status
	Theme         *theme.Theme
	Width, Height int // of the view
	Now           time.Time
	Grew          time.Time      // when data last came, after the first load
	Privacy       report.Privacy // what shows without being asked for

	Filter *query.Filter  // nil selects everything; a new filter is a new pointer
	Trace  model.TraceKey // the trace that Traces has its cursor on, and Tree shows
	Marked model.TraceKey // the first of two traces to diff
	Open   View           // the view on screen

	// What one view has worked out, and spares the others.
	Recall   query.Recall
	Analysed *analysis.Analysis // of a chosen trace; may be nil

	requests []Request
	jobs     []Job
}

// Status is the state of the inputs. Each one replaces the one before.
type Status struct {
	Snapshot    *model.Snapshot // in an Env, never nil
	History     *model.Snapshot // what there was when Loaded was first set; all else is new
	Read, Total int64           // bytes; Total is 0 when unknown
	Loaded      bool            // what was there at the start has been read
	Following   bool            // more may come
	LedgerOnly  bool            // nothing but token CSVs has been read
	Sources     []string        // a line from each source with something to say, such as what it waits for
	Nothing     error           // why there are no traces so far
	Listening   []string        // the receiver's addresses
	Skipped     int             // records that could not be read
	Problems    []string        // the first of those, and other warnings: file, line and cause
}

// Request is something that a view asks of the app.
type Request interface{ request() }

type (
	// OpenSpan opens Tree with the cursor on a span.
	OpenSpan struct{ Span model.Handle }
	// OpenTrace opens Tree on a trace.
	OpenTrace struct{ Trace model.TraceKey }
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

// TakeJobs returns the work that has been started since the last call.
func (e *Env) TakeJobs() []Job {
	jobs := e.jobs
	e.jobs = nil
	return jobs
}
