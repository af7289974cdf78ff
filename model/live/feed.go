package live

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/model/record"
)

// News says what is new about a line of the feed.
type News uint8

// The kinds of news.
const (
	// Landed is a call that has finished, or a span that has failed.
	Landed News = iota
	// Changed means other tokens, another cost or another outcome.
	Changed
	// Relabelled means the same counts under another name, agent or trace, or with another duration.
	Relabelled
	// Withdrawn means that the line's call is counted on other lines.
	Withdrawn
)

// Change is news about one line of the feed. The newest changes of all lines add up to
// the store's finished calls.
type Change struct {
	News        News
	firstTokens bool // the line has tokens for the first time
	// Span is what the line stands for now. If it is Withdrawn, that is the wrapper or
	// repeat that it turned out to be, or the call that its ledger row was matched to.
	Span model.Span

	idOf     model.Handle // the span whose id the line goes by
	trace    record.Symbol
	landedAt int64 // set by latest, to sort by
}

// IDs returns the trace and span id that the line has had since it Landed. They are
// those of Span, unless a ledger row has since been matched or moved.
func (c Change) IDs() (trace, span string) {
	snapshot := c.Span.Trace().Snapshot()
	return snapshot.Text(c.trace), snapshot.IDOf(c.idOf)
}

// Listed reports whether a span has a line in the feed: it is a finished call, or it has
// failed. A call that is known from a ledger row counts as finished, because such rows
// are written afterwards.
func Listed(span model.Span) bool {
	isFinishedCall := span.IsCall() && (!span.Running() || span.Inferred())
	return isFinishedCall || span.Failed()
}

// Feed finds what has changed from one snapshot to the next. Its work is in proportion
// to the traces that changed. It is for one goroutine.
type Feed struct {
	// Filter keeps spans from landing until they meet it. It may be nil.
	Filter *query.Filter
	// Trace, if set, leaves out the traces that do not go by this id.
	Trace string

	last   *model.Snapshot
	newest model.Handle // of all spans seen
	lines  lineTable
	// unstored has the traces of the first snapshot whose lines are not in the table.
	// Most never change, so their lines are worked out again only if they do.
	unstored map[model.TraceKey]struct{}
}

// Advance calls emit with each change since the last snapshot, in no particular order.
// It fails only when ctx ends, and has then seen nothing.
func (f *Feed) Advance(ctx context.Context, snapshot *model.Snapshot, emit func(Change)) error {
	if snapshot == f.last {
		return nil
	}
	changed := slices.Collect(snapshot.ChangedSince(f.last))
	if f.Trace != "" {
		changed = slices.DeleteFunc(changed, func(t model.Trace) bool { return !t.GoesBy(f.Trace) })
	}
	update := feedUpdate{feed: f, emit: emit}
	if f.Filter != nil {
		allowed, err := query.Only(snapshot, changed...).Where(ctx, f.Filter, nil)
		if err != nil {
			return err
		}
		update.allowed = allowed
	}
	// With a filter, working the lines out again would need the filter again, so they are stored.
	if f.last == nil && f.Filter == nil {
		f.leaveUnstored(changed)
	} else {
		f.storeLinesChangedBy(snapshot)
	}
	for _, trace := range changed {
		update.visitTrace(trace)
	}
	update.withdrawStale()
	f.lines.discarding = false
	f.last = snapshot
	return nil
}

func (f *Feed) leaveUnstored(traces []model.Trace) {
	f.lines.discarding = true
	f.unstored = make(map[model.TraceKey]struct{}, len(traces))
	for _, trace := range traces {
		f.unstored[trace.Key()] = struct{}{}
	}
}

// storeLinesChangedBy silently stores the lines, as of the last snapshot, of the
// unstored traces that differ in the next.
func (f *Feed) storeLinesChangedBy(next *model.Snapshot) {
	if len(f.unstored) == 0 {
		return
	}
	replay := feedUpdate{feed: f, emit: func(Change) {}}
	for trace := range f.last.ChangedSince(next) {
		if _, ok := f.unstored[trace.Key()]; ok {
			delete(f.unstored, trace.Key())
			replay.visitTrace(trace)
		}
	}
}

// feedUpdate brings a feed's lines up to date with one snapshot.
type feedUpdate struct {
	feed    *Feed
	allowed *query.Selection // the spans that may land; nil for all
	emit    func(Change)
	stale   []staleLine
}

// staleLine is a line that is to be withdrawn, unless another span takes it over first.
type staleLine struct {
	handle model.Handle
	cause  model.Span // the line's own span, or the call that it was merged into
}

func (u *feedUpdate) visitTrace(trace model.Trace) {
	for span := range trace.Spans() {
		if span.IsRecorded() {
			u.visit(span)
		}
	}
}

func (u *feedUpdate) visit(span model.Span) {
	u.feed.newest = max(u.feed.newest, span.Handle())
	current := u.feed.lines.at(span.Handle())
	u.absorbMerged(span, current)
	switch {
	case u.belongsInFeed(span, current):
		u.refresh(span, current)
	case current.shown:
		u.stale = append(u.stale, staleLine{handle: span.Handle(), cause: span})
	}
}

// absorbMerged keeps one call on one line when other reports of it, such as ledger rows,
// landed before they were merged into span. A call that has no line yet takes over the
// first of theirs; the rest are stale.
func (u *feedUpdate) absorbMerged(span model.Span, current *line) {
	lines := &u.feed.lines
	for _, merged := range span.FilledBy() {
		if !lines.at(merged).counted {
			continue
		}
		if span.IsCall() && !current.landed {
			// The report gets the span's unused id, in case the two are ever parted again.
			lines.swap(span.Handle(), merged)
		} else {
			u.stale = append(u.stale, staleLine{handle: merged, cause: span})
		}
	}
}

// belongsInFeed reports whether a span's line is to be shown. Once a line has landed,
// the filter no longer matters, and it stays even if its call is running again.
func (u *feedUpdate) belongsInFeed(span model.Span, current *line) bool {
	if current.landed {
		return span.IsCall() || Listed(span)
	}
	return Listed(span) && (u.allowed == nil || u.allowed.Has(span))
}

// refresh updates a span's line, and emits a change if it differs.
func (u *feedUpdate) refresh(span model.Span, current *line) {
	was := *current
	now := lineFor(span, was)
	if now == was {
		return
	}
	*current = now
	u.emit(Change{
		News:        now.newsSince(was),
		Span:        span,
		firstTokens: now.hadTokens && !was.hadTokens,
		idOf:        u.feed.lines.idOf(span.Handle()),
		trace:       now.trace,
	})
}

// withdrawStale must come after every visit, because only then is it certain that no
// span has taken a stale line over.
func (u *feedUpdate) withdrawStale() {
	lines := &u.feed.lines
	for _, stale := range u.stale {
		current := lines.at(stale.handle)
		isOwnLine := stale.handle == stale.cause.Handle()
		if current.counted || current.shown && isOwnLine {
			current.shown = false
			current.counted = false
			u.emit(Change{News: Withdrawn, Span: stale.cause, idOf: lines.idOf(stale.handle), trace: current.trace})
		}
	}
}
