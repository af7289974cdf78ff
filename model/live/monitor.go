package live

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/rule"
)

// Monitor turns snapshots into changes and alerts. The first that it sees is history,
// which raises none. It is for one goroutine.
type Monitor struct {
	feed    Feed
	history int
	rules   *rule.Watcher
	spikes  spikes
	echoes  echoes
	loops   loops
	landed  []model.Handle
}

// Options say what a Monitor watches for.
type Options struct {
	// Filter chooses the spans that have lines. It may be nil.
	Filter *query.Filter
	// History is how many lines of the first snapshot are told, or All.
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

// NewMonitor returns a monitor that has seen nothing.
func NewMonitor(options Options) *Monitor {
	return &Monitor{feed: Feed{Filter: options.Filter}, history: options.History, rules: rule.NewWatcher(options.Rules...)}
}

// Only keeps the lines to the traces that go by an id. Call it before Observe.
func (m *Monitor) Only(id string) { m.feed.Trace = id }

// Observe reports what is new in a snapshot. It fails only when ctx ends.
func (m *Monitor) Observe(ctx context.Context, snapshot *model.Snapshot) (Report, error) {
	if m.feed.last == nil {
		return m.begin(ctx, snapshot)
	}
	earlier, changes := m.feed.last, everyChange(m.feed.last.Totals(), snapshot)
	if err := m.feed.Advance(ctx, snapshot, changes.add); err != nil {
		return Report{}, err
	}
	report := m.report(snapshot, changes.list())
	for _, c := range report.Changes {
		if c.spent {
			report.Alerts = m.echoes.see(m.spikes.see(report.Alerts, c.Span), c.Span)
		}
	}
	report.Alerts = m.loops.find(ctx, report.Alerts, snapshot.ChangedSince(earlier))
	breaches, err := m.rules.Observe(ctx, snapshot)
	for i := range breaches {
		report.Alerts = append(report.Alerts, Alert{Kind: Breach, Result: &breaches[i]})
	}
	return report, err
}

// baseline is how much of history tells what is usual.
const baseline = 5000

func (m *Monitor) begin(ctx context.Context, snapshot *model.Snapshot) (Report, error) {
	history := latest{limit: max(m.history, baseline)}
	if m.history == All {
		history = everyChange(model.Totals{}, snapshot)
	}
	if err := m.feed.Advance(ctx, snapshot, history.add); err != nil {
		return Report{}, err
	}
	changes := history.list()
	for _, c := range last(changes, baseline) {
		if c.spent {
			m.spikes.see(nil, c.Span)
		}
	}
	m.loops.oldUpTo = m.feed.newest
	return m.report(snapshot, last(changes, m.history)), m.rules.Skip(ctx, snapshot)
}

func (m *Monitor) report(snapshot *model.Snapshot, changes []Change) Report {
	var landed []model.Handle
	for i := len(changes) - 1; i >= 0 && len(landed) < FeedLength; i-- {
		if changes[i].News == Landed {
			landed = append(landed, changes[i].Span.Handle())
		}
	}
	slices.Reverse(landed)
	m.landed = last(slices.Concat(m.landed, landed), FeedLength) // earlier reports keep theirs
	return Report{Snapshot: snapshot, Changes: changes, Landed: m.landed}
}

// last returns the last n items, or All.
func last[T any](items []T, n int) []T {
	if n == All {
		return items
	}
	return items[max(len(items)-n, 0):]
}
