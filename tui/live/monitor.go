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
	monitor := v.monitor
	observe := func(ctx context.Context) live.Report {
		// Observe fails only when it is cancelled, and nothing cancels this task.
		if history != nil {
			_, _ = monitor.Observe(ctx, history)
		}
		latest, _ := monitor.Observe(ctx, snapshot)
		latest.Changes = nil // only tail prints them
		return latest
	}
	v.observing.Queue(v.env, observe, v.receiveReport)
}

func (v *View) receiveReport(latest live.Report) {
	for _, alert := range latest.Alerts {
		if alert.Kind == live.CallSpike {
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
