package tree

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/query"
)

// smallTrace is the most spans for which loops are looked for before a trace is shown.
// For a larger one, findLoops does that afterwards.
const smallTrace = 5000

// request says what to show next.
type request struct {
	findTrace traceFinder
	findSpan  spanFinder // if it is nil or finds nothing, the cursor stays
	// keepVisible is a span to draw even if the filter does not select it, or it is no step.
	keepVisible model.Handle
	// throttled marks a request for new data, which nobody waits for.
	throttled bool
	// startOver forgets the folds and the cursor that the trace had.
	startOver bool

	whenShown func() // runs on the UI thread once the trace is on screen; may be nil
	notFound  string // is said if there is no such trace; may be empty
}

// inputs is a copy of what a request needs from the view, for use off the UI thread.
type inputs struct {
	snapshot *model.Snapshot
	filter   *query.Filter
	order    order
	choice   spanChoice
	recall   *query.FilterCache
	analysed *analysis.Analysis           // by another view; may be nil
	earlier  map[model.TraceKey]*prepared // work to build on
}

// prepared is everything that takes time to work out about a trace. Later requests read
// its trace, filter, order, analysis, steps and spans off the UI thread, so those never change.
type prepared struct {
	trace     model.Trace
	filter    *query.Filter
	order     order
	analysis  *analysis.Analysis
	selection *query.Selection
	steps     *analysis.Steps
	stepsOnly bool // the spans that only pass work on are left out
	spans     *hierarchy

	cursorPosition int32   // of the span that findSpan found, or none
	newPositions   []int32 // of each span of the earlier version of the trace; may be nil
}

// prepare does the work of a request. It returns nil if there is no such trace, or if ctx ends first.
func (r request) prepare(ctx context.Context, in inputs) *prepared {
	trace, ok := r.findTrace(ctx, in.snapshot)
	if !ok {
		return nil
	}
	p := &prepared{trace: trace, filter: in.filter, order: in.order, cursorPosition: none}
	p.analysis = in.analysisOf(trace)
	if trace.Len() <= smallTrace {
		p.analysis, _ = p.analysis.WithDetails(ctx) // the detail pane reports what cannot be read
	}
	p.selection, _ = in.recall.Where(ctx, query.Only(in.snapshot, trace), in.filter) // fails only if ctx ends
	if ctx.Err() != nil {
		return nil
	}
	earlier := in.earlier[trace.Key()]
	if earlier != nil && earlier.trace.Same(trace) {
		p.steps = earlier.steps
	} else {
		p.steps = p.analysis.Steps()
	}
	p.stepsOnly = in.choice.hides(p.steps, earlier)
	if r.findSpan != nil {
		if span, ok := r.findSpan(p); ok {
			p.cursorPosition = int32(span.Position())
		}
	}

	keep := r.spanToKeep(p)
	if earlier != nil && earlier.hasSameSpansAs(p, keep) {
		p.spans = earlier.spans
		return p
	}
	matches := p.selection.In(trace)
	isSkipped := func(position int) bool {
		isMatch := in.filter != nil && matches.Has(position)
		return p.stepsOnly && !p.steps.Has(position) && !isMatch
	}
	p.spans = newHierarchy(matches, keep, in.order, isSkipped)
	if in.filter != nil {
		p.spans.markMatches(matches)
	}
	if earlier != nil {
		p.newPositions = trace.PositionsOf(earlier.trace)
	}
	return p
}

// analysisOf analyses a trace, unless this view or another has already done so.
func (in inputs) analysisOf(trace model.Trace) *analysis.Analysis {
	if earlier := in.earlier[trace.Key()]; earlier != nil && earlier.trace.Same(trace) {
		return earlier.analysis
	}
	if in.analysed != nil && in.analysed.Trace().Same(trace) {
		return in.analysed
	}
	return analysis.Analyse(trace)
}

// hasSameSpansAs reports whether next, with a span to keep, would draw the same spans in the same order.
func (p *prepared) hasSameSpansAs(next *prepared, keep model.Span) bool {
	if p.filter != nil || next.filter != nil || p.stepsOnly != next.stepsOnly {
		return false
	}
	hasOnlySteps := len(p.spans.nodes) == p.trace.Len()-p.steps.Hidden()
	if p.stepsOnly && (!hasOnlySteps || !next.steps.Has(keep.Position())) {
		return false
	}
	return p.order == next.order && p.trace.Same(next.trace)
}

// spanToKeep is the span that shows whatever else is left out, so that the cursor has a row.
func (r request) spanToKeep(p *prepared) model.Span {
	position := int(p.cursorPosition)
	hidesSome := p.filter != nil || p.stepsOnly
	if position == none && r.keepVisible != 0 && hidesSome {
		position = p.trace.Locate(r.keepVisible)[0]
	}
	return p.trace.Span(max(position, 0))
}
