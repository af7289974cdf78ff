// Package view is what the explorer's views share.
//
//   - view.go: the interfaces through which the app drives a view.
//   - env.go: the state that the app shares with its views; reveal.go says whose content shows.
//   - request.go: what a view may ask of the app.
//   - task.go, search.go, excerpts.go: work that runs off the UI thread.
//   - cursor.go, jumps.go, list.go, columns.go, lines.go, notice.go, input.go: the pieces of a screen.
//   - page.go: a view of plain text, such as the help.
//
// A view is a plain struct that holds an *Env. Its methods run on the UI thread and
// must be quick, so any work that grows with the data goes through a Task.
package view

import (
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/model"
)

// View is one screen of the explorer, between the header and the footer.
type View interface {
	// Refresh is called when the view opens, and while it is open whenever the
	// Env's data, filter or size may have changed.
	Refresh()
	// Key handles a key and reports whether the view used it. If not, the app may.
	Key(tea.KeyPressMsg) bool
	// Mouse handles a click or a turn of the wheel.
	Mouse(Mouse)
	// Render returns up to Env.Height lines. The app cuts them to Env.Width.
	Render() []string
	// Hints lists the keys for the footer, the most useful first.
	Hints() []key.Binding
}

// Observer is a View that must see every update, even while another view is open.
type Observer interface {
	Observe()
}

// Animated is a View whose screen can change with the clock alone.
type Animated interface {
	// RedrawAfter is how soon the view should be drawn again if nothing else
	// happens, or 0 if there is no need.
	RedrawAfter() time.Duration
}

// Tick is how often a running clock on the screen is drawn.
const Tick = 250 * time.Millisecond

// Waiter is a View whose keys may depend on background work. While it is open and
// Waiting, the app holds further keys back, so that they apply in order.
type Waiter interface {
	Waiting() bool
}

// Prompter is a View that can ask for a line of text in the footer.
type Prompter interface {
	// Prompt draws the footer, if the view is asking.
	Prompt() (line string, isOpen bool)
	// Type edits the text by a key or a paste. It is called only while the prompt is open.
	Type(tea.Msg)
}

// Mouse is a click or a turn of the wheel, counted from the view's top left cell.
type Mouse struct {
	X, Y  int
	Wheel int // rows to scroll down, or up if negative; 0 for a click
}

// IsClick reports whether the event is a click and not a turn of the wheel.
func (m Mouse) IsClick() bool { return m.Wheel == 0 }

// SpanChooser is a view whose cursor is on a span. When the user goes from it to Tree or
// Read by number, that view opens at the span.
type SpanChooser interface {
	// ChosenSpan returns the zero handle if the cursor is on no span.
	ChosenSpan() model.Handle
}

// Browser is a Waiter that may keep its rows on screen while it waits.
type Browser interface {
	// CanBrowse reports whether the keys that move the cursor or leave the view make sense now.
	// If so, they wait no longer than LongestHold.
	CanBrowse() bool
}

// TraceChooser is a view whose cursor is on a trace other than Env.Trace.
type TraceChooser interface {
	// ChosenTrace returns the zero key if the cursor is on no trace.
	ChosenTrace() model.TraceKey
}
