// Package tree is the explorer's Tree view: one trace, its verdict and its waterfall.
//
// Whatever takes time in proportion to the trace is a request that is loaded off
// the UI thread (load.go) into a shape (shape.go). The user's folds and cursor are
// an outline over that shape (outline.go), carried over when it is replaced.
package tree

import (
	"context"
	"slices"
	"time"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/tui/detail"
	"github.com/tracewalk/tracewalk/tui/view"
)

const (
	tracesKept = 32 // whose folds and cursor are remembered
	// A trace that has been silent this long was left unfinished: its clock stops.
	liveFor = 30 * time.Minute
)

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
	case p.snapshot != env.Snapshot && !v.loading.Busy():
		v.update()
	}
	v.settle()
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
	p := v.page
	if v.following {
		v.load(request{find: newestTrace, aim: newestSpan}, func(bool) {})
	} else if now, ok := v.env.Snapshot.TraceByKey(p.trace.Key()); !ok || now.Same(p.trace) {
		p.snapshot = v.env.Snapshot // a trace that was dropped from memory stays on screen
	} else {
		r := request{find: byKey(now.Key()), keep: p.currentSpan().Handle()}
		if now.Key() != p.key() { // it has turned out to be a sub-agent of another trace
			r.aim = spanOf(r.keep)
		} else if p.partial && !v.touched {
			r.aim = firstSpan
		}
		v.load(r, func(bool) {})
	}
}

func (v *View) load(r request, done func(found bool)) {
	r.snapshot, r.filter, r.order = v.env.Snapshot, v.env.Filter, v.order
	partial := !v.env.Loaded
	r.known = make(map[model.TraceKey]*loaded, len(v.past))
	for _, p := range v.past {
		r.known[p.key()] = p.loaded
	}
	v.opening, v.search = false, nil
	v.loading.Start(v.env, r.load, func(l *loaded) {
		v.opening, v.search = false, nil
		if v.env.Open != v {
			return
		}
		if l != nil {
			v.show(l, r.snapshot)
			v.page.partial = partial
		}
		done(l != nil)
		v.Refresh()
	})
}

func (p *page) key() model.TraceKey { return p.trace.Key() }

func (v *View) show(l *loaded, snapshot *model.Snapshot) {
	next := &page{loaded: l, snapshot: snapshot}
	switch i := slices.IndexFunc(v.past, func(p *page) bool { return p.key() == l.trace.Key() }); {
	case i < 0:
		next.outline = newOutline(l.laidOut)
		v.past = slices.Delete(v.past, 0, max(len(v.past)+1-tracesKept, 0))
	default:
		next.outline = v.past[i].outline
		v.past = slices.Delete(v.past, i, i+1)
	}
	v.page, v.past, v.env.Trace = next, append(v.past, next), next.key()
	if rows := v.layout().rows; rows > 0 {
		next.height = rows
	}
	if l.moved != nil && next.shape != l.laidOut {
		next.outline = next.reshaped(l.laidOut, l.moved)
	}
	if l.moved = nil; l.target != none {
		next.goTo(next.indexOf[l.target])
	}
	v.findLoops()
}

// findLoops completes the analysis of a large trace, which takes a pass over its input.
func (v *View) findLoops() {
	before := v.page.analysis
	if !before.NeedsDetails() {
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
func (v *View) Ticking() bool { return v.page != nil && v.isLive() && v.page.trace.Running() }

// isLive reports whether the trace's unfinished spans can be taken to be running now.
func (v *View) isLive() bool {
	return v.env.Following && v.env.Now.Sub(time.Unix(0, v.page.trace.End())) < liveFor
}
