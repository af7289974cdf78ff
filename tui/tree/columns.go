package tree

import (
	"github.com/tracewalk/tracewalk/tui/view"
)

// The widths of the columns, each with the gap before it.
const (
	tokensWidth    = 10
	durationWidth  = 7
	minCostWidth   = 10
	minNameWidth   = 24
	minBarWidth    = 10
	minBadgesWidth = len("100% cached")
	maxBadgesWidth = 18

	minWidthForArgumentsAndBar = 90
)

// The cells that each level of depth takes.
const (
	wideIndent   = 4
	narrowIndent = 2
)

// columnWidths is 0 for a column that has no room, or nothing to show.
type columnWidths struct {
	name, badges, tokens, cost, duration, bar int

	indent int // wideIndent or narrowIndent
}

// fitColumns shares out the width of a row. HasTimeline says that the spans have clock times,
// and hasArguments that names are followed by a tool's arguments or a search's excerpt.
func fitColumns(h *hierarchy, width int, hasTimeline, hasArguments bool) columnWidths {
	var wanted columnWidths
	totals := h.source.Totals()
	if totals.Calls > 0 {
		wanted.cost = max(h.widestCost+1, minCostWidth)
	}
	if hasTimeline || h.source.Duration() > 0 {
		wanted.duration = durationWidth
	}
	if totals.Tokens() > 0 {
		wanted.tokens = tokensWidth
	}
	if wanted.duration > 0 || wanted.tokens > 0 {
		wanted.bar = minBarWidth
	}
	if hasArguments && width < minWidthForArgumentsAndBar {
		wanted.bar = 0
	}
	// Long badges borrow from their own row's name before they cost the tree its waterfall.
	room := width - view.CursorWidth - minNameWidth
	roomForBadges := room - wanted.cost - wanted.duration - tokensWidth - minBarWidth - 1
	wanted.badges = 1 + view.Clamp(h.widestBadges, minBadgesWidth, min(maxBadgesWidth, roomForBadges))

	var w columnWidths
	spare := view.FitColumns(room,
		view.Want{Width: wanted.cost, Into: &w.cost},
		view.Want{Width: wanted.duration, Into: &w.duration},
		view.Want{Width: wanted.badges, Into: &w.badges},
		view.Want{Width: wanted.tokens, Into: &w.tokens},
		view.Want{Width: wanted.bar, Into: &w.bar})

	longestName := h.widestLabel + wideIndent*h.maxDepth
	forNames := spare
	if w.bar > 0 {
		forNames = view.Clamp(longestName+foldMarkWidth-minNameWidth, 0, namesShare(spare))
		if hasArguments {
			forNames = spare
		}
		w.bar += spare - forNames
	}
	w.name = minNameWidth + forNames
	w.indent = narrowIndent
	if longestName <= w.name && !hasArguments {
		w.indent = wideIndent
	}
	return w
}

// namesShare is the most that the names may take of the spare cells, leaving the rest to
// the waterfall: the first few, or two thirds if that is more.
func namesShare(spare int) int {
	const firstFew = 10
	return max(spare*2/3, min(spare, firstFew))
}
