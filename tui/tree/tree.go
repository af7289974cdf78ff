// Package tree is the explorer's Tree view: one trace, its verdict and its waterfall.
//
// Whatever takes time in proportion to the trace is a request that is loaded off
// the UI thread (load.go) into a shape (shape.go). The user's folds and cursor are
// an outline over that shape (outline.go), carried over when it is replaced.
package tree

import (
	"cmp"
	"context"
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/tui/detail"
	"github.com/tracewalk/tracewalk/tui/view"
)

const tracesKept = 32 // whose folds and cursor are remembered

// page is a trace as it was last shown.
type page struct {
	*outline
	*loaded
	snapshot *model.Snapshot // the newest that it is known to be right for
	partial  bool            // the input was still being read
}

// focus is the pane that movement keys go to.
type focus int

const (
	onTree focus = iota
	onDetail
	onDetailAlone
)

// View is the Tree view.
type View struct {
	env  *view.Env
	page *page   // nil until a trace has loaded
	past []*page // the latest last, with page among them
	pane *detail.Pane

	order     order
	focus     focus
	touched   bool // the user has acted, so the cursor is theirs
	following bool
	revealed  map[model.TraceKey]bool // traces whose content shows
	jumps     []place
	costRank  int
	atEnd     string // the key that found nothing more in this trace, if it was the last pressed

	loading view.Task[*loaded]
	loops   view.Task[*analysis.Analysis]
	noting  view.Task[string]
	opening bool         // the user waits for loading to go somewhere
	search  *view.Search // or for it to apply a filter
}

// place is where a jump began.
type place struct {
	trace model.TraceKey
	span  model.Handle
}

// New returns the Tree view.
func New(env *view.Env) *View {
	return &View{env: env, pane: detail.New(env), revealed: map[model.TraceKey]bool{}}
}

// OpenID shows the trace that an id names, with the cursor on the span if it is a span's.
func (v *View) OpenID(id string) {
	find := func(_ context.Context, snapshot *model.Snapshot) (model.Trace, bool) {
		traces, ids := snapshot.Find(id)
		if len(ids) != 1 {
			return model.Trace{}, false
		}
		id = ids[0]
		return traces[0], true
	}
	aim := func(l *loaded) (model.Span, bool) {
		for span := range l.trace.Spans() {
			if span.ID() == id {
				return span, true
			}
		}
		return model.Span{}, false
	}
	v.open(request{find: find, aim: aim}, "--trace: no id, or more than one, starts with "+id+". This is the first trace.")
}

// OpenSpan shows the trace of a span, with the cursor on it.
func (v *View) OpenSpan(handle model.Handle) {
	v.following, v.focus, v.touched = false, onTree, true
	find := func(_ context.Context, snapshot *model.Snapshot) (model.Trace, bool) {
		span, ok := snapshot.Locate(handle)
		return span.Trace(), ok
	}
	v.open(request{find: find, aim: spanOf(handle)}, "That span is no longer in memory.")
}

// Refresh implements view.View.
func (v *View) Refresh() {
	p, env := v.page, v.env
	switch {
	case v.opening, env.Snapshot.Len() == 0:
	case p == nil || env.Trace != 0 && env.Trace != p.trace.Key():
		v.following, v.focus = false, onTree
		v.open(request{find: byKey(env.Trace), aim: endMatch(true)}, "")
	case p.filter != env.Filter || v.search != nil:
		v.refilter()
	case (p.snapshot != env.Snapshot || p.partial && env.Loaded) && !v.loading.Busy():
		v.update()
	}
	v.settle()
}

// touch notes that the user has acted, so that the cursor no longer returns to the root.
func (v *View) touch() {
	if !v.touched && v.page.partial && v.search == nil {
		v.loading.Cancel()
		defer v.Refresh()
	}
	v.touched = true
}

// open loads what the user asked for. Keys wait for it.
func (v *View) open(r request, otherwise string) {
	v.load(r, func(found bool) {
		if !found && otherwise != "" {
			v.env.Say(otherwise)
		}
	})
	v.opening = true
}

func (v *View) refilter() {
	if v.search.IsFor(v.env) {
		return
	}
	v.load(request{find: byKey(v.page.trace.Key()), aim: endMatch(true)}, func(bool) {
		if doubt := view.Doubt(v.page.selected); doubt != "" && v.env.Snapshot.Len() == 1 {
			v.env.Say(doubt)
		}
	})
	v.search = view.NewSearch(v.env)
}

// update brings the trace up to date with the newest snapshot.
func (v *View) update() {
	// While a file loads, each version of a large trace has to be worth its analysis.
	const growth = 4
	p := v.page
	now, present := v.env.Snapshot.TraceByKey(p.key())
	r := request{find: byKey(p.key()), keep: p.currentSpan().Handle(), routine: true}
	switch {
	case v.following:
		r.find, r.aim = newestTrace, newestSpan
	case !present, now.Same(p.trace): // a trace that was dropped from memory stays on screen
		if p.snapshot = v.env.Snapshot; p.partial && v.env.Loaded {
			p.partial = false
			v.findLoops()
		}
		return
	case !v.env.Loaded && p.trace.Len() > smallTrace && now.Len() < growth*p.trace.Len():
		return
	case now.Key() != p.key(): // it has turned out to be a sub-agent of another trace
		r.aim = spanOf(r.keep)
	case p.partial && !v.touched:
		r.aim, r.afresh, r.routine = firstSpan, true, !v.env.Loaded
	}
	v.load(r, func(bool) {})
}

func (v *View) load(r request, done func(found bool)) {
	r.snapshot, r.filter, r.order = v.env.Snapshot, v.env.Filter, v.order
	r.recall, r.analysed = &v.env.Recall, v.env.Analysed
	partial := !v.env.Loaded
	r.known = make(map[model.TraceKey]*loaded, len(v.past))
	for _, p := range v.past {
		if !r.afresh {
			r.known[p.key()] = p.loaded
		}
	}
	v.opening, v.search = false, nil
	start := v.loading.Start
	if r.routine {
		start = v.loading.Repeat
	}
	start(v.env, r.load, func(l *loaded) {
		v.opening, v.search = false, nil
		if v.env.Open != v {
			return
		}
		if l != nil {
			v.show(&page{loaded: l, snapshot: r.snapshot, partial: partial})
		}
		done(l != nil)
		v.Refresh()
	})
}

func (p *page) key() model.TraceKey { return p.trace.Key() }

// show gives a page the outline that its trace last had, and opens it.
func (v *View) show(next *page) {
	var old *outline
	if i := slices.IndexFunc(v.past, func(p *page) bool { return p.key() == next.key() }); i >= 0 {
		old = v.past[i].outline
		v.past = slices.Delete(v.past, i, i+1)
	}
	switch {
	case old != nil && old.shape == next.laidOut:
		next.outline = old
	case old != nil && next.moved != nil:
		next.outline, next.moved = old.reshaped(next.laidOut, next.moved), nil
	default:
		next.outline = newOutline(next.laidOut)
	}
	v.past = view.Remember(v.past, next, tracesKept)
	v.page, v.env.Trace = next, next.key()
	if next.height = cmp.Or(v.layout().rows, next.height); next.target != none {
		next.goTo(next.indexOf[next.target])
	}
	v.findLoops()
}

// findLoops completes the analysis of a large trace, which takes a pass over its input.
func (v *View) findLoops() {
	before := v.page.analysis
	if !before.NeedsDetails() || v.page.partial {
		v.loops.Cancel()
		return
	}
	v.loops.Start(v.env, func(ctx context.Context) *analysis.Analysis {
		after, _ := before.WithDetails(ctx) // the detail pane reports what cannot be read
		return after
	}, func(after *analysis.Analysis) {
		if v.page.analysis == before {
			fuller := *v.page.loaded
			fuller.analysis, v.page.loaded = after, &fuller
			v.settle()
		}
	})
}

// settle fits the panes to the screen and points the detail pane at the cursor.
func (v *View) settle() {
	p := v.page
	if p == nil {
		return
	}
	v.env.Analysed = p.analysis
	l := v.layout()
	if l.rows > 0 {
		p.height = l.rows
		p.cursor.MoveTo(p.cursor.Row, len(p.rows), p.height)
	}
	subject := detail.Subject{Span: p.currentSpan(), Analysis: p.analysis, Revealed: v.revealed[p.key()]}
	if p.lit != none && p.lit != p.current() && p.contains(p.current(), p.lit) {
		subject.From = p.span(p.lit)
	}
	v.pane.Show(subject, l.paneWidth, l.paneHeight)
}

// Waiting implements view.Waiter.
func (v *View) Waiting() bool { return v.opening || v.search.Holds(v.env) }

// Ticking implements view.Ticker.
func (v *View) Ticking() bool {
	return v.page != nil && v.page.trace.Running() && v.env.IsRecent(v.page.trace.End())
}
