package tui

import (
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/tui/keys"
	"github.com/tracewalk/tracewalk/tui/view"
)

// wheelRows is how far one turn of the wheel scrolls.
const wheelRows = 3

// waiting reports whether keys must wait for the open view's background work.
func (a *app) waiting() bool {
	waiter, ok := a.current().(view.Waiter)
	return ok && a.filterBar == nil && waiter.Waiting()
}

// stalled reports whether the user has waited long enough to want a way out.
func (a *app) stalled() bool {
	return a.waiting() && a.env.Now.Sub(a.waitingSince) >= view.Tick
}

// canBrowse reports whether the open view can be moved over or left while it waits.
func (a *app) canBrowse() bool {
	browser, ok := a.current().(view.Browser)
	return ok && browser.CanBrowse()
}

// mustWait reports whether a key has to wait for the open view's background work.
func (a *app) mustWait(msg tea.KeyPressMsg) bool {
	if !a.waiting() {
		return false
	}
	_, isMove := view.RowsMoved(msg, a.env.Height)
	needsNoResult := isMove || key.Matches(msg, keys.Views, keys.Help)
	isOverdue := a.env.Now.Sub(a.waitingSince) >= view.LongestHold
	return !needsNoResult || !isOverdue || !a.canBrowse()
}

// queueKey puts a key behind those that wait. The keys that suspend, quit or cancel
// a long wait act at once.
func (a *app) queueKey(msg tea.KeyPressMsg) {
	a.keepOpenTab()
	isCtrlC := key.Matches(msg, keys.Quit) && msg.Text == "" // a plain q may be typed text
	switch {
	case key.Matches(msg, keys.Suspend):
		a.schedule(tea.Suspend)
	case isCtrlC:
		a.schedule(tea.Quit)
	case key.Matches(msg, keys.Back, keys.Quit) && a.stalled():
		a.pendingKeys = nil
		a.handleKey(msg)
	default:
		a.pendingKeys = append(a.pendingKeys, msg)
	}
}

// handlePendingKeys handles keys in order, until one has to wait.
func (a *app) handlePendingKeys() {
	for len(a.pendingKeys) > 0 && !a.mustWait(a.pendingKeys[0]) {
		next := a.pendingKeys[0]
		a.pendingKeys = a.pendingKeys[1:]
		a.handleKey(next)
		a.serveRequests()
	}
}

// handleKey offers a key to the filter bar, the alert banner and the open view, in
// that order. If none of them uses it, it may be one of the app's own.
func (a *app) handleKey(msg tea.KeyPressMsg) {
	a.message = ""
	if a.filterBar != nil {
		a.handleFilterKey(msg)
		return
	}
	if a.alerts.handleKey(msg, a.env.Now) {
		return
	}
	if a.current().Key(msg) {
		return
	}
	switch {
	case key.Matches(msg, keys.Quit):
		a.schedule(tea.Quit)
	case key.Matches(msg, keys.Views):
		a.chooseTab(Tab(msg.Code - '0'))
	case key.Matches(msg, keys.Back):
		a.back()
	case key.Matches(msg, keys.Filter):
		a.openFilterBar()
	case key.Matches(msg, keys.Save):
		a.saveCurrentTrace()
	case key.Matches(msg, keys.Help):
		a.togglePage(newHelpPage(a.env))
	case key.Matches(msg, keys.Problems):
		a.togglePage(newProblemsPage(a.env, &a.alerts))
	}
}

// paste gives text to whatever is being typed in, if anything is.
func (a *app) paste(msg tea.PasteMsg) {
	_, isPrompting := a.viewPrompt()
	switch {
	case a.filterBar != nil:
		a.editFilter(msg)
	case isPrompting:
		a.current().(view.Prompter).Type(msg)
	}
}

func (a *app) handleWheel(msg tea.MouseWheelMsg) {
	switch msg.Button {
	case tea.MouseWheelUp:
		a.handleMouse(view.Mouse{X: msg.X, Y: msg.Y, Wheel: -wheelRows})
	case tea.MouseWheelDown:
		a.handleMouse(view.Mouse{X: msg.X, Y: msg.Y, Wheel: wheelRows})
	}
}

// handleMouse takes an event whose position counts from the terminal's top left cell.
func (a *app) handleMouse(m view.Mouse) {
	a.keepOpenTab()
	a.message = ""
	if m.IsClick() && m.Y < headerHeight {
		if clicked, ok := a.tabAt(m.X); ok {
			a.chooseTab(clicked)
		}
		return
	}
	m.Y -= headerHeight
	a.current().Mouse(m)
}
