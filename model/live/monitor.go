package live

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/rule"
)

// Monitor turns snapshots into changes and alerts. The first snapshot that it sees is
// history, which raises no alert. It is for one goroutine.
type Monitor struct {
	feed    Feed
	history int            // as in Options
	landed  []model.Handle // as in the last Report

	rules   *rule.Watcher
	spikes  *spikeDetector
	streaks streakDetector
	losses  lossDetector
	loops   *loopDetector
}

// Options say what a Monitor watches for.
type Options struct {
	// Filter chooses the spans that have lines. It may be nil.
	Filter *query.Filter
	// History is how many lines of the first snapshot are reported, or All.
	History int
	Rules   []*rule.Rule
}

// Report is what one snapshot brought.
type Report struct {
	Snapshot *model.Snapshot
	Changes  []Change // oldest first
	Alerts   []Alert
	// Landed has the newest lines of this and earlier reports, up to FeedLength.
	Landed []model.Handle
}

// FeedLength is how many calls the Live view lists.
const FeedLength = 1000

// baselineLines is how much of history the spike detector learns from.
const baselineLines = 5000

// NewMonitor returns a monitor that has seen nothing.
func NewMonitor(options Options) *Monitor {
	return &Monitor{
		feed:    Feed{Filter: options.Filter},
		history: options.History,
		rules:   rule.NewWatcher(options.Rules...),
		spikes:  newSpikeDetector(),
		streaks: streakDetector{},
		losses:  lossDetector{},
		loops:   newLoopDetector(),
	}
}

// Only keeps the lines to the traces that go by an id. Call it before Observe.
func (m *Monitor) Only(id string) { m.feed.Trace = id }

// Observe reports what is new in a snapshot. It fails only when ctx ends.
func (m *Monitor) Observe(ctx context.Context, snapshot *model.Snapshot) (Report, error) {
	earlier := m.feed.last
	if earlier == nil {
		return m.observeHistory(ctx, snapshot)
	}
	changes := keepAll(earlier.Totals(), snapshot)
	if err := m.feed.Advance(ctx, snapshot, changes.add); err != nil {
		return Report{}, err
	}
	report := m.newReport(snapshot, changes.sorted())
	report.Alerts = m.spendingAlerts(report.Changes)
	report.Alerts = append(report.Alerts, m.losses.observe(ctx, report.Changes)...)
	report.Alerts = append(report.Alerts, m.loops.observe(ctx, snapshot.ChangedSince(earlier))...)
	breaches, err := m.rules.Observe(ctx, snapshot)
	report.addBreaches(append(breaches, m.rules.Idle()...))
	return report, err
}

func (r *Report) addBreaches(results []rule.Result) {
	for i := range results {
		r.Alerts = append(r.Alerts, Alert{Kind: Breach, Result: &results[i]})
	}
}

// spendingAlerts shows each call to the detectors once, when its tokens first appear.
func (m *Monitor) spendingAlerts(changes []Change) []Alert {
	var alerts []Alert
	for _, change := range changes {
		if !change.firstTokens {
			continue
		}
		if alert, ok := m.spikes.observe(change.Span); ok {
			alerts = append(alerts, alert)
		}
		if alert, ok := m.streaks.observe(change.Span); ok {
			alerts = append(alerts, alert)
		}
	}
	return alerts
}

func (m *Monitor) observeHistory(ctx context.Context, snapshot *model.Snapshot) (Report, error) {
	history := latest{limit: max(m.history, baselineLines)}
	if m.history == All {
		history = keepAll(model.Totals{}, snapshot)
	}
	if err := m.feed.Advance(ctx, snapshot, history.add); err != nil {
		return Report{}, err
	}
	changes := history.sorted()
	for _, change := range lastN(changes, baselineLines) {
		if change.firstTokens {
			m.spikes.observe(change.Span) // only so that it learns what is usual
		}
	}
	m.loops.endOfHistory = m.feed.newest
	report := m.newReport(snapshot, lastN(changes, m.history))
	err := m.rules.Skip(ctx, snapshot)
	report.addBreaches(m.rules.Idle())
	return report, err
}

func (m *Monitor) newReport(snapshot *model.Snapshot, changes []Change) Report {
	var landed []model.Handle
	for i := len(changes) - 1; i >= 0 && len(landed) < FeedLength; i-- {
		if changes[i].News == Landed {
			landed = append(landed, changes[i].Span.Handle())
		}
	}
	slices.Reverse(landed)
	// Concat makes a new slice, so that earlier reports keep theirs.
	m.landed = lastN(slices.Concat(m.landed, landed), FeedLength)
	return Report{Snapshot: snapshot, Changes: changes, Landed: m.landed}
}
