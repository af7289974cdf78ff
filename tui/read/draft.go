package read

import (
	"context"
	"maps"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/conversation"
	"github.com/tracewalk/tracewalk/model/query"
	"github.com/tracewalk/tracewalk/tui/view"
)

// scene is what a page shows. A copy shares nothing that changes.
type scene struct {
	*transcript
	snapshot *model.Snapshot // the newest that the transcript is known to be right for
	folds    folds
	search   search
	filter   *query.Filter // the one that search has taken account of
}

// folds says which messages are whole. The others are in their short form.
type folds struct {
	allOpen bool
	chosen  map[uint64]bool // by an entry's Key, where the user or a jump has decided
}

func (f folds) isOpen(e *conversation.Entry) bool {
	if open, ok := f.chosen[e.Key]; ok {
		return open
	}
	return f.allOpen
}

// with returns the folds with some messages opened or closed.
func (f folds) with(open bool, entries ...*conversation.Entry) folds {
	chosen := map[uint64]bool{}
	maps.Copy(chosen, f.chosen)
	for _, e := range entries {
		chosen[e.Key] = open
	}
	return folds{allOpen: f.allOpen, chosen: chosen}
}

// draft is a scene while it is changed, off the UI thread.
type draft struct {
	scene
	// These are copies of what the view had when the change was asked for.
	source       *source
	newest       *model.Snapshot
	newestFilter *query.Filter
	watch        model.Watch
	look         look
	loaded       bool
	earlier      *page // may be nil

	// These are the result.
	page   *page          // nil if there is no conversation
	trace  model.TraceKey // of the conversation: the one that was asked for, or else the cursor's
	place  *bookmark      // to go back to first; may be nil
	entry  int            // for the cursor, or none to leave it
	isLive bool           // it was opened on a trace that may go on
	says   string
}

func newDraft(env *view.Env, source *source, earlier *page, trace model.TraceKey) *draft {
	d := &draft{
		source: source, newest: env.Snapshot, newestFilter: env.Filter, watch: env.Watch(), loaded: env.Loaded, look: lookOf(env),
		earlier: earlier, trace: trace, entry: none,
	}
	if earlier != nil {
		d.scene = earlier.scene
	}
	return d
}

// finish lays the scene out.
func (d *draft) finish(ctx context.Context) {
	if d.transcript == nil || ctx.Err() != nil {
		return
	}
	if d.filter != d.newestFilter {
		d.useFilter()
	}
	d.page = layOut(ctx, d.scene, d.look, d.earlier)
}

// useFilter searches for the words of the newest filter, or ends the search for those of an earlier one.
func (d *draft) useFilter() {
	d.filter = d.newestFilter
	if words := d.filter.Words(); len(words) > 0 || d.search.isFilter {
		d.search = filterSearch(d.transcript, words)
	}
}

// read makes the conversation of a trace the scene's.
func (d *draft) read(ctx context.Context, trace model.Trace) {
	d.snapshot = d.newest
	d.trace = trace.Key()
	traces := conversation.Around(trace)
	if d.transcript != nil && d.readErr == nil && slices.EqualFunc(d.Traces, traces, model.Trace.Same) {
		return
	}
	goesOn := d.transcript != nil && d.turns[trace.Key()] != nil
	d.transcript = d.source.read(ctx, traces, d.transcript)
	if !goesOn && d.search.trail != nil {
		d.search = search{}
	}
	d.search = d.search.again(d.transcript)
}

// reread brings the conversation up to date. One that was dropped from memory stays as it was.
func (d *draft) reread(ctx context.Context, key model.TraceKey) {
	d.snapshot = d.newest
	if trace, ok := d.newest.TraceByKey(key); ok {
		d.read(ctx, trace)
	}
}

// open reads the conversation of a target, and chooses the message for the cursor.
func (d *draft) open(ctx context.Context, target view.OpenRead) {
	trace, span, hasSpan := d.find(target)
	d.read(ctx, trace)
	if len(d.newestFilter.Words()) > 0 {
		d.useFilter()
	}
	if len(d.Entries) == 0 {
		return
	}
	if entry, ok := d.byKey[target.Entry]; ok {
		d.goTo(entry)
		return
	}
	entry := d.places.Outcome(trace)
	within := d.places.In(trace)
	if hasSpan {
		entry = d.places.Of(span)
		within = d.EntriesOf(span)
	}
	if hit, ok := d.search.hitFor(entry, within); ok && d.search.isFilter {
		d.goToMatch(hit)
		return
	}
	d.goTo(entry)
	if !hasSpan {
		d.openAnswer(trace)
	}
}

// find returns a target's trace and span. If those are unset or gone, it returns the oldest trace.
func (d *draft) find(target view.OpenRead) (trace model.Trace, span model.Span, hasSpan bool) {
	if target.Span != 0 {
		if span, ok := d.newest.Locate(target.Span); ok {
			return span.Trace(), span, true
		}
		d.says = "That span is no longer in memory."
	}
	trace, _ = view.TraceOrOldest(d.newest, target.Trace)
	return trace, span, false
}

// openAnswer shows the cursor's message whole if it is the answer, and notes whether there may be more to come.
func (d *draft) openAnswer(trace model.Trace) {
	isLast := trace.Key() == d.Traces[len(d.Traces)-1].Key()
	e := &d.Entries[d.entry]
	isAnswer := e.Role == conversation.Assistant
	d.isLive = isLast && !isAnswer && d.turns[trace.Key()].analysis.MayGoOn(d.watch)
	if isAnswer && len(e.Text) <= previewBytes {
		d.folds = d.folds.with(true, e)
	}
}

// goTo sends the cursor to an entry, and unfolds the sub-agents that it is in.
func (d *draft) goTo(entry int) {
	d.entry = entry
	var calls []*conversation.Entry
	for call := d.Entries[entry].Parent; call != none; call = d.Entries[call].Parent {
		calls = append(calls, &d.Entries[call])
	}
	d.folds = d.folds.with(true, calls...)
}

// goToMatch is goTo for an entry that has what is searched for. It unfolds one whose short
// form may leave the match out.
func (d *draft) goToMatch(entry int) {
	d.goTo(entry)
	if e := &d.Entries[entry]; !takesOneLine(e.Role) {
		d.folds = d.folds.with(true, e)
	}
}
