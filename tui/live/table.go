package live

import (
	"slices"
	"strings"

	"github.com/tracewalk/tracewalk/report/columns"
	"github.com/tracewalk/tracewalk/report/termtext"
	"github.com/tracewalk/tracewalk/tui/theme"
	"github.com/tracewalk/tracewalk/tui/view"
)

// column is a column of a table of Ts. It has either figure or text.
type column[T any] struct {
	title    string
	width    int // with the gap to its neighbour
	maxWidth int // to which it grows if there is room to spare
	// rank says which columns a narrow table leaves out: the highest first, and all of
	// one rank together. Those of rank 0 always stay.
	rank  int
	empty bool // it has nothing to show, and is left out at any width

	figure func(item T) string            // aligned to the right
	text   func(item T, width int) string // aligned to the left
}

type table[T any] []column[T]

// spacer sets text apart from the figure before it.
func spacer[T any](rank int) column[T] {
	return column[T]{width: 2, rank: rank, figure: func(T) string { return "" }}
}

// fit returns the columns that have room in a list of this width, with their final
// widths. It reuses t's memory.
func (t table[T]) fit(listWidth int) table[T] {
	t = slices.DeleteFunc(t, func(c column[T]) bool { return c.empty })
	spare := listWidth - view.CursorWidth - view.ScrollbarWidth

	// The columns of one rank are fitted as if they were one.
	var byRank []columns.Column
	for _, c := range t {
		for len(byRank) <= c.rank {
			byRank = append(byRank, columns.Column{Rank: len(byRank)})
		}
		byRank[c.rank].Width += c.width
	}
	rankWidths := columns.Line{Width: max(spare, 1)}.Fit(byRank)
	t = slices.DeleteFunc(t, func(c column[T]) bool { return rankWidths[c.rank] == 0 })
	for _, c := range t {
		spare -= c.width
	}
	t.grow(spare)
	return t
}

// grow hands spare cells, one at a time and in turn, to the columns that can use them.
func (t table[T]) grow(spare int) {
	for spare > 0 {
		before := spare
		for i := range t {
			if spare > 0 && t[i].width < t[i].maxWidth {
				t[i].width++
				spare--
			}
		}
		if spare == before {
			return
		}
	}
}

func (t table[T]) heading(colours *theme.Theme, width int) string {
	titles := []view.Column{{Width: view.CursorWidth}}
	for _, c := range t {
		titles = append(titles, view.Column{Title: c.title, Width: c.width, Left: c.text != nil})
	}
	return view.Heading(colours, titles, width)
}

func (t table[T]) row(item T) string {
	var row strings.Builder
	for _, c := range t {
		if c.text != nil {
			row.WriteString(termtext.Pad(c.text(item, c.width-1), c.width-1) + " ")
		} else {
			row.WriteString(termtext.PadLeft(c.figure(item), c.width))
		}
	}
	return row.String()
}
