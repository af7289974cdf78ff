package tui

import (
	"slices"

	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/tui/live"
	"github.com/tracewalk/tracewalk/tui/stats"
	"github.com/tracewalk/tracewalk/tui/traces"
	"github.com/tracewalk/tracewalk/tui/tree"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Tab is one of the views in the header. Its value is the key that opens it.
type Tab int

// The tabs.
const (
	Traces Tab = iota + 1
	Tree
	Live
	Stats
)

type tab struct {
	name string
	view view.View
}

func (a *app) addTabs() {
	a.open, a.tree = Traces, tree.New(a.env)
	a.tabs = []tab{
		{"Traces", traces.New(a.env)},

		{"Tree", a.tree},

		{"Live", live.New(a.env, a.options.Rules)},

		{"Stats", stats.New(a.env, a.options.Assumptions)},
	}
}

func (a *app) current() view.View {
	if len(a.pushed) > 0 {
		return a.pushed[len(a.pushed)-1]
	}
	return a.tabs[a.open-1].view
}

func (a *app) refresh() {
	a.env.Open = a.current()
	a.env.Open.Refresh()
}

// pickFirstTab opens the view that suits the data, until it has loaded or the user acts.
func (a *app) pickFirstTab() {
	if id := a.options.Trace; id != "" && a.env.Loaded && a.env.Snapshot.Len() > 0 {
		a.options.Trace = ""
		a.tree.OpenID(id)
		a.choose(Tree)
	}
	if a.settled {
		return
	}
	switch traces := a.env.Snapshot.Len(); {
	case traces > 0 && a.env.LedgerOnly, traces == 0 && len(a.env.Listening) > 0:
		a.open = Live
	case traces == 1:
		a.open = Tree
	case a.open != Traces:
		a.open, a.env.Trace = Traces, 0
	}
	a.settled = a.env.Loaded && (a.env.Snapshot.Len() > 0 || a.open == Live)
}

// choose opens a tab by its key or by a click.
func (a *app) choose(t Tab) {
	if t == 0 {
		return
	}
	a.steps = nil
	a.show(t)
}

// step is a move from one tab to another, with the filter on either side of it.
type step struct {
	from          Tab
	before, after *query.Filter
}

// goTo opens a tab on behalf of another, to which esc then returns.
func (a *app) goTo(t Tab, filter *query.Filter) {
	if t != a.open {
		a.steps = slices.DeleteFunc(a.steps, func(s step) bool { return s.from == a.open })
		a.steps = append(a.steps, step{a.open, a.env.Filter, filter})
	}
	a.env.Filter = filter
	a.show(t)
}

func (a *app) show(t Tab) {
	a.open, a.pushed, a.settled = t, nil, true
	a.refresh()
}

func (a *app) push(v view.View) {
	a.pushed = append(a.pushed, v)
	a.refresh()
}

// toggle opens a page, or closes it if it is the one that is open.
func (a *app) toggle(page *view.Page) {
	if open, ok := a.current().(*view.Page); ok && open.Title() == page.Title() {
		a.back()
		return
	}
	a.push(page)
}

// back undoes one step: it closes a page, or returns to the tab that led here, or
// clears the filter. A filter stays on the way back from Tree to the list of its matches.
func (a *app) back() {
	var last step
	if len(a.steps) > 0 {
		last = a.steps[len(a.steps)-1]
	}
	switch {
	case len(a.pushed) > 0:
		a.pushed = a.pushed[:len(a.pushed)-1]
		a.refresh()
	case a.env.Filter != nil && a.env.Filter != last.after:
		a.setFilter(nil)
	case last.from != 0:
		if a.steps = a.steps[:len(a.steps)-1]; a.env.Filter == last.after {
			a.env.Filter = last.before
		}
		a.show(last.from)
	case a.open == Tree:
		a.show(Traces)
	}
}
