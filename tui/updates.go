package tui

import (
	"cmp"

	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/tui/view"
)

// Update is the state of the inputs after more has been read.
type Update struct {
	view.Status
	Err error // ends the explorer, and is returned by Run
}

// awaitUpdate has the next Update, if there is one, delivered as a message.
func (a *app) awaitUpdate() {
	updates := a.options.Updates
	if updates == nil {
		return
	}
	a.schedule(func() tea.Msg {
		if update, ok := <-updates; ok {
			return update
		}
		return nil
	})
}

// receive makes an Update the state of the inputs, and tells the views.
func (a *app) receive(update Update) {
	if update.Err != nil {
		a.err = update.Err
		a.schedule(tea.Quit)
		return
	}
	a.setStatus(update.Status)
	a.updatesPaused = update.Turnover != nil
	if a.updatesPaused {
		a.restartViews()
	} else {
		a.awaitUpdate()
	}
	a.resizeView()
	for _, tab := range a.tabs {
		if observer, ok := tab.view.(view.Observer); ok {
			observer.Observe()
		}
	}
	if update.Turnover != nil && a.env.History != nil {
		a.env.History = update.Turnover.After // the earlier one would keep the old store in memory
	}
	a.openRequestedTrace()
	a.openTabForData()
	a.refresh()
}

// setStatus replaces the Env's status, and records the time if new data came with it.
// History is only given by the Update that ends the first load, so it is carried over.
func (a *app) setStatus(next view.Status) {
	previous := a.env.Status
	next.Snapshot = cmp.Or(next.Snapshot, previous.Snapshot)
	grew := false
	switch {
	case !next.Loaded:
		// All that comes during the first load is history, not new data.
	case !previous.Loaded:
		next.History = cmp.Or(next.History, next.Snapshot)
		grew = next.Snapshot != next.History
	default:
		next.History = previous.History
		grew = next.Snapshot != previous.Snapshot
	}
	if grew {
		a.env.Grew = a.env.Now
	}
	a.env.Status = next
}

// openRequestedTrace opens Options.Trace, once, when there is loaded data to find it in.
func (a *app) openRequestedTrace() {
	if a.options.Trace == "" || !a.env.Loaded || a.env.Snapshot.Len() == 0 {
		return
	}
	id := a.options.Trace
	a.options.Trace = ""
	if !a.options.InRead {
		a.tree.OpenID(id)
		a.showTab(Tree)
		return
	}
	if traces, _ := a.env.Snapshot.Find(id); len(traces) > 0 {
		a.read.Open(view.OpenRead{Trace: traces[0].Key()})
		a.showTab(Read)
	}
}

// openTabForData opens the tab that suits the data so far. It stops doing so once the
// data has loaded or the user has acted.
func (a *app) openTabForData() {
	if a.tabChosen {
		return
	}
	traceCount := a.env.Snapshot.Len()
	onlyCalls := traceCount > 0 && a.env.LedgerOnly
	awaitingCalls := traceCount == 0 && len(a.env.Listening) > 0
	switch {
	case onlyCalls || awaitingCalls:
		a.openTab = Live
	case traceCount == 1:
		a.openTab = Tree
	case a.openTab != Traces:
		a.openTab = Traces
		a.env.Trace = 0 // start at the top, not on the trace that happened to be read first
	}
	a.tabChosen = a.env.Loaded && (traceCount > 0 || a.openTab == Live)
}

// keepOpenTab stops new data from changing the tab, if there is any data to look at.
// It is called whenever the user acts.
func (a *app) keepOpenTab() {
	if a.env.Snapshot.Len() > 0 {
		a.tabChosen = true
	}
}
