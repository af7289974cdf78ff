// Package contextview is the explorer's Context view: what the input of a session's calls
// was spent on.
//
// The model works out the bill off the UI thread, and outline.go lists it as entries:
// contexts, their groups of sources, single sources, and cache losses. A row is an entry
// that no fold hides. This file keeps the rows and the cursor in step with the data.
// keys.go takes the user's input. render.go divides the screen, and chart.go, table.go and
// advice.go draw its parts.
package contextview

import (
	"context"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/model/analysis/contexts"
	"github.com/tracewalk/tracewalk/tui/view"
)

// View is the Context view.
type View struct {
	env      *view.Env
	outline  *outline        // nil until the first is ready
	snapshot *model.Snapshot // the newest that the outline is known to be right for
	trace    model.TraceKey  // what Env.Trace was when the outline was shown

	rows   []int // indexes of the outline's entries
	cursor view.Cursor
	folds  folds
	// anchored keeps the cursor on its entry when the ranking changes. Until the user has
	// acted, it stays on the first row instead.
	anchored  bool
	following bool // the view goes to the session of each newest trace

	onAdvice bool // movement keys go to the advice
	advice   int  // the index of the chosen advice

	chartWanted chartRequest
	chart       drawnChart

	reading        view.Task[*outline]
	opening        bool // the user waits for reading to go somewhere
	charting       view.Task[drawnChart]
	locating       view.Task[view.Request]
	seekingContent view.Task[bool]
}

// New returns the Context view.
func New(env *view.Env) *View { return &View{env: env} }

// Refresh implements view.View.
func (v *View) Refresh() {
	env := v.env
	switch {
	case v.opening, env.Snapshot.Len() == 0:
		// There is nothing to ask for yet.
	case v.outline == nil, env.Trace != v.trace:
		v.following = false
		v.open(traceByKey(env.Trace), "")
	case v.isStale() && !v.reading.Busy():
		find := traceByKey(v.trace)
		if v.following {
			find = newestTrace
		}
		v.read(v.reading.Repeat, find, "")
	}
	v.sync()
}

// isStale reports whether more has been read since the outline was made, or content has been turned on.
func (v *View) isStale() bool {
	lacksArguments := v.env.ShowsContent(v.trace) && v.outline.arguments == nil
	return lacksArguments || v.snapshot != v.env.Snapshot
}

// Waiting implements view.Waiter.
func (v *View) Waiting() bool { return v.opening || v.locating.Busy() }

// ChosenSpan implements view.SpanChooser.
func (v *View) ChosenSpan() model.Handle {
	switch {
	case !v.hasRows() || v.opening:
		return 0
	case v.onAdvice:
		return v.chosenAdvice().Span.Handle()
	}
	if span, ok := v.current().span(); ok {
		return span.Handle()
	}
	return 0
}

// open reads the session that the user asked for. Further keys wait for it.
func (v *View) open(find traceFinder, notFound string) {
	v.read(v.reading.Start, find, notFound)
	v.opening = true
}

// read explains the session of a trace in the background. If there is no such trace, it says notFound.
func (v *View) read(start view.Starter[*outline], find traceFinder, notFound string) {
	snapshot := v.env.Snapshot
	earlier := v.outline
	withArguments := v.env.ShowsContent(v.env.Trace)
	work := func(ctx context.Context) *outline {
		trace, ok := find(snapshot)
		if !ok {
			return nil
		}
		return readOutline(ctx, trace, withArguments, earlier)
	}
	start(v.env, work, func(next *outline) {
		v.opening = false
		if v.env.Open != v {
			return
		}
		if next == nil {
			v.env.Say(notFound)
			return
		}
		v.snapshot = snapshot
		v.show(next)
		v.Refresh()
	})
}

// show puts an outline on screen. In the same session, the folds and the cursor stay.
func (v *View) show(next *outline) {
	entry := 0
	switch {
	case v.outline == nil || !next.continues(v.outline):
		v.folds = folds{}
		v.cursor = view.Cursor{}
		v.anchored = false
		v.onAdvice = false
		v.advice = 0
	case v.anchored && v.hasRows():
		entry = next.find(v.outline, v.currentIndex())
	}
	if next.err != nil && (v.outline == nil || v.outline.err == nil) {
		v.env.Say("Some messages could not be read, so less can be placed: " + next.err.Error())
	}
	v.outline = next
	v.trace = next.trace
	v.env.Trace = next.trace
	v.listRows(entry)
}

// listRows lists the rows again, and puts the cursor on an entry without changing its line of the screen.
func (v *View) listRows(cursorEntry int) {
	entries := v.outline.entries
	v.rows = v.rows[:0]
	for i := 0; i < len(entries); i++ {
		v.rows = append(v.rows, i)
		if v.isFolded(i) {
			i = entries[i].end - 1
		}
	}
	v.cursor.MoveKeepingLine(view.RowOf(v.rows, cursorEntry), len(v.rows), v.heights().rows)
}

// goTo moves the cursor to an entry, unfolding the way.
func (v *View) goTo(index int) {
	for parent := v.outline.entries[index].parent; parent != none; parent = v.outline.entries[parent].parent {
		v.folds.set(v.outline.entries[parent].key, false)
	}
	v.listRows(v.currentIndex())
	v.cursor.JumpTo(view.RowOf(v.rows, index), len(v.rows), v.heights().rows)
}

// sync follows every change: it keeps the cursors in range, and has the chart drawn.
func (v *View) sync() {
	if !v.hasRows() {
		return
	}
	v.advice = view.Clamp(v.advice, 0, len(v.outline.bill.Advice)-1)
	v.onAdvice = v.onAdvice && v.heights().advice > 0
	v.cursor.MoveTo(v.cursor.Row, len(v.rows), v.heights().rows)
	v.requestChart()
}

func (v *View) hasRows() bool { return len(v.rows) > 0 }

// currentIndex is the index of the entry under the cursor. There must be a row.
func (v *View) currentIndex() int { return v.rows[v.cursor.Row] }

func (v *View) current() *entry { return &v.outline.entries[v.currentIndex()] }

func (v *View) chosenAdvice() contexts.Advice { return v.outline.bill.Advice[v.advice] }

// folds is which entries are folded. By default all are, but the first context.
type folds struct {
	chosen      map[entryKey]bool // by the user
	allUnfolded bool
}

func (f *folds) set(key entryKey, folded bool) {
	if f.chosen == nil {
		f.chosen = map[entryKey]bool{}
	}
	f.chosen[key] = folded
}

func (v *View) isFolded(index int) bool {
	e := &v.outline.entries[index]
	if e.end == index+1 {
		return false
	}
	if folded, isChosen := v.folds.chosen[e.key]; isChosen {
		return folded
	}
	isFirstContext := index == 0 && e.key.level == contextLevel
	return !v.folds.allUnfolded && !isFirstContext
}
