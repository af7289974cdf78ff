package live

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/live"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// maxAlertsAtOnce keeps a rule that every call breaks from flooding the screen.
const maxAlertsAtOnce = 5

// Observe implements view.Observer. It hands each snapshot after the first load to the monitor.
func (v *View) Observe() {
	snapshot := v.env.Snapshot
	if !v.env.Loaded || snapshot == v.observed {
		return
	}
	// The monitor raises no alert for the first snapshot that it sees. That must be the
	// history, even if new data came in the same update.
	var history *model.Snapshot
	if v.observed == nil && v.env.History != snapshot {
		history = v.env.History
	}
	v.observed = snapshot
	turnover := v.env.Turnover
	monitor := v.monitor
	observe := func(ctx context.Context) live.Report {
		// Observe fails only when it is cancelled, and nothing cancels this task.
		if history != nil {
			_, _ = monitor.Observe(ctx, history)
		}
		var crossing live.Report
		if turnover != nil {
			crossing, _ = monitor.Cross(ctx, turnover)
		}
		latest, _ := monitor.Observe(ctx, snapshot)
		latest.Alerts = append(crossing.Alerts, latest.Alerts...)
		latest.Changes = nil // only tail prints them
		return latest
	}
	v.observing.Queue(v.env, observe, func(latest live.Report) {
		if turnover != nil {
			v.forgetOldStore(turnover)
		}
		v.receiveReport(latest)
	})
}

// IsObserving reports whether the monitor has yet to report on the latest snapshot.
func (v *View) IsObserving() bool { return v.observing.Busy() }

// forgetOldStore drops what the view has by handle, and the spans that hold the old store in memory.
func (v *View) forgetOldStore(turnover *model.Turnover) {
	clear(v.spikes)
	v.sessions.board = nil
	v.sessions.snapshot = nil
	v.following = true
	picked := v.pick.Run
	if picked != 0 && !turnover.KeepsSymbol(picked) {
		v.pick = live.Pick{}
	}
}

func (v *View) receiveReport(latest live.Report) {
	for _, alert := range latest.Alerts {
		if alert.Kind == live.CallSpike && alert.Span.Trace().Snapshot() == latest.Snapshot {
			v.spikes[alert.Span.Handle()] = true
		}
	}
	leftOut := max(len(latest.Alerts)-maxAlertsAtOnce, 0)
	if leftOut > 0 {
		v.env.Ask(view.Alert{Text: wording.Plural(leftOut, "more alert") + " came with the next; tracewalk tail prints them all"})
	}
	for _, alert := range latest.Alerts[leftOut:] {
		v.env.Ask(view.Alert{Text: wording.Alert(alert)})
	}
	v.report = latest
	if v.env.Open == v {
		v.Refresh()
	}
}
