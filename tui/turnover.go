package tui

// restartViews starts the views afresh when the inputs have dropped their oldest spans, since
// that changes every handle and key. The open tab, the filter and the chosen traces stay, and
// so does Live, whose rules go on counting.
func (a *app) restartViews() {
	a.env.RenewKeys()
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
