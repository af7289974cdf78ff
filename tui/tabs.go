package tui

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/tui/contextview"
	"github.com/tracewalk/tracewalk/tui/read"
	"github.com/tracewalk/tracewalk/tui/stats"
	"github.com/tracewalk/tracewalk/tui/traces"
	"github.com/tracewalk/tracewalk/tui/tree"
	"github.com/tracewalk/tracewalk/tui/view"
)

// Tab is one of the views in the header. Its value is the digit that opens it.
type Tab int

// The tabs, in the order of addTabs.
const (
	Traces Tab = iota + 1
	Tree
	Live
	Stats
	Read
	Context
)

// tab is a view and its name in the header. A tab with no name is not listed there.
type tab struct {
	name string
	view view.View
}

func (a *app) addTabs() {
	a.tree = tree.New(a.env)
	a.read = read.New(a.env)
	a.tabs = []tab{
		{"Traces", traces.New(a.env)},
		{"Tree", a.tree},
		{"Live", a.live},
		{"Stats", stats.New(a.env, a.options.Assumptions)},
		{"Read", a.read},
		{"Context", contextview.New(a.env)},
	}
	a.openTab = Traces
}

// current is the view on screen.
func (a *app) current() view.View {
	if len(a.overlays) > 0 {
		return a.overlays[len(a.overlays)-1]
	}
	return a.tabs[a.openTab-1].view
}

// refresh brings the view on screen up to date with the Env.
func (a *app) refresh() {
	a.env.Open = a.current()
	a.env.Open.Refresh()
}

// showTab opens a tab and closes every overlay.
func (a *app) showTab(target Tab) {
	a.openTab = target
	a.tabChosen = true
	a.overlays = nil
	a.refresh()
}

// chooseTab opens a tab that the user named. Esc does not return from it. Tree and Read open
// at the span that the user was on.
func (a *app) chooseTab(target Tab) {
	var span model.Handle
	if chooser, ok := a.tabs[a.openTab-1].view.(view.SpanChooser); ok && target != a.openTab {
		span = chooser.ChosenSpan()
	}
	switch {
	case span != 0 && target == Tree:
		a.tree.OpenSpan(span)
	case span != 0 && target == Read:
		a.read.Open(view.OpenRead{Span: span})
	}
	a.crossings = nil
	a.showTab(target)
}

// crossing records that one tab sent the user to another, so that esc can undo it.
type crossing struct {
	from         Tab
	filterBefore *query.Filter
	filterAfter  *query.Filter
}

// crossTo opens a tab, with a filter, at the request of the open tab.
func (a *app) crossTo(target Tab, filter *query.Filter) {
	if target != a.openTab {
		// Each tab is listed once, so that going to and fro does not lengthen the way back.
		a.crossings = slices.DeleteFunc(a.crossings, func(c crossing) bool { return c.from == a.openTab })
		a.crossings = append(a.crossings, crossing{from: a.openTab, filterBefore: a.env.Filter, filterAfter: filter})
	}
	a.env.Filter = filter
	a.showTab(target)
}

func (a *app) pushOverlay(overlay view.View) {
	a.overlays = append(a.overlays, overlay)
	a.refresh()
}

// togglePage opens a page, or closes it if it is the one on screen.
func (a *app) togglePage(page *view.Page) {
	if open, ok := a.current().(*view.Page); ok && open.Title() == page.Title() {
		a.back()
		return
	}
	a.pushOverlay(page)
}

// back does the first of these that applies: close an overlay, clear a filter that was
// typed in this tab, return to the tab that led here, or go from Tree to Traces.
func (a *app) back() {
	var last crossing
	if len(a.crossings) > 0 {
		last = a.crossings[len(a.crossings)-1]
	}
	filterCameAlong := a.env.Filter == last.filterAfter
	switch {
	case len(a.overlays) > 0:
		a.overlays = a.overlays[:len(a.overlays)-1]
		a.refresh()
	case a.env.Filter != nil && !filterCameAlong:
		a.setFilter(nil)
	case len(a.crossings) > 0:
		a.crossings = a.crossings[:len(a.crossings)-1]
		if filterCameAlong {
			a.env.Filter = last.filterBefore
		}
		a.showTab(last.from)
	case a.openTab == Tree:
		a.showTab(Traces)
	}
}
