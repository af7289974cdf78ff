package rule

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Watcher applies rules to a store as it grows, and reports each breach once. Its work
// is in proportion to the traces that changed. It is for one goroutine.
//
// A limit on every sample, such as max(cost), is breached once by each trace or span
// that passes it. A rule with a window can be breached again once it has held for a
// whole window. Any other rule covers all new data, and can be breached again once it
// has held.
type Watcher struct {
	last  *model.Snapshot
	rules []*watchedRule
}

type watchedRule struct {
	rule    *Rule
	tracker tracker
	samples samplesByTrace // as of the last snapshot
	// droppedParts has what the dropped spans of a trace add to its sample.
	droppedParts map[model.TraceKey]float64
	// isAccountedFor says that the rule has had a sample, or has been reported to lack any.
	isAccountedFor bool
}

type samplesByTrace map[model.TraceKey][]sample

// change is one trace's samples in the last snapshot and in the new one.
type change struct {
	trace         model.TraceKey
	before, after []sample
}

// NewWatcher returns a watcher that has seen nothing.
func NewWatcher(rules ...*Rule) *Watcher {
	w := new(Watcher)
	for _, r := range rules {
		w.rules = append(w.rules, &watchedRule{rule: r, tracker: newTracker(r), samples: samplesByTrace{}})
	}
	return w
}

// Skip takes what is in a snapshot as old data, which raises no alert. Call it with
// what was there before watching began.
func (w *Watcher) Skip(ctx context.Context, snapshot *model.Snapshot) error {
	changesByRule, err := w.advance(ctx, snapshot)
	for i, changes := range changesByRule {
		w.rules[i].tracker.skip(changes)
	}
	return err
}

// Observe returns the breaches since the last snapshot, each with the outcome Broken.
// It fails only when ctx ends, and has then seen nothing.
func (w *Watcher) Observe(ctx context.Context, snapshot *model.Snapshot) ([]Result, error) {
	changesByRule, err := w.advance(ctx, snapshot)
	var results []Result
	for i, changes := range changesByRule {
		watched := w.rules[i]
		for _, b := range watched.tracker.observe(changes, watched.samples) {
			if result := watched.rule.judge(snapshot, b.samples, b.windowEnd); result.Outcome == Broken {
				results = append(results, result)
			}
		}
	}
	return results, err
}

// Idle returns, once each, the rules about a score or an attribute that the traces so far
// lack. Its key may be misspelt, and the rule would then never raise an alert.
func (w *Watcher) Idle() []Result {
	if w.last == nil || w.last.Len() == 0 {
		return nil
	}
	var results []Result
	for _, watched := range w.rules {
		metric := watched.rule.metric
		isCustom := metric != nil && !metric.IsBuiltIn()
		if isCustom && !watched.isAccountedFor && len(watched.samples) == 0 {
			results = append(results, watched.rule.unmeasured("Nothing has "+metric.Name+" so far."))
		}
		watched.isAccountedFor = true
	}
	return results
}

// advance moves on to a snapshot, and returns what changed for each rule. If it fails,
// it leaves the watcher as it was.
func (w *Watcher) advance(ctx context.Context, snapshot *model.Snapshot) ([][]change, error) {
	if len(w.rules) == 0 || snapshot == w.last {
		return nil, nil
	}
	changedTraces := slices.Collect(snapshot.ChangedSince(w.last))
	changed := query.Only(snapshot, changedTraces...)
	gone := goneTraces(w.last, snapshot, changedTraces)
	changesByRule := make([][]change, len(w.rules))
	for i, watched := range w.rules {
		selection, err := changed.Where(ctx, watched.rule.where, nil)
		if err != nil {
			return nil, err
		}
		applied, _ := watched.rule.read(ctx, selection)
		changesByRule[i] = watched.changes(applied, selection, gone)
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for i, watched := range w.rules {
		watched.samples.apply(changesByRule[i])
	}
	w.last = snapshot
	return changesByRule, nil
}

// goneTraces lists the traces of last that next has withdrawn, or joined to another. Last may be nil.
func goneTraces(last, next *model.Snapshot, changed []model.Trace) []model.TraceKey {
	if last == nil {
		return nil
	}
	// Knowing how many are gone lets the search stop early, and mostly not start.
	count := last.Len() - next.Len()
	for _, trace := range changed {
		if !hasTrace(last, trace.Key()) {
			count++
		}
	}
	var gone []model.TraceKey
	for i := 0; i < last.Len() && len(gone) < count; i++ {
		if key := last.Trace(i).Key(); !hasTrace(next, key) {
			gone = append(gone, key)
		}
	}
	return gone
}

// hasTrace reports whether a snapshot has the trace in its own right, not as part of another.
func hasTrace(snapshot *model.Snapshot, key model.TraceKey) bool {
	trace, ok := snapshot.TraceByKey(key)
	return ok && trace.Key() == key
}

// changes measures the changed traces by the rule as it applies to them.
func (w *watchedRule) changes(applied *Rule, changed *query.Selection, gone []model.TraceKey) []change {
	var changes []change
	for _, key := range gone {
		changes = append(changes, change{trace: key, before: w.samples[key]})
	}
	for matches := range changed.EveryTrace() {
		key := matches.Trace().Key()
		changes = append(changes, change{trace: key, before: w.samples[key], after: w.measure(applied, matches)})
	}
	return changes
}

func (w *watchedRule) measure(applied *Rule, matches query.Matches) []sample {
	// A trace that is still running has not yet fallen short of a lower limit.
	mayStillRise := !w.rule.isCeiling() && w.rule.SampleKind() == perTrace && matches.Trace().Running()
	if mayStillRise {
		return nil
	}
	var samples []sample
	if matches.Any() {
		samples = applied.appendSamples(nil, matches)
	}
	if part, hasLostSpans := w.droppedParts[matches.Trace().Key()]; hasLostSpans {
		samples = w.withDroppedPart(samples, matches.Trace(), part)
	}
	if _, windowed := w.tracker.(*windowTracker); windowed {
		return inTimeOrder(samples)
	}
	return samples
}

func (s samplesByTrace) apply(changes []change) {
	for _, c := range changes {
		if len(c.after) == 0 {
			delete(s, c.trace)
		} else {
			s[c.trace] = c.after
		}
	}
}
