package view

import (
	"github.com/tracewalk/tracewalk/report/columns"
)

// Want asks for a column of a fixed width. A width of 0 asks for nothing.
type Want struct {
	Width int
	Into  *int // receives Width, or 0 if the column has no room
}

// FitColumns gives room to each wanted column that still fits, in order, and returns
// the cells that are left. Room may be negative.
func FitColumns(room int, wants ...Want) (left int) {
	if room <= 0 {
		return room
	}
	ranked := make([]columns.Column, len(wants))
	for i, want := range wants {
		ranked[i] = columns.Column{Width: want.Width, Rank: i + 1}
	}
	line := columns.Line{Width: room, Backfill: true}
	for i, width := range line.Fit(ranked) {
		*wants[i].Into = width
		room -= width
	}
	return room
}
