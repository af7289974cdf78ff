// Package columns shares out the width of a line among the columns of a table.
package columns

import "slices"

// Column says how much room a column wants. Widths are in terminal cells.
type Column struct {
	// Width is what its widest value takes. A column of width 0 is left out.
	Width int
	// Rank says which columns are left out of a narrow line: the highest first, and
	// of equal ranks the last. A column of rank 0 always stays.
	Rank int
	// Least is the width to which it may be cut, or 0 if it may not be cut.
	Least int
	// Readable is the width to which it is cut before another column is left out for
	// its sake. It is Least if that is more.
	Readable int
	// Most is the width to which it grows if there is room left over.
	Most int
}

// Line is the room that columns share.
type Line struct {
	Width int // 0 for no limit
	Gap   int // between two columns
	// Backfill keeps a column that fits even if one of a lower rank was too wide.
	Backfill bool
}

// Fit returns the width of each column, which is 0 for one that is left out. The
// result is wider than the line only if the columns of rank 0 cannot be cut to fit.
func (l Line) Fit(columns []Column) []int {
	widths := make([]int, len(columns))
	for i, column := range columns {
		widths[i] = column.Width
	}
	if l.Width == 0 {
		return widths
	}
	l.leaveOut(columns, widths)
	spare := l.Width + l.Gap
	for _, width := range widths {
		if width > 0 {
			spare -= width + l.Gap
		}
	}
	if spare < 0 {
		cut(columns, widths, -spare)
	} else {
		grow(columns, widths, spare)
	}
	return widths
}

// leaveOut admits columns in order of rank, and sets the widths of the rest to 0.
func (l Line) leaveOut(columns []Column, widths []int) {
	byRank := make([]int, 0, len(columns))
	for i, column := range columns {
		if column.Width > 0 {
			byRank = append(byRank, i)
		}
	}
	slices.SortStableFunc(byRank, func(a, b int) int { return columns[a].Rank - columns[b].Rank })
	room := l.Width + l.Gap
	for _, i := range byRank {
		need := columns[i].need() + l.Gap
		if columns[i].Rank == 0 || need <= room {
			room -= need
			continue
		}
		widths[i] = 0
		if !l.Backfill {
			room = 0
		}
	}
}

// need is the width that the column claims while others are being admitted.
func (c Column) need() int {
	if c.Least == 0 {
		return c.Width
	}
	return min(c.Width, max(c.Least, c.Readable))
}

// cut takes up to excess cells, each from the widest column that can give one.
func cut(columns []Column, widths []int, excess int) {
	for range excess {
		widest := -1
		for i, column := range columns {
			canGive := column.Least > 0 && widths[i] > column.Least
			if canGive && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return
		}
		widths[widest]--
	}
}

// grow hands out spare cells, from left to right.
func grow(columns []Column, widths []int, spare int) {
	for i, column := range columns {
		if widths[i] > 0 && column.Most > widths[i] {
			extra := min(column.Most-widths[i], spare)
			widths[i] += extra
			spare -= extra
		}
	}
}
