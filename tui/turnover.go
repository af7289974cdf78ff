package tui

import "github.com/tracewalk/tracewalk/model/query"

// crossTurnover starts the views afresh when the inputs have dropped their oldest spans, since
// that changes every handle and key. The open tab, the filter and the chosen traces stay, and
// so does Live, whose rules go on counting.
func (a *app) crossTurnover() {
	env := a.env
	env.Trace = env.Turnover.Key(env.Trace)
	env.Marked = env.Turnover.Key(env.Marked)
	env.Recall = query.FilterCache{}
	env.Analysed = nil
	openTab := a.openTab
	a.addTabs()
	a.openTab = openTab
	a.overlays = nil
}

// resumeUpdates takes the next update once Live has crossed the last turnover.
func (a *app) resumeUpdates() {
	if a.updatesPaused && !a.live.IsObserving() {
		a.updatesPaused = false
		a.awaitUpdate()
	}
}
