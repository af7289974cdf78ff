package text

import (
	"strings"

	"github.com/tracewalk/tracewalk/report/document"
)

const (
	guideLine = "│ "
	noGuide   = "  "
)

// guides are the upright lines to the left of a row. Each depth has a bit, which is set
// if the row, or its ancestor at that depth, has a later sibling.
type guides uint16

// enter moves on to the next row.
func (g *guides) enter(nodes document.Nodes, position int) {
	depth := nodes.Depth(position)
	bit := guides(1) << min(depth, document.MaxIndent)
	*g &^= bit
	if depth > 0 && nodes.HasLaterSibling(position) {
		*g |= bit
	}
}

// draw returns the guides of a row. At the row's own depth it draws one of two signs,
// according to whether a sibling follows.
func (g guides) draw(depth int, siblingFollows, lastSibling string) string {
	depth = min(depth, document.MaxIndent)
	var lines strings.Builder
	lines.Grow(depth * len(guideLine))
	for level := 1; level <= depth; level++ {
		signs := [...]string{noGuide, guideLine}
		if level == depth {
			signs = [...]string{lastSibling, siblingFollows}
		}
		lines.WriteString(signs[g>>level&1])
	}
	return lines.String()
}

// guidesBefore returns the guides that each range begins with.
func (t *treeDrawer) guidesBefore(ranges []document.Range) []guides {
	starts := make([]guides, len(ranges))
	var open guides
	for _, r := range ranges {
		starts[r.Number] = open
		for position := range t.Between(r) {
			open.enter(t.Nodes, position)
		}
	}
	return starts
}
