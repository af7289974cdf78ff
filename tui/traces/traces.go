// Package traces is the explorer's Traces view: the list of traces, with each
// session's turns under its total.
//
// The model builds the list, a listing.Listing of entries, off the UI thread. A row is
// an entry that no fold hides. This file keeps the rows and the cursor in step with the
// listing. outcomes.go analyses the traces on screen, and questions.go reads what they
// were asked. keys.go and jump.go take the user's input, and render.go and row.go draw.
// agents.go has what is particular to the sessions of coding agents.
package traces

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis"
	"github.com/tracewalk/tracewalk/model/listing"
	"github.com/tracewalk/tracewalk/model/record"
	"github.com/tracewalk/tracewalk/model/sessions"
	"github.com/tracewalk/tracewalk/report/wording"
	"github.com/tracewalk/tracewalk/tui/view"
)

// View is the Traces view.
type View struct {
	env     *view.Env
	listing *listing.Listing // nil until the first is built
	order   listing.Order    // as last asked for
	// orderSettled keeps the order. Until the input has loaded or the user has sorted, the data chooses it.
	orderSettled bool

	rows      []int // indices of the listing's entries
	cursor    view.Cursor
	published model.TraceKey // what this view last put in Env.Trace
	following bool           // the cursor goes to each newest trace
	// anchored keeps the cursor on its trace when the listing changes. Until the input
	// has loaded or the user has acted, the cursor stays on the first row instead.
	anchored bool

	allFolded      bool
	foldExceptions map[record.Symbol]bool // the sessions that differ from allFolded

	projectNames map[string]string // the shortest that tell the listing's projects apart
	resuming     view.Task[resumeCommand]

	costRank int // of the trace that $ last went to
	jumps    view.Jumps[*listing.Entry]

	building view.Task[*listing.Listing]
	search   *view.Search // set while the listing is built for a new filter
	sorting  bool         // set while it is built for a new order
	finding  view.Task[int]

	outcomes  map[model.TraceKey]outcome // of traces that have been on screen
	analysing view.Task[[]*analysis.Analysis]

	questions        map[model.TraceKey]question // of those whose content has shown
	excerpts         view.Excerpts
	readingQuestions view.Task[[]question]
	seekingContent   view.Task[bool]
}

// New returns the Traces view.
func New(env *view.Env) *View {
	return &View{
		env:            env,
		foldExceptions: map[record.Symbol]bool{},
		outcomes:       map[model.TraceKey]outcome{},
		questions:      map[model.TraceKey]question{},
	}
}

// Refresh implements view.View.
func (v *View) Refresh() {
	switch {
	case v.search.IsFor(v.env):
		// The right listing is on its way.
	case v.listing == nil, v.listing.Filter != v.env.Filter, v.search != nil:
		v.search = view.NewSearch(v.env)
		v.rebuild(v.building.Start)
	case v.listing.Selection.Snapshot() != v.env.Snapshot && !v.building.Busy():
		v.rebuild(v.building.Repeat)
	}
	if v.listing != nil && v.env.Trace != v.published { // another view has moved to a trace
		if index, ok := v.listing.OfTrace[v.env.Trace]; ok && !v.isOnAgentSessionOf(index) {
			v.goTo(index)
		}
	}
	v.sync()
}

// Waiting implements view.Waiter.
func (v *View) Waiting() bool { return v.sorting || v.finding.Busy() || v.search.HoldsKeys(v.env) }

// rebuild makes a listing for the present data, filter and order in the background.
func (v *View) rebuild(start view.Starter[*listing.Listing]) {
	snapshot := v.env.Snapshot
	filter := v.env.Filter
	order := v.order
	recall := &v.env.Recall
	loaded := v.env.Loaded
	orderSettled := v.orderSettled
	build := func(ctx context.Context) *listing.Listing {
		if !orderSettled && sessions.AreSeveral(snapshot) {
			order = listing.NewestFirst
		}
		return listing.New(ctx, snapshot, filter, order, recall)
	}
	start(v.env, build, func(next *listing.Listing) {
		v.setListing(next)
		v.search = nil
		v.sorting = false
		v.order = next.Order
		v.orderSettled = v.orderSettled || loaded && snapshot.Len() > 0
		v.anchored = v.anchored || loaded
		if v.env.Open == v {
			v.Refresh()
		}
	})
}

func (v *View) setListing(next *listing.Listing) {
	index := v.cursorEntryIn(next)
	v.foldAgentSessions(next, index)
	v.listing = next
	v.projectNames = wording.PathEndings(next.Projects)
	v.listRows(index)
	if v.following && len(v.rows) > 0 {
		v.goTo(next.Newest)
	}
}

// cursorEntryIn returns the entry of a new listing that the cursor belongs on: the one
// with its trace or, after a new sort, the first.
func (v *View) cursorEntryIn(next *listing.Listing) int {
	if len(v.rows) == 0 || !v.anchored || v.listing.Order != next.Order {
		return 0
	}
	index, found := next.Find(v.current())
	if !found && v.listing.Filter == next.Filter {
		return v.currentIndex() // its trace is gone, so it stays where it is
	}
	return index
}

// currentIndex is the index of the entry under the cursor. There must be a row.
func (v *View) currentIndex() int { return v.rows[v.cursor.Row] }

func (v *View) current() *listing.Entry { return v.listing.Entries[v.currentIndex()] }

// listRows lists the rows again, and puts the cursor on an entry without changing its line of the screen.
func (v *View) listRows(cursorEntry int) {
	v.rows = v.rows[:0]
	for i := 0; i < len(v.listing.Entries); i++ {
		v.rows = append(v.rows, i)
		if entry := v.listing.Entries[i]; entry.IsHeading() && v.isFolded(entry.Session) {
			i += len(entry.Turns)
		}
	}
	v.cursor.MoveKeepingLine(view.RowOf(v.rows, cursorEntry), len(v.rows), v.heights().list)
}

func (v *View) isFolded(session record.Symbol) bool { return v.foldExceptions[session] != v.allFolded }

func (v *View) setFolded(session record.Symbol, folded bool) {
	v.foldExceptions[session] = folded != v.allFolded
	v.listRows(v.currentIndex())
}

func (v *View) setAllFolded(folded bool) {
	v.allFolded = folded
	clear(v.foldExceptions)
	v.listRows(v.currentIndex())
}

// goTo moves the cursor to an entry, unfolding its session.
func (v *View) goTo(index int) {
	entry := v.listing.Entries[index]
	isTurn := entry.Session != 0 && !entry.IsHeading()
	if isTurn && v.isFolded(entry.Session) {
		v.setFolded(entry.Session, false)
	}
	v.cursor.JumpTo(view.RowOf(v.rows, index), len(v.rows), v.heights().list)
}

// sync follows every change: it keeps the cursor on screen, tells the other views which
// trace it is on, and has the traces on screen analysed.
func (v *View) sync() {
	if len(v.rows) == 0 {
		return
	}
	v.cursor.MoveTo(v.cursor.Row, len(v.rows), v.heights().list)
	v.published = v.current().Trace.Key()
	if v.current().IsHeading() {
		v.published = v.current().Latest.Key()
	}
	v.env.Trace = v.published
	v.analyseRowsOnScreen()
	v.readQuestionsOnScreen()
	v.findExcerptsOnScreen()
}

func (v *View) tracesOnScreen() (traces []model.Trace) {
	end := min(v.cursor.Top+v.heights().list, len(v.rows))
	for _, index := range v.rows[v.cursor.Top:end] {
		if entry := v.listing.Entries[index]; !entry.IsHeading() {
			traces = append(traces, entry.Trace)
		}
	}
	return traces
}
