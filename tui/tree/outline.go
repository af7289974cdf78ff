package tree

import (
	"slices"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/tui/view"
)

// outline is a hierarchy as the user has arranged it: folds, zoom and cursor. A change
// of folds lists the rows again, which for a million takes a few milliseconds.
type outline struct {
	*hierarchy
	folded    []bool // by position, so that a fold outlasts a filter that hides it
	allFolded bool   // spans that arrive later are folded too
	zoom      int32  // the node that is drawn as the root, or none
	pathStart int32  // the node whose path to the root is highlighted, or none

	rows   []int32 // the nodes outside folds; never empty
	cursor view.Cursor
	height int // how many rows are on screen
}

func newOutline(h *hierarchy) *outline {
	o := &outline{hierarchy: h, folded: make([]bool, h.source.Len()), zoom: none, pathStart: none}
	o.listRows()
	return o
}

// current is the node under the cursor.
func (o *outline) current() int32 { return o.rows[o.cursor.Row] }

func (o *outline) currentSpan() model.Span { return o.span(o.current()) }

func (o *outline) isFolded(node int32) bool {
	return o.folded[o.nodes[node].position] && o.hasChildren(node)
}

// isOnPath reports whether a node is on the highlighted path.
func (o *outline) isOnPath(node int32) bool {
	return o.pathStart != none && o.contains(node, o.pathStart)
}

// listRows works out the rows from the zoom and the folds.
func (o *outline) listRows() {
	node := int32(0)
	end := int32(len(o.nodes))
	if o.zoom != none {
		node = o.zoom
		end = o.nodes[o.zoom].end
	}
	rows := slices.Grow(o.rows[:0], len(o.nodes))
	for node < end {
		rows = append(rows, node)
		if info := &o.nodes[node]; o.folded[info.position] {
			node = info.end
		} else {
			node++
		}
	}
	o.rows = rows
}

// relist lists the rows again, and puts the cursor on a node without changing its line of the screen.
func (o *outline) relist(cursorNode int32) {
	o.listRows()
	o.cursor.MoveKeepingLine(view.RowOf(o.rows, cursorNode), len(o.rows), o.height)
}

// expose undoes the zoom and the folds that hide a node, and reports whether there were
// any. It does not list the rows again.
func (o *outline) expose(node int32) (changed bool) {
	if o.zoom != none && !o.contains(o.zoom, node) {
		o.zoom = none
		changed = true
	}
	// Ancestors have lower numbers, so those above the zoom keep their folds.
	for ancestor := o.parent(node); ancestor != none && ancestor >= o.zoom; ancestor = o.parent(ancestor) {
		if position := o.nodes[ancestor].position; o.folded[position] {
			o.folded[position] = false
			changed = true
		}
	}
	return changed
}

// goTo moves the cursor to a node, unfolding the way.
func (o *outline) goTo(node int32) {
	changed := o.expose(node)
	if changed {
		o.relist(o.current())
	}
	o.cursor.JumpTo(view.RowOf(o.rows, node), len(o.rows), o.height)
}

// setFolded folds or unfolds the node under the cursor, if it has children.
func (o *outline) setFolded(folded bool) {
	if node := o.current(); o.hasChildren(node) {
		o.folded[o.nodes[node].position] = folded
		o.relist(node)
	}
}

func (o *outline) setAllFolded(folded bool) {
	o.allFolded = folded
	for i := range o.folded {
		o.folded[i] = folded
	}
	o.relist(o.current())
}

// toggleZoom makes the cursor's span the root, or for a leaf its parent. If that is the
// root of the zoom already, it zooms out.
func (o *outline) toggleZoom() {
	target := o.current()
	if !o.hasChildren(target) {
		target = o.parent(target)
	}
	if target == o.zoom {
		target = none
	}
	o.zoomTo(target)
}

// zoomTo draws a node as the root, or with none the whole trace. The cursor keeps its span.
func (o *outline) zoomTo(node int32) {
	current := o.current()
	o.zoom = node
	if node != none {
		o.folded[o.nodes[node].position] = false
	}
	o.expose(current)
	o.relist(current)
}

// carriedOver returns an outline with the same folds, zoom and cursor, over another
// hierarchy of the same trace. NewPositions gives each span's position there, or none.
// The result takes over o's memory, so o must not be used again.
func (o *outline) carriedOver(h *hierarchy, newPositions []int32) *outline {
	newNode := func(node int32) int32 {
		if node == none {
			return none
		}
		position := newPositions[o.nodes[node].position]
		if position == none {
			return none
		}
		return h.nodeAt[position]
	}
	next := &outline{
		hierarchy: h,
		folded:    slices.Repeat([]bool{o.allFolded}, h.source.Len()),
		allFolded: o.allFolded,
		zoom:      newNode(o.zoom),
		pathStart: newNode(o.pathStart),
		rows:      o.rows,
		cursor:    o.cursor,
		height:    o.height,
	}
	for position, folded := range o.folded {
		if folded != o.allFolded && newPositions[position] != none {
			next.folded[newPositions[position]] = folded
		}
	}
	// If the cursor's span is gone, the cursor goes to its nearest ancestor, or else to the top.
	cursorNode := int32(0)
	for node := o.current(); node != none; node = o.parent(node) {
		if moved := newNode(node); moved != none {
			cursorNode = moved
			break
		}
	}
	next.expose(cursorNode)
	next.relist(cursorNode)
	return next
}
