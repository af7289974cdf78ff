package tui

import (
	"slices"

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
	empty := func() view.View { return view.NewPage(a.env, "", func(int) []string { return nil }) }
	a.open = Traces
	a.tabs = []tab{
		{"Traces", empty()},

		{"Tree", empty()},

		{"Live", empty()},

		{"Stats", empty()},
	}
}

func (a *app) current() view.View {
	if len(a.pushed) > 0 {
		return a.pushed[len(a.pushed)-1]
	}
	return a.tabs[a.open-1].view
}

// pickFirstTab opens the view that suits the data, until it has loaded or the user acts.
func (a *app) pickFirstTab() {
	if a.settled {
		return
	}
	switch traces := a.env.Snapshot.Len(); {
	case traces > 0 && a.env.LedgerOnly, traces == 0 && len(a.env.Listening) > 0:
		a.open = Live
	case traces == 1:
		a.open = Tree
	default:
		a.open = Traces
	}
	a.settled = a.env.Loaded && (a.env.Snapshot.Len() > 0 || a.open == Live)
}

// choose opens a tab by its key or by a click.
func (a *app) choose(t Tab) {
	if t == 0 {
		return
	}
	a.opener = nil
	a.show(t)
}

// goTo opens a tab on behalf of another, to which esc then returns.
func (a *app) goTo(t Tab) {
	if t != a.open {
		a.opener = append(slices.DeleteFunc(a.opener, func(old Tab) bool { return old == a.open }), a.open)
	}
	a.show(t)
}

func (a *app) show(t Tab) {
	a.open, a.pushed, a.settled = t, nil, true
	a.current().Refresh()
}

func (a *app) push(v view.View) {
	a.pushed = append(a.pushed, v)
	v.Refresh()
}

// toggle opens a page, or closes it if it is the one that is open.
func (a *app) toggle(page *view.Page) {
	if open, ok := a.current().(*view.Page); ok && open.Title() == page.Title() {
		a.back()
		return
	}
	a.push(page)
}

// back undoes one step: it closes a page, or returns to the tab that led here.
func (a *app) back() {
	switch {
	case len(a.pushed) > 0:
		a.pushed = a.pushed[:len(a.pushed)-1]
		a.current().Refresh()
	case len(a.opener) > 0:
		last := a.opener[len(a.opener)-1]
		a.opener = a.opener[:len(a.opener)-1]
		a.show(last)
	case a.open == Tree:
		a.show(Traces)
	}
}
