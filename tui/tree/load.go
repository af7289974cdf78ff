package tree

import (
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/tui/view"
)

// open loads what the user asked for. Further keys wait for it.
func (v *View) open(r request) {
	v.load(r)
	v.opening = true
}

// applyFilter loads the trace for the Env's filter, unless that is under way.
func (v *View) applyFilter() {
	if v.search.IsFor(v.env) {
		return
	}
	warn := func() {
		// With more traces than one, the warning is for the Traces view to give.
		if warning := view.SearchWarning(v.shown.selection); warning != "" && v.env.Snapshot.Len() == 1 {
			v.env.Say(warning)
		}
	}
	v.load(request{findTrace: traceByKey(v.shown.key()), findSpan: firstMatch, whenShown: warn})
	v.search = view.NewSearch(v.env)
}

// catchUp brings the trace up to date with the newest snapshot.
func (v *View) catchUp() {
	shown := v.shown
	newest, present := v.env.Snapshot.TraceByKey(shown.key())
	r := request{findTrace: traceByKey(shown.key()), keepVisible: shown.currentSpan().Handle(), throttled: true}
	switch {
	case v.following:
		r.findTrace = newestTrace
		r.findSpan = newestSpan
	case !present, newest.Same(shown.trace): // a trace that was dropped from memory stays on screen
		shown.snapshot = v.env.Snapshot
		if shown.partial && v.env.Loaded {
			shown.partial = false
			v.findLoops()
		}
		return
	case !v.env.Loaded && !grewEnough(shown.trace, newest):
		return
	case newest.Key() != shown.key(): // it has turned out to be a sub-agent of another trace
		r.findSpan = spanByHandle(r.keepVisible)
	case shown.partial && !v.userActed:
		r.findSpan = firstMatchOrRoot
		r.startOver = true
		r.throttled = !v.env.Loaded
	}
	v.load(r)
}

// grewEnough reports whether a trace that is still loading is worth preparing again. A
// large one must have grown several times over, so that the work in all stays linear.
func grewEnough(before, after model.Trace) bool {
	const factor = 4
	return before.Len() <= smallTrace || after.Len() >= factor*before.Len()
}

// load prepares a trace in the background and then shows it. It replaces any earlier request.
func (v *View) load(r request) {
	in := inputs{
		snapshot: v.env.Snapshot,
		filter:   v.env.Filter,
		order:    v.order,
		choice:   v.choice,
		recall:   &v.env.Recall,
		analysed: v.env.Analysed,
		earlier:  map[model.TraceKey]*prepared{},
	}
	if v.choice == automatic && v.userActed {
		in.choice = asBefore
	}
	if !r.startOver {
		for _, past := range v.visits {
			in.earlier[past.key()] = past.prepared
		}
	}
	partial := !v.env.Loaded
	start := v.loading.Start
	if r.throttled {
		start = v.loading.Repeat
	}
	v.stopWaiting()
	work := func(ctx context.Context) *prepared { return r.prepare(ctx, in) }
	start(v.env, work, func(result *prepared) {
		v.stopWaiting()
		if v.env.Open != v {
			return
		}
		switch {
		case result != nil:
			v.show(&visit{prepared: result, snapshot: in.snapshot, partial: partial})
			if r.whenShown != nil {
				r.whenShown()
			}
		case r.notFound != "":
			v.env.Say(r.notFound)
		}
		v.Refresh()
	})
}

func (v *View) stopWaiting() {
	v.opening = false
	v.search = nil
}

// show gives a visit the outline that its trace last had, and puts it on screen.
func (v *View) show(next *visit) {
	last := v.takeOutline(next.key())
	switch {
	case last != nil && last.hierarchy == next.spans:
		next.outline = last
	case last != nil && next.newPositions != nil:
		next.outline = last.carriedOver(next.spans, next.newPositions)
		next.newPositions = nil // it is as long as the trace, and needed only once
	default:
		next.outline = newOutline(next.spans)
	}
	v.visits = view.AppendBounded(v.visits, next, visitsKept)
	v.shown = next
	v.env.Trace = next.key()
	if rows := v.sizes().rows; rows > 0 {
		next.height = rows
	}
	if next.cursorPosition != none {
		next.goTo(next.nodeAt[next.cursorPosition])
	}
	v.findLoops()
}

// takeOutline removes the last visit to a trace and returns its outline, or nil.
func (v *View) takeOutline(key model.TraceKey) *outline {
	i := slices.IndexFunc(v.visits, func(past *visit) bool { return past.key() == key })
	if i < 0 {
		return nil
	}
	last := v.visits[i].outline
	v.visits = slices.Delete(v.visits, i, i+1)
	return last
}

// findLoops completes the analysis of a large trace, which takes a pass over its input.
func (v *View) findLoops() {
	before := v.shown.analysis
	if !before.NeedsDetails() || v.shown.partial {
		v.findingLoops.Cancel()
		return
	}
	complete := func(ctx context.Context) *analysis.Analysis {
		after, _ := before.WithDetails(ctx) // the detail pane reports what cannot be read
		return after
	}
	v.findingLoops.Start(v.env, complete, func(after *analysis.Analysis) {
		if v.shown.analysis != before {
			return
		}
		completed := *v.shown.prepared // a copy, as a request may be reading the original
		completed.analysis = after
		v.shown.prepared = &completed
		v.sync()
	})
}
