package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/tui/view"
)

// serveRequests acts on what the views have asked, and on whatever that makes them ask.
func (a *app) serveRequests() {
	for {
		requests := a.env.TakeRequests()
		if len(requests) == 0 {
			return
		}
		for _, request := range requests {
			a.serve(request)
		}
	}
}

func (a *app) serve(request view.Request) {
	const bell = "\a"
	switch request := request.(type) {
	case view.Say:
		a.message = request.Text
	case view.Alert:
		a.alerts.raise(request.Text, a.env.Now)
		a.message = ""
		a.schedule(tea.Raw(bell))
	case view.Copy:
		a.schedule(tea.SetClipboard(request.Text))
	case view.Push:
		a.pushOverlay(request.View)
	case view.OpenSpan:
		a.tree.OpenSpan(request.Span)
		a.crossTo(Tree, a.env.Filter)
	case view.OpenTrace:
		a.env.Trace = request.Trace
		a.crossTo(Tree, a.env.Filter)
	case view.OpenRead:
		a.read.Open(request)
		a.crossTo(Read, a.env.Filter)
	case view.ShowMatches:
		if a.env.Snapshot.Len() == 1 {
			a.crossTo(Tree, request.Filter)
		} else {
			a.crossTo(Traces, request.Filter)
		}
	}
}
