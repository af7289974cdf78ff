package rule

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
)

// Watcher applies rules to a store as it grows, and reports each breach once. Its
// work follows the traces that changed. It is for one goroutine.
//
// A limit on every item, such as max(cost), is breached once by each trace or span
// that passes it. A rule with a window is breached again once it has held for a whole
// window. Any other rule runs over all new data, and is breached again once it has held.
type Watcher struct {
	last    *model.Snapshot
	watches []*watch
}

// NewWatcher returns a watcher that has seen nothing.
func NewWatcher(rules ...*Rule) *Watcher {
	w := new(Watcher)
	for _, r := range rules {
		var state tracker = &totalTracker{rule: r, old: map[itemID]float64{}}
		if r.form == ranked && (r.percent == 100 && r.isCeiling() || r.percent == 0 && !r.isCeiling()) {
			state = &itemTracker{rule: r, told: map[itemID]bool{}}
		} else if r.window > 0 {
			state = &windowTracker{rule: r, ignored: map[itemID]item{}}
		}
		w.watches = append(w.watches, &watch{r, state, map[model.TraceKey][]item{}})
	}
	return w
}

// Skip takes what is in a snapshot as old data, which raises no alert. Call it with
// what was there before watching began.
func (w *Watcher) Skip(ctx context.Context, snapshot *model.Snapshot) error {
	changes, err := w.advance(ctx, snapshot)
	for i := range changes {
		w.watches[i].tracker.skip(changes[i])
	}
	return err
}

// Observe returns the breaches that came since the last snapshot, each with the
// outcome Broken. It fails only when ctx ends, and has then seen nothing.
func (w *Watcher) Observe(ctx context.Context, snapshot *model.Snapshot) ([]Result, error) {
	changes, err := w.advance(ctx, snapshot)
	var breaches []Result
	for i, watch := range w.watches[:len(changes)] {
		for _, b := range watch.tracker.observe(changes[i], watch.items) {
			if result := watch.rule.judge(snapshot, b.items, b.end); result.Outcome == Broken {
				breaches = append(breaches, result)
			}
		}
	}
	return breaches, err
}

type watch struct {
	rule    *Rule
	tracker tracker
	items   map[model.TraceKey][]item
}

// change is one trace's items, before and after.
type change struct {
	trace         model.TraceKey
	before, after []item
}

// A tracker remembers which breaches of one rule have been told.
type tracker interface {
	skip(changes []change)
	// observe returns the items of each new breach. All has every trace's items.
	observe(changes []change, all map[model.TraceKey][]item) []window
}

// advance returns, for each watch, what changed.
func (w *Watcher) advance(ctx context.Context, snapshot *model.Snapshot) ([][]change, error) {
	if len(w.watches) == 0 || snapshot == w.last {
		return nil, nil
	}
	changed := query.Only(snapshot, slices.Collect(snapshot.ChangedSince(w.last))...)
	gone := w.gone(changed)
	changes := make([][]change, len(w.watches))
	for i, watch := range w.watches {
		selection, err := changed.Where(ctx, watch.rule.where, nil)
		if err != nil {
			return nil, err
		}
		for _, key := range gone {
			changes[i] = append(changes[i], change{trace: key, before: watch.items[key]})
		}
		for matches := range selection.EveryTrace() {
			trace := matches.Trace()
			changes[i] = append(changes[i], change{trace.Key(), watch.items[trace.Key()], watch.measure(matches)})
		}
	}
	for i, watch := range w.watches {
		for _, c := range changes[i] {
			if watch.items[c.trace] = c.after; len(c.after) == 0 {
				delete(watch.items, c.trace)
			}
		}
	}
	w.last = snapshot
	return changes, nil
}

// gone lists the traces that were dropped, or became part of another.
func (w *Watcher) gone(changed *query.Selection) (keys []model.TraceKey) {
	if w.last == nil {
		return nil
	}
	isIn := func(snapshot *model.Snapshot, trace model.Trace) bool {
		same, ok := snapshot.TraceByKey(trace.Key())
		return ok && same.Key() == trace.Key()
	}
	missing := w.last.Len() - changed.Snapshot().Len()
	for matches := range changed.EveryTrace() {
		trace := matches.Trace()
		missing += int(one(!isIn(w.last, trace)))
	}
	for i := 0; i < w.last.Len() && len(keys) < missing; i++ {
		if trace := w.last.Trace(i); !isIn(changed.Snapshot(), trace) {
			keys = append(keys, trace.Key())
		}
	}
	return keys
}

func (w *watch) measure(matches query.Matches) []item {
	// A trace that is still growing has not yet fallen short.
	if !matches.Any() || !w.rule.isCeiling() && w.rule.Measures() == "trace" && matches.Trace().Running() {
		return nil
	}
	items := w.rule.appendItems(nil, matches)
	if _, windowed := w.tracker.(*windowTracker); windowed {
		return timed(items)
	}
	return items
}

// identity stays the same when a span moves to another trace.
func (it item) identity() itemID {
	if it.span != 0 {
		return itemID{span: it.span}
	}
	return it.itemID
}

// itemTracker is for a limit that every item must keep.
type itemTracker struct {
	rule *Rule
	told map[itemID]bool
}

func (t *itemTracker) skip(changes []change) { t.observe(changes, nil) }

func (t *itemTracker) observe(changes []change, _ map[model.TraceKey][]item) (breaches []window) {
	for _, c := range changes {
		for i, it := range c.after {
			if !t.rule.allows(it.value) && !t.told[it.identity()] {
				t.told[it.identity()], breaches = true, append(breaches, window{items: c.after[i : i+1]})
			}
		}
	}
	return breaches
}

// totalTracker is for a rule over all that is new.
type totalTracker struct {
	rule   *Rule
	old    map[itemID]float64 // an item is new unless it has this value
	tally  tally
	broken bool
}

func (t *totalTracker) skip(changes []change) {
	for _, c := range changes {
		t.tally.add(t.rule, -1, t.fresh(nil, c.before)...)
		for _, it := range c.after {
			t.old[it.identity()] = it.value
		}
	}
}

func (t *totalTracker) fresh(into, items []item) []item {
	for _, it := range items {
		if value, ok := t.old[it.identity()]; !ok || value != it.value {
			into = append(into, it)
		}
	}
	return into
}

func (t *totalTracker) observe(changes []change, all map[model.TraceKey][]item) []window {
	var items []item
	for _, c := range changes {
		items = t.fresh(items[:0], c.before)
		t.tally.add(t.rule, -1, items...)
		items = t.fresh(items[:0], c.after)
		t.tally.add(t.rule, 1, items...)
	}
	was := t.broken
	if t.broken = !t.tally.holds(t.rule); was || !t.broken {
		return nil
	}
	items = items[:0]
	for _, ofTrace := range all {
		items = t.fresh(items, ofTrace)
	}
	slices.SortFunc(items, inOrder)
	return []window{{items: items}}
}
