package tree

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
)

// Up to this many spans, loops are looked for before a trace is shown rather than after.
const smallTrace = 5000

type (
	// A finder picks a trace. It may take time.
	finder func(context.Context, *model.Snapshot) (model.Trace, bool)
	// A picker returns the index of the first trace that it wants, or -1.
	picker func(context.Context, []model.Trace) int
	// An aimer picks the span for the cursor.
	aimer func(*loaded) (model.Span, bool)
)

// request is what to show next. It holds copies, as it is used off the UI thread.
type request struct {
	snapshot *model.Snapshot
	filter   *query.Filter
	order    order
	known    map[model.TraceKey]*loaded // earlier work, to build on
	recall   *query.Recall
	analysed *analysis.Analysis // by another view; may be nil

	find finder
	aim  aimer // if it is nil or fails, the cursor stays
	// keep is a span that stays in view although the filter does not select it.
	keep model.Handle
	// routine marks an update for new data, which nobody waits for.
	routine bool
	// afresh starts again from the root, with nothing folded.
	afresh bool
}

// loaded is everything that takes time to work out about a trace. It never changes.
type loaded struct {
	trace    model.Trace
	filter   *query.Filter
	order    order
	analysis *analysis.Analysis
	selected *query.Selection
	laidOut  *shape

	target int32   // the position that aim picked, or none
	moved  []int32 // where the spans of the request's known trace are now
}

// load returns nil if there is no such trace, or the work was cancelled.
func (r request) load(ctx context.Context) *loaded {
	trace, ok := r.find(ctx, r.snapshot)
	if !ok {
		return nil
	}
	l := &loaded{trace: trace, filter: r.filter, order: r.order, target: none}
	old := r.known[trace.Key()]
	same := old != nil && old.trace.Same(trace)
	switch {
	case same:
		l.analysis = old.analysis
	case r.analysed != nil && r.analysed.Trace().Same(trace):
		l.analysis = r.analysed
	default:
		l.analysis = analysis.Analyse(trace)
	}
	if trace.Len() <= smallTrace {
		l.analysis, _ = l.analysis.WithDetails(ctx) // the detail pane reports what cannot be read
	}
	if l.selected, _ = r.recall.Where(ctx, query.Only(r.snapshot, trace), r.filter); ctx.Err() != nil {
		return nil
	}
	if r.aim != nil {
		if span, ok := r.aim(l); ok {
			l.target = int32(span.Position())
		}
	}
	if same && r.filter == nil && old.filter == nil && old.order == r.order {
		l.laidOut = old.laidOut
		return l
	}
	l.laidOut = newShape(l.selected.In(trace), r.kept(l), r.order)
	if r.filter != nil {
		l.laidOut.markMatches(l.selected.In(trace))
	}
	if old != nil {
		l.moved = trace.PositionsOf(old.trace)
	}
	return l
}

// kept is the span that shows whatever the filter says, so that the cursor has a row.
func (r request) kept(l *loaded) model.Span {
	position := int(l.target)
	if position == none && r.keep != 0 && r.filter != nil {
		position = l.trace.Locate(r.keep)[0]
	}
	return l.trace.Span(max(position, 0))
}

// byKey finds a trace, or with the zero key the oldest.
func byKey(key model.TraceKey) finder {
	return func(_ context.Context, snapshot *model.Snapshot) (model.Trace, bool) {
		if trace, ok := snapshot.TraceByKey(key); ok && key != 0 {
			return trace, true
		}
		if snapshot.Len() == 0 {
			return model.Trace{}, false
		}
		return snapshot.ByTime()[0], true
	}
}

// neighbour finds the nearest trace after one in time, or before it, that wanted picks from those.
func neighbour(key model.TraceKey, forward bool, wanted picker) finder {
	return func(ctx context.Context, snapshot *model.Snapshot) (model.Trace, bool) {
		traces := snapshot.ByTime()
		if !forward {
			slices.Reverse(traces)
		}
		from, _ := snapshot.TraceByKey(key)
		traces = traces[slices.IndexFunc(traces, from.Same)+1:]
		if i := wanted(ctx, traces); i >= 0 {
			return traces[i], true
		}
		return model.Trace{}, false
	}
}

func newestTrace(_ context.Context, snapshot *model.Snapshot) (newest model.Trace, ok bool) {
	for trace := range snapshot.Traces() {
		if !ok || trace.End() >= newest.End() {
			newest, ok = trace, true
		}
	}
	return newest, ok
}

func newestSpan(l *loaded) (model.Span, bool) {
	newest := l.trace.Root()
	for span := range l.trace.Spans() {
		if span.Time() >= newest.Time() {
			newest = span
		}
	}
	return newest, true
}

func spanOf(handle model.Handle) aimer {
	return func(l *loaded) (model.Span, bool) {
		position := l.trace.Locate(handle)[0]
		return l.trace.Span(position), position >= 0
	}
}

// endMatch picks the first match in the trace, or the last.
func endMatch(first bool) aimer {
	return func(l *loaded) (model.Span, bool) {
		matches := l.selected.In(l.trace)
		position, ok := matches.Next(-1)
		if !first {
			position, ok = matches.Previous(l.trace.Len())
		}
		return l.trace.Span(position), ok && l.filter != nil
	}
}

// firstSpan picks where the cursor starts: on the first match, or else the root.
func firstSpan(l *loaded) (model.Span, bool) {
	position, _ := l.selected.In(l.trace).Next(-1)
	return l.trace.Span(position % l.trace.Len()), true
}
