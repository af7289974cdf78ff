package view

import (
	"cmp"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/tracewalk/tracewalk/tui/keys"
)

// Cursor is the chosen row of a list, and the first row on screen. Its methods take
// the number of rows in the list, and the height of the part on screen.
type Cursor struct{ Row, Top int }

// beyondAnyList is more rows than any list has.
const beyondAnyList = 1 << 30

// RowsMoved returns how many rows down a movement key goes, in a pane of this height.
// For any other key, ok is false.
func RowsMoved(msg tea.KeyPressMsg, height int) (rows int, ok bool) {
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
		return -beyondAnyList, true
	case key.Matches(msg, keys.Bottom):
		return beyondAnyList, true
	}
	return 0, false
}

// Clamp returns the number from low to high that is nearest to n. If high is less
// than low, as it is for the last row of an empty list, it returns low.
func Clamp(n, low, high int) int { return max(min(n, high), low) }

// Key moves the cursor, and reports whether msg is a movement key.
func (c *Cursor) Key(msg tea.KeyPressMsg, rows, height int) bool {
	moved, ok := RowsMoved(msg, height)
	if ok {
		c.MoveTo(c.Row+moved, rows, height)
	}
	return ok
}

// MoveTo puts the cursor on the nearest row that exists, and scrolls as little as it
// must to show that row and to leave no lines empty.
func (c *Cursor) MoveTo(row, rows, height int) {
	c.Row = Clamp(row, 0, rows-1)
	leastTop := max(c.Row-max(height, 1)+1, 0)
	greatestTop := min(c.Row, rows-height)
	c.Top = Clamp(c.Top, leastTop, greatestTop)
}

// JumpTo is like MoveTo, but puts a row that was off screen in the middle.
func (c *Cursor) JumpTo(row, rows, height int) {
	if row < c.Top || row >= c.Top+height {
		c.Top = row - height/2
	}
	c.MoveTo(row, rows, height)
}

// MoveKeepingLine is like MoveTo, but scrolls so that the cursor stays on its line of
// the screen. Use it when rows have come or gone above the cursor.
func (c *Cursor) MoveKeepingLine(row, rows, height int) {
	c.Top += row - c.Row
	c.MoveTo(row, rows, height)
}

// Mouse scrolls, or moves to the row that was clicked. The list starts at firstLine
// of the view. It reports whether the click was on the row already chosen.
func (c *Cursor) Mouse(m Mouse, firstLine, rows, height int) (clickedAgain bool) {
	if !m.IsClick() {
		c.scroll(m.Wheel, rows, height)
		return false
	}
	line := m.Y - firstLine
	row := c.Top + line
	if line < 0 || line >= height || row >= rows {
		return false
	}
	clickedAgain = row == c.Row
	c.Row = row
	return clickedAgain
}

// scroll moves the list and keeps the cursor on screen. At either end of the list,
// where it cannot scroll, the cursor moves instead.
func (c *Cursor) scroll(by, rows, height int) {
	top := Clamp(c.Top+by, 0, rows-height)
	if top == c.Top {
		c.Row += by
	}
	c.Top = top
	c.MoveTo(Clamp(c.Row, top, top+height-1), rows, height)
}

// RowOf returns the row of an entry, or of the fold that hides it. Rows lists the
// entries outside folds, in order.
func RowOf[T cmp.Ordered](rows []T, entry T) int {
	row, found := slices.BinarySearch(rows, entry)
	if !found {
		row--
	}
	return max(row, 0)
}

// AppendBounded appends an item, and drops the oldest so that at most limit remain.
func AppendBounded[T any](items []T, item T, limit int) []T {
	excess := max(len(items)+1-limit, 0)
	items = slices.Delete(items, 0, excess)
	return append(items, item)
}
