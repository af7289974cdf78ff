// Package traces is the explorer's Traces view: the list of traces, with each
// session's turns under its total.
package traces

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/listing"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/view"
)

const outcomesKept = 2000

// View is the Traces view.
type View struct {
	env  *view.Env
	list *listing.Listing // nil until the first is built

	rows      []int // the entries outside folds
	cursor    view.Cursor
	chosen    model.TraceKey // what this view last put in the Env
	allFolded bool
	toggled   map[record.Symbol]bool // sessions that differ from allFolded
	order     listing.Order
	following bool
	held      bool // the cursor keeps to its trace: the input has loaded, or the user has acted
	costRank  int
	jumps     []*listing.Entry

	building view.Task[*listing.Listing]
	search   *view.Search
	sorting  bool
	finding  view.Task[int]

	outcomes map[model.TraceKey]outcome // of traces that have been on screen
	judging  view.Task[[]*analysis.Analysis]
}

// outcome is what the analysis of a trace adds to its row.
type outcome struct {
	trace    model.Trace
	verdict  report.Badge
	troubled bool
	badges   []report.Badge
}

// New returns the Traces view.
func New(env *view.Env) *View {
	return &View{env: env, toggled: map[record.Symbol]bool{}, outcomes: map[model.TraceKey]outcome{}}
}

// Refresh implements view.View.
func (v *View) Refresh() {
	switch l := v.list; {
	case v.search.IsFor(v.env):
	case l == nil || l.Filter != v.env.Filter || v.search != nil:
		v.search = view.NewSearch(v.env)
		v.rebuild(v.building.Start)
	case l.Selection.Snapshot() != v.env.Snapshot && !v.building.Busy():
		v.rebuild(v.building.Repeat)
	}
	if v.list != nil && v.env.Trace != v.chosen {
		if index, ok := v.list.OfTrace[v.env.Trace]; ok {
			v.goTo(index)
		}
	}
	v.settle()
}

func (v *View) rebuild(start view.Starter[*listing.Listing]) {
	snapshot, filter, by, loaded := v.env.Snapshot, v.env.Filter, v.order, v.env.Loaded
	recall := &v.env.Recall
	start(v.env, func(ctx context.Context) *listing.Listing {
		return listing.New(ctx, snapshot, filter, by, recall)
	}, func(l *listing.Listing) {
		v.show(l)
		v.search, v.sorting, v.held = nil, false, v.held || loaded
		if v.env.Open == v {
			v.Refresh()
		}
	})
}

// show keeps the cursor on its trace and on its line. After a new sort, it goes to the top.
func (v *View) show(l *listing.Listing) {
	index, found := 0, false
	if len(v.rows) > 0 && v.list.Order == l.Order && v.held {
		if index, found = l.Find(v.current()); !found && v.list.Filter == l.Filter {
			index = v.rows[v.cursor.Row]
		}
	}
	v.list = l
	v.relist(index)
	if v.following && len(v.rows) > 0 {
		v.goTo(l.Newest)
	}
}

func (v *View) current() *listing.Entry { return v.list.Entries[v.rows[v.cursor.Row]] }

func (v *View) isFolded(session record.Symbol) bool { return v.toggled[session] != v.allFolded }

// relist lists the rows again, and keeps the cursor on an entry and on its line of the screen.
func (v *View) relist(index int) {
	v.rows = v.rows[:0]
	for i := 0; i < len(v.list.Entries); i++ {
		v.rows = append(v.rows, i)
		if e := v.list.Entries[i]; e.IsHeading() && v.isFolded(e.Session) {
			i += len(e.Turns)
		}
	}
	v.cursor.Top += view.RowOf(v.rows, index) - v.cursor.Row
	v.cursor.MoveTo(view.RowOf(v.rows, index), len(v.rows), v.layout().rows)
}

func (v *View) setFolded(session record.Symbol, folded bool) {
	v.toggled[session] = folded != v.allFolded
	v.relist(v.rows[v.cursor.Row])
}

// goTo moves the cursor to an entry, unfolding its session.
func (v *View) goTo(index int) {
	if e := v.list.Entries[index]; e.Session != 0 && !e.IsHeading() && v.isFolded(e.Session) {
		v.setFolded(e.Session, false)
	}
	v.cursor.JumpTo(view.RowOf(v.rows, index), len(v.rows), v.layout().rows)
}

// settle tells the other views which trace is chosen, and analyses those on screen.
func (v *View) settle() {
	if len(v.rows) == 0 {
		return
	}
	height := v.layout().rows
	v.cursor.MoveTo(v.cursor.Row, len(v.rows), height)
	v.chosen = v.current().Trace.Key()
	v.env.Trace = v.chosen

	if a := v.env.Analysed; a != nil && !a.NeedsDetails() && a.Trace().Same(v.current().Trace) {
		v.judge(a)
	}
	var unknown []model.Trace
	for _, index := range v.rows[v.cursor.Top:min(v.cursor.Top+height, len(v.rows))] {
		if e := v.list.Entries[index]; !e.IsHeading() && !v.outcomes[e.Trace.Key()].trace.Same(e.Trace) {
			unknown = append(unknown, e.Trace)
		}
	}
	if len(unknown) > 0 && !v.judging.Busy() {
		v.judging.Start(v.env, func(ctx context.Context) []*analysis.Analysis {
			all, _ := analysis.AnalyseAll(ctx, unknown) // the detail pane reports what cannot be read
			return all
		}, v.keep)
	}
}

func (v *View) judge(a *analysis.Analysis) {
	if trace := a.Trace(); !v.outcomes[trace.Key()].trace.Same(trace) {
		v.outcomes[trace.Key()] = outcome{trace, report.Verdict(a), a.Problems() > 0, report.FindingBadges(a)}
	}
}

func (v *View) keep(all []*analysis.Analysis) {
	if len(v.outcomes) > outcomesKept {
		clear(v.outcomes)
	}
	for _, a := range all {
		if v.judge(a); a.Trace().Key() == v.env.Trace {
			v.env.Analysed = a
		}
	}
	if v.env.Open == v {
		v.settle()
	}
}

// Waiting implements view.Waiter.
func (v *View) Waiting() bool { return v.sorting || v.finding.Busy() || v.search.Holds(v.env) }
