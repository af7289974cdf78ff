package view

import (
	"cmp"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/tui/keys"
)

// Cursor is the chosen row of a list, and the first row on screen.
type Cursor struct{ Row, Top int }

// farthest is more rows than any list has.
const farthest = 1 << 30

// Step returns how many rows down a movement key goes, in a pane of this height.
func Step(msg tea.KeyPressMsg, height int) (rows int, ok bool) {
	page := max(height-1, 1)
	switch {
	case key.Matches(msg, keys.Up):
		return -1, true
	case key.Matches(msg, keys.Down):
		return 1, true
	case key.Matches(msg, keys.PageUp):
		return -page, true
	case key.Matches(msg, keys.PageDown):
		return page, true
	case key.Matches(msg, keys.Top):
		return -farthest, true
	case key.Matches(msg, keys.Bottom):
		return farthest, true
	}
	return 0, false
}

// Key moves the cursor in a list of rows, and reports whether msg is a movement key.
func (c *Cursor) Key(msg tea.KeyPressMsg, rows, height int) bool {
	step, ok := Step(msg, height)
	if ok {
		c.MoveTo(c.Row+step, rows, height)
	}
	return ok
}

// MoveTo puts the cursor on the nearest row that exists, and scrolls to show it.
func (c *Cursor) MoveTo(row, rows, height int) {
	c.Row = max(min(row, rows-1), 0)
	c.Top = max(min(c.Top, c.Row, rows-height), c.Row-max(height, 1)+1, 0)
}

// JumpTo is like MoveTo, but puts a row that was off screen in the middle.
func (c *Cursor) JumpTo(row, rows, height int) {
	if row < c.Top || row >= c.Top+height {
		c.Top = row - height/2
	}
	c.MoveTo(row, rows, height)
}

// Mouse scrolls, or moves to the row that was clicked. The list starts at line y
// of the view. It reports whether the click was on the row already chosen.
func (c *Cursor) Mouse(m Mouse, y, rows, height int) (again bool) {
	if m.Wheel != 0 {
		top := max(min(c.Top+m.Wheel, rows-height), 0)
		if top == c.Top {
			c.Row += m.Wheel
		}
		c.Top = top
		c.MoveTo(max(min(c.Row, top+height-1), top), rows, height)
		return false
	}
	row := c.Top + m.Y - y
	if m.Y < y || m.Y >= y+height || row >= rows {
		return false
	}
	again, c.Row = row == c.Row, row
	return again
}

// RowOf returns the row of an entry, or of the fold that holds it. Rows lists the
// entries outside folds, in order.
func RowOf[T cmp.Ordered](rows []T, entry T) int {
	row, found := slices.BinarySearch(rows, entry)
	if !found {
		row--
	}
	return max(row, 0)
}

// Remember appends an item to a history, and forgets the oldest beyond most.
func Remember[T any](history []T, item T, most int) []T {
	return append(slices.Delete(history, 0, max(len(history)+1-most, 0)), item)
}
