package tree

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/tui/view"
)

// These functions say where a request goes. They run off the UI thread, and may take time.
type (
	// A traceFinder finds the trace to show.
	traceFinder func(context.Context, *model.Snapshot) (model.Trace, bool)
	// A traceSearch returns the index of the first of some traces that it wants, or -1.
	traceSearch func(context.Context, []model.Trace) int
	// A spanFinder finds the span for the cursor. It may use all of a prepared trace but its spans.
	spanFinder func(*prepared) (model.Span, bool)
)

// traceByKey finds a trace. If the key is zero or its trace is gone, it finds the oldest.
func traceByKey(key model.TraceKey) traceFinder {
	return func(_ context.Context, snapshot *model.Snapshot) (model.Trace, bool) {
		return view.TraceOrOldest(snapshot, key)
	}
}

func traceOfSpan(handle model.Handle) traceFinder {
	return func(_ context.Context, snapshot *model.Snapshot) (model.Trace, bool) {
		span, ok := snapshot.Locate(handle)
		return span.Trace(), ok
	}
}

// nearestTrace finds the nearest trace that search wants, later or earlier than the one with a key.
func nearestTrace(key model.TraceKey, later bool, search traceSearch) traceFinder {
	return func(ctx context.Context, snapshot *model.Snapshot) (model.Trace, bool) {
		traces := snapshot.ByTime()
		if !later {
			slices.Reverse(traces)
		}
		from, _ := snapshot.TraceByKey(key) // if it is gone, all traces are searched
		candidates := traces[slices.IndexFunc(traces, from.Same)+1:]
		if i := search(ctx, candidates); i >= 0 {
			return candidates[i], true
		}
		return model.Trace{}, false
	}
}

// anyTrace is the traceSearch that wants every trace.
func anyTrace(_ context.Context, traces []model.Trace) int {
	if len(traces) == 0 {
		return -1
	}
	return 0
}

func newestTrace(_ context.Context, snapshot *model.Snapshot) (model.Trace, bool) {
	return snapshot.Newest()
}

func newestSpan(p *prepared) (model.Span, bool) {
	newest := p.trace.Root()
	for span := range p.trace.Spans() {
		isDrawn := !p.stepsOnly || p.steps.Has(span.Position())
		if isDrawn && span.Time() >= newest.Time() {
			newest = span
		}
	}
	return newest, true
}

func spanByHandle(handle model.Handle) spanFinder {
	return func(p *prepared) (model.Span, bool) {
		position := p.trace.Locate(handle)[0]
		return p.trace.Span(position), position >= 0
	}
}

// nearestDrawn finds a span or, if only steps are drawn and it is none, the nearest step.
func nearestDrawn(handle model.Handle) spanFinder {
	return func(p *prepared) (model.Span, bool) {
		span, ok := spanByHandle(handle)(p)
		if ok && p.stepsOnly && p.filter == nil {
			span = p.trace.Span(p.steps.Nearest(span.Position()))
		}
		return span, ok
	}
}

// firstMatch finds the first span that the filter selects. Without a filter it finds nothing.
func firstMatch(p *prepared) (model.Span, bool) {
	position, ok := p.selection.In(p.trace).Next(-1)
	return p.trace.Span(position), ok && p.filter != nil
}

// lastMatch finds the last span that the filter selects. Without a filter it finds nothing.
func lastMatch(p *prepared) (model.Span, bool) {
	position, ok := p.selection.In(p.trace).Previous(p.trace.Len())
	return p.trace.Span(position), ok && p.filter != nil
}

func firstMatchOrRoot(p *prepared) (model.Span, bool) {
	if span, ok := firstMatch(p); ok {
		return span, true
	}
	return p.trace.Span(0), true
}

func firstProblem(p *prepared) (model.Span, bool) { return p.analysis.Problem(0) }

func lastProblem(p *prepared) (model.Span, bool) {
	return p.analysis.Problem(p.analysis.Problems() - 1)
}
