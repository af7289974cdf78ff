// Package tree is the explorer's Tree view: one trace, its verdict and its waterfall.
//
// Whatever takes time in proportion to the trace is done off the UI thread. A request
// (request.go) names a trace and a span for the cursor (targets.go), and its result is
// a prepared trace: the analysis, and a hierarchy of the spans to draw (hierarchy.go,
// order.go). The user's folds, zoom and cursor are an outline over that hierarchy
// (outline.go), which is carried over when new data or a new filter replaces it. A
// prepared trace with its outline is a visit.
//
// load.go decides when to make a request. keys.go and jump.go take the user's input.
// spanchoice.go decides whether only steps are drawn. excerpts.go reads the words around a
// search's phrase, tools.go the tools' arguments, and costs.go what their results cost.
// render.go divides the screen, and rows.go, label.go and columns.go draw the spans.
package tree

import (
	"context"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/tui/detail"
	"github.com/tracewalk/tracewalk/tui/view"
)

// visitsKept is how many traces have their folds and cursor remembered.
const visitsKept = 32

// visit is a trace as it is shown, or as it was last shown.
type visit struct {
	*prepared
	*outline
	snapshot *model.Snapshot // the newest that it is known to be right for
	partial  bool            // the input was still being read
}

func (v *visit) key() model.TraceKey { return v.trace.Key() }

// focus is the pane that movement keys go to.
type focus int

const (
	onTree focus = iota
	onDetail
	onDetailAlone // the detail pane fills the view
)

// View is the Tree view.
type View struct {
	env    *view.Env
	shown  *visit   // nil until a trace has loaded
	visits []*visit // the latest last, which is shown
	pane   *detail.Pane

	order     order      // as last asked for
	choice    spanChoice // as last asked for
	focus     focus
	userActed bool // so the cursor no longer returns to the root as the input loads
	following bool // the cursor goes to each newest span

	jumps        view.Jumps[place]
	costRank     int    // of the expense that $ last went to
	exhaustedKey string // the last key pressed, if it found nothing more in this trace

	toolsOf      model.TraceKey // the trace that tools and readingTools are for
	tools        toolRuns
	readingTools view.Task[toolRuns]

	costsOf     model.TraceKey // the trace that costs and explaining are for
	costs       costs
	explaining  view.Task[costs]
	awaitsCosts bool // $ was pressed before they were known

	excerpts view.Excerpts

	loading        view.Task[*prepared]
	opening        bool         // the user waits for loading to go somewhere
	search         *view.Search // set while loading applies a new filter
	findingLoops   view.Task[*analysis.Analysis]
	writingNote    view.Task[string]
	seekingContent view.Task[bool]
}

// New returns the Tree view.
func New(env *view.Env) *View {
	return &View{env: env, pane: detail.New(env)}
}

// OpenID shows the trace that an id, or the start of one, names. If it is a span's id,
// the cursor goes to that span.
func (v *View) OpenID(id string) {
	var wholeID string
	findTrace := func(_ context.Context, snapshot *model.Snapshot) (model.Trace, bool) {
		traces, ids := snapshot.Find(id)
		if len(ids) != 1 {
			return model.Trace{}, false
		}
		wholeID = ids[0]
		return traces[0], true
	}
	findSpan := func(p *prepared) (model.Span, bool) {
		for span := range p.trace.Spans() {
			if span.ID() == wholeID {
				return span, true
			}
		}
		return model.Span{}, false
	}
	notFound := "--trace: no id, or more than one, starts with " + id + ". This is the first trace."
	v.open(request{findTrace: findTrace, findSpan: findSpan, notFound: notFound})
}

// OpenSpan shows the trace of a span, with the cursor on it.
func (v *View) OpenSpan(handle model.Handle) {
	v.following = false
	v.focus = onTree
	v.userActed = true
	v.open(request{findTrace: traceOfSpan(handle), findSpan: spanByHandle(handle), notFound: "That span is no longer in memory."})
}

// ChosenSpan implements view.SpanChooser. The first row stands for the whole trace, and so is no span.
func (v *View) ChosenSpan() model.Handle {
	if v.shown == nil || v.shown.current() == 0 {
		return 0
	}
	return v.shown.currentSpan().Handle()
}

// Refresh implements view.View.
func (v *View) Refresh() {
	env := v.env
	switch {
	case v.opening, env.Snapshot.Len() == 0:
		// There is nothing to ask for yet.
	case v.shown == nil, env.Trace != 0 && env.Trace != v.shown.key():
		v.following = false
		v.focus = onTree
		v.open(request{findTrace: traceByKey(env.Trace), findSpan: firstMatch})
	case v.shown.filter != env.Filter, v.search != nil:
		v.applyFilter()
	case v.isStale() && !v.loading.Busy():
		v.catchUp()
	}
	v.sync()
}

// isStale reports whether more has been read since the trace was prepared, or the first load has ended.
func (v *View) isStale() bool {
	loadEnded := v.shown.partial && v.env.Loaded
	return loadEnded || v.shown.snapshot != v.env.Snapshot
}

// sync follows every change: it fits the panes to the screen, points the detail pane at
// the cursor, and offers the analysis to the other views.
func (v *View) sync() {
	shown := v.shown
	if shown == nil {
		return
	}
	v.env.Analysed = shown.analysis
	v.readTools()
	v.explainCosts()
	sizes := v.sizes()
	if sizes.rows > 0 {
		shown.height = sizes.rows
		shown.cursor.MoveTo(shown.cursor.Row, len(shown.rows), shown.height)
	}
	v.findExcerpts()
	subject := detail.Subject{Span: shown.currentSpan(), Analysis: shown.analysis, Revealed: v.env.IsRevealed(shown.key())}
	subject.Run = v.visibleTools().runs[subject.Span.Handle()]
	subject.Addition = v.visibleCosts().additions[subject.Span.Handle()]
	subject.Loss = v.visibleCosts().losses[subject.Span.Handle()]
	if cursor := shown.current(); shown.isOnPath(cursor) && cursor != shown.pathStart {
		subject.From = shown.span(shown.pathStart)
	}
	v.pane.Show(subject, sizes.paneWidth, sizes.paneHeight)
}

// Waiting implements view.Waiter.
func (v *View) Waiting() bool { return v.opening || v.awaitsCosts || v.search.HoldsKeys(v.env) }

// CanBrowse implements view.Browser.
func (v *View) CanBrowse() bool { return v.awaitsCosts && !v.opening }

// RedrawAfter implements view.Animated.
func (v *View) RedrawAfter() time.Duration {
	if v.clockRuns() {
		return view.Tick
	}
	return 0
}

// clockRuns reports whether the trace's running spans are drawn as lasting until now.
func (v *View) clockRuns() bool {
	return v.shown != nil && v.shown.trace.Running() && v.env.Watch().IsRecent(v.shown.trace.End())
}
