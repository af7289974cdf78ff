package tree

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/tui/view"
)

// outline is a shape as the user has arranged it: folds, zoom and cursor. A change
// of folds lists the rows again, which for a million takes a few milliseconds.
type outline struct {
	*shape
	folded    []bool // by position, so that it outlasts a filter
	allFolded bool   // spans that arrive are folded too
	zoom      int32  // the entry that is drawn as the root, or none
	lit       int32  // the entry whose path to the root is lit, or none

	rows   []int32 // the entries outside folds
	cursor view.Cursor
	height int
}

func newOutline(s *shape) *outline {
	o := &outline{shape: s, folded: make([]bool, s.trace.Len()), zoom: none, lit: none}
	o.list()
	return o
}

func (o *outline) current() int32 { return o.rows[o.cursor.Row] }

func (o *outline) currentSpan() model.Span { return o.span(o.current()) }

func (o *outline) isFolded(index int32) bool {
	return o.folded[o.entries[index].position] && o.hasChildren(index)
}

func (o *outline) list() {
	index, end := int32(0), int32(len(o.entries))
	if o.zoom != none {
		index, end = o.zoom, o.entries[o.zoom].end
	}
	rows := slices.Grow(o.rows[:0], len(o.entries))
	for index < end {
		rows = append(rows, index)
		if e := &o.entries[index]; o.folded[e.position] {
			index = e.end
		} else {
			index++
		}
	}
	o.rows = rows
}

// relist lists the rows again, and keeps the cursor on an entry and on its line of the screen.
func (o *outline) relist(index int32) {
	line := o.cursor.Row - o.cursor.Top
	o.list()
	o.cursor.Top = view.RowOf(o.rows, index) - line
	o.cursor.MoveTo(view.RowOf(o.rows, index), len(o.rows), o.height)
}

// expose undoes the folds and the zoom that hide an entry, and reports whether there were any.
func (o *outline) expose(index int32) (changed bool) {
	if o.zoom != none && !o.contains(o.zoom, index) {
		o.zoom, changed = none, true
	}
	for above := o.parent(index); above != none && above >= o.zoom; above = o.parent(above) {
		position := o.entries[above].position
		changed, o.folded[position] = changed || o.folded[position], false
	}
	return changed
}

// goTo moves the cursor to an entry, unfolding the way.
func (o *outline) goTo(index int32) {
	if o.expose(index) {
		o.relist(o.current())
	}
	o.cursor.JumpTo(view.RowOf(o.rows, index), len(o.rows), o.height)
}

func (o *outline) setFolded(folded bool) {
	if index := o.current(); o.hasChildren(index) {
		o.folded[o.entries[index].position] = folded
		o.relist(index)
	}
}

func (o *outline) setAllFolded(folded bool) {
	o.allFolded = folded
	for i := range o.folded {
		o.folded[i] = folded
	}
	o.relist(o.current())
}

func (o *outline) zoomTo(index int32) {
	current := o.current()
	if o.zoom = index; index != none {
		o.folded[o.entries[index].position] = false
	}
	o.expose(current)
	o.relist(current)
}

// reshaped carries the folds, the zoom and the cursor over to another shape of the
// same trace. Moved gives each span's new position.
func (o *outline) reshaped(s *shape, moved []int32) *outline {
	next := &outline{shape: s, folded: make([]bool, s.trace.Len()), allFolded: o.allFolded, height: o.height}
	for i := 0; o.allFolded && i < len(next.folded); i++ {
		next.folded[i] = true
	}
	for position, folded := range o.folded {
		if folded != o.allFolded && moved[position] != none {
			next.folded[moved[position]] = folded
		}
	}
	follow := func(index int32) int32 {
		if index == none || moved[o.entries[index].position] == none {
			return none
		}
		return s.indexOf[moved[o.entries[index].position]]
	}
	next.zoom, next.lit = follow(o.zoom), follow(o.lit)
	current := int32(none)
	for index := o.current(); current == none && index != none; index = o.parent(index) {
		current = follow(index)
	}
	current = max(current, 0)
	next.expose(current)
	next.rows, next.cursor = o.rows, o.cursor
	next.relist(current)
	return next
}
