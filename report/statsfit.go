package report

import (
	"cmp"

	"github.com/tracewalk/tracewalk/model/stats"
	"github.com/tracewalk/tracewalk/report/columns"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// FitColumns returns the figures that have something to say about groups and fit in
// width, each with a gap before it, and the cells that each needs. The figure that the
// groups are sorted by always stays.
func FitColumns(figures []StatsColumn, groups []*stats.Group, width int, order stats.Order) (fitted []StatsColumn, widths []int) {
	const gap, narrowestText = 2, 12
	wanted := make([]columns.Column, len(figures))
	for i, figure := range figures {
		wanted[i].Rank = figure.rankWhenSortedBy(order)
		for _, g := range groups {
			wanted[i].Width = max(wanted[i].Width, termtext.Width(figure.Cell(g).Text))
		}
		if wanted[i].Width > 0 {
			wanted[i].Width = max(wanted[i].Width, termtext.Width(figure.Title))
		}
		if figure.Shrinks {
			wanted[i].Least = narrowestText
			wanted[i].Readable = cmp.Or(figure.Readable, wanted[i].Width)
		}
	}
	line := columns.Line{Width: max(width-gap, 1), Gap: gap, Backfill: true}
	for i, width := range line.Fit(wanted) {
		if width > 0 {
			fitted = append(fitted, figures[i])
			widths = append(widths, width)
		}
	}
	return fitted, widths
}

// rankWhenSortedBy is the column's Rank, except that the column which sorts the table always stays.
func (c StatsColumn) rankWhenSortedBy(order stats.Order) int {
	if c.Order == order {
		return 0
	}
	return c.Rank
}
