package chart

import (
	"math"
	"strings"

	"github.com/tracewalk/tracewalk/model"
	"github.com/tracewalk/tracewalk/report/termtext"
)

var eighths = [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}

// Bar draws a share, where 1 is the whole, in at most width cells, to an eighth of
// a cell. Any share above zero shows.
func Bar(share float64, width int) string {
	if math.IsNaN(share) || share <= 0 || width <= 0 {
		return ""
	}
	length := max(int(math.Round(min(share, 1)*float64(width)*8)), 1)
	return strings.Repeat("█", length/8) + eighths[length%8]
}

// interval draws the stretch between two shares of width cells, with the spaces
// before it. It is never empty.
func interval(from, to float64, width int) string {
	if width <= 0 {
		return ""
	}
	cells := float64(width)
	from = min(max(from, 0), 1) * cells
	to = max(min(to, 1)*cells, from)
	// Blocks grow from the left by eighths, but from the right only by a half.
	halves := min(int(from*2+0.5), 2*width-1)
	lead, start := termtext.Spaces(halves/2), float64(halves/2)
	if halves%2 == 1 {
		return lead + "▐" + Bar(math.Round((to-start-1)*8)/8/cells, width)
	}
	return lead + Bar(max(to-start, 0.125)/cells, width)
}

// Waterfall draws when a span ran between two times, in at most width cells. A
// running span lasts to the end. It is "" for a span with no time.
func Waterfall(span model.Span, from, to int64, width int) string {
	start, end := span.Time(), span.End()
	if start == 0 || to <= from {
		return ""
	}
	if end == 0 && span.Running() {
		end = to
	}
	length := float64(to - from)
	return interval(float64(start-from)/length, float64(end-from)/length, width)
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
