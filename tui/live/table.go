package live

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/report"
	"github.com/tracewalk/tracewalk/tui/view"
)

// column is a column of a table of Ts. Its width includes the gap to the next.
type column[T any] struct {
	view.Column
	rank   int // those with the highest give way first, together; 0 never does
	widest int // if it may take spare room
	cell   func(item T, width int) string
}

type table[T any] []column[T]

func number[T any](title string, width, rank int, text func(T) string) column[T] {
	return column[T]{Column: view.Column{Title: title, Width: width}, rank: rank, cell: func(item T, _ int) string { return text(item) }}
}

func words[T any](title string, width, widest, rank int, text func(item T, width int) string) column[T] {
	return column[T]{view.Column{Title: title, Width: width, Left: true}, rank, widest, text}
}

// cursorWidth is the room before the first column.
const cursorWidth = 2

// fit leaves out the columns that have no room, and shares out what is left.
func (t table[T]) fit(width int) table[T] {
	spare := width - cursorWidth
	for _, c := range t {
		spare -= c.Width
	}
	for spare < 0 {
		rank := slices.MaxFunc(t, func(a, b column[T]) int { return cmp.Compare(a.rank, b.rank) }).rank
		if rank == 0 {
			break
		}
		t = slices.DeleteFunc(t, func(c column[T]) bool {
			if c.rank == rank {
				spare += c.Width
			}
			return c.rank == rank
		})
	}
	for grown := true; grown; {
		grown = false
		for i := range t {
			if spare > 0 && t[i].Width < t[i].widest {
				t[i].Width, spare, grown = t[i].Width+1, spare-1, true
			}
		}
	}
	return t
}

func (t table[T]) heading(env *view.Env, width int) string {
	columns := []view.Column{{Width: cursorWidth}}
	for _, c := range t {
		columns = append(columns, c.Column)
	}
	return view.Heading(env.Theme, columns, width)
}

func (t table[T]) row(item T) string {
	var row strings.Builder
	for _, c := range t {
		if text := c.cell(item, c.Width-1); c.Left {
			row.WriteString(report.Pad(text, c.Width-1) + " ")
		} else {
			row.WriteString(report.PadLeft(text, c.Width))
		}
	}
	return row.String()
}

// gap sets words apart from the number before them.
func gap[T any](rank int) column[T] { return number("", 2, rank, func(T) string { return "" }) }

// keepIf returns columns that have something to show, or none.
func keepIf[T any](shown bool, columns ...column[T]) table[T] {
	if !shown {
		return nil
	}
	return columns
}
