package chart

import (
	"math"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/report/termtext"
)

// Block characters can fill a cell from the left, or from below, by eighths.
const eighthsPerCell = 8

var leftEighths = [eighthsPerCell]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}

// Bar draws a share, where 1 is the whole, in at most width cells, to an eighth of
// a cell. Any share above zero shows.
func Bar(share float64, width int) string {
	if math.IsNaN(share) || share <= 0 || width <= 0 {
		return ""
	}
	eighths := max(int(math.Round(min(share, 1)*float64(width)*eighthsPerCell)), 1)
	return strings.Repeat("█", eighths/eighthsPerCell) + leftEighths[eighths%eighthsPerCell]
}

// Interval is a part of a timeline, as shares of its length.
type Interval struct {
	From, To float64
	Known    bool
}

// IntervalOf returns when a span ran between two times. A running span lasts to the end.
func IntervalOf(span model.Span, from, to int64) Interval {
	start, end := span.Time(), span.End()
	if start == 0 || to <= from {
		return Interval{}
	}
	if end == 0 && span.Running() {
		end = to
	}
	length := float64(to - from)
	return Interval{From: float64(start-from) / length, To: float64(end-from) / length, Known: true}
}

// Draw draws the interval on a timeline of width cells, with the spaces before it.
// However short, an interval shows if it is known.
func (i Interval) Draw(width int) string {
	if !i.Known || width <= 0 {
		return ""
	}
	cells := float64(width)
	from := min(max(i.From, 0), 1) * cells
	to := max(min(i.To, 1)*cells, from)
	// A bar can end at any eighth of a cell, but begin only at a half.
	halves := min(int(from*2+0.5), 2*width-1)
	spaces := termtext.Spaces(halves / 2)
	length := to - float64(halves/2)
	if halves%2 == 1 {
		rest := math.Round((length-1)*eighthsPerCell) / eighthsPerCell
		return spaces + "▐" + Bar(rest/cells, width)
	}
	return spaces + Bar(max(length, 1.0/eighthsPerCell)/cells, width)
}

// Waterfall draws when a span ran between two times, in at most width cells. It is ""
// for a span with no time.
func Waterfall(span model.Span, from, to int64, width int) string {
	return IntervalOf(span, from, to).Draw(width)
}

// OffPath redraws a bar in a lighter shade, for a span that is not on the critical path.
func OffPath(bar string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' {
			return r
		}
		return '░'
	}, bar)
}
